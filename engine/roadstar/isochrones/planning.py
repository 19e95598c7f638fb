"""Answering an isochrone query: flood the network, paint it on a grid, and trace the outline for each limit.

Roads out of reach are painted too, so an outline runs between them and those within reach. All
outlines come from one grid, and so they nest.
"""

from dataclasses import asdict

import numpy as np

from roadstar.api.queries import IsochroneQuery
from roadstar.api.results import Isochrone
from roadstar.closures.pockets import Role
from roadstar.closures.relocation import relocated
from roadstar.closures.warnings import warnings_of
from roadstar.core.errors import SearchLimitError
from roadstar.core.units import COST_SCALE, DEGREE
from roadstar.graph.closures import vertices_with
from roadstar.graph.ends import goals_among
from roadstar.graph.segment_times import EVEN_SPEEDS
from roadstar.isochrones.flood import INBOUND, OUTBOUND, UNMEASURED, FloodQuery, measure_from_exits, new_flood, spread
from roadstar.isochrones.framing import empty_raster
from roadstar.isochrones.outlines import NOTHING_WITHIN, Outline, trace_outline
from roadstar.isochrones.raster import Raster, Reach, fill_between_roads, paint_roads
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.walks import walks_to
from roadstar.spatial.snaps import Snap


def plan_isochrones(context: Context, query: IsochroneQuery) -> Isochrone:
    snapped, outlines = outlines_round(context, query, SnappedPoints(context, query))
    features = [
        {"type": "Feature", "properties": {query.limit_name: limit}, "geometry": outline.geojson()}
        for limit, outline in zip(query.limits, outlines, strict=True)
    ]
    warnings = list(map(asdict, warnings_of(context, query, snapped)))
    return Isochrone(type="FeatureCollection", features=features, warnings=warnings)


def outlines_round(
    context: Context, query: IsochroneQuery, snapped: SnappedPoints
) -> tuple[SnappedPoints, list[Outline]]:
    """The point, which has moved if it was cut off, and an outline for each limit."""
    snapped = relocated(context, snapped, [Role.LEAVES if query.direction == "outbound" else Role.ARRIVES])
    (origin,) = snapped.snaps
    walks = walks_to(snapped.records, query.walk_kmh)
    walk = (walks.duration if query.limits_s else walks.distance).item() / COST_SCALE
    limits = [limit - walk for limit in query.limits]
    past_the_walk = [limit for limit in limits if limit > 0]
    if not past_the_walk:
        return snapped, [NOTHING_WITHIN] * len(limits)

    reach = _flood(context, snapped, query, round(max(limits) * COST_SCALE))
    raster = empty_raster(context.graph, origin, reach, past_the_walk)
    _paint(context, origin, reach, raster)
    return snapped, [trace_outline(raster, limit * COST_SCALE) if limit > 0 else NOTHING_WITHIN for limit in limits]


def _flood(context: Context, snapped: SnappedPoints, query: IsochroneQuery, limit: int) -> Reach:
    graph, workspace = context.graph, context.workspace
    is_outbound = query.direction == "outbound"
    by_distance = query.limits_s is None
    own_ends = snapped.departures(0) if is_outbound else snapped.arrivals(0)
    flood_query = FloodQuery(
        direction=OUTBOUND if is_outbound else INBOUND,
        ends=context.seeds_of(own_ends) if is_outbound else goals_among(own_ends),
        by_distance=by_distance,
        whole_measure=graph.network.vertices.length if by_distance else graph.metric.vertex_duration,
        limit=limit,
    )
    work_limit = context.budget.settled
    flood = new_flood(workspace.forward.potentials, workspace.settled[:work_limit], stack=workspace.path)
    count = spread(graph.measured_hierarchy, flood_query, flood)
    if count > len(flood.flooded):
        raise SearchLimitError(f"More than {work_limit:,} vertices are within reach. Ask for a smaller limit.")
    flooded = flood.flooded[:count]
    if not is_outbound:
        partly_closed = vertices_with(graph.network, graph.closed_sections)
        partly_closed = partly_closed[flood.start_measure[partly_closed] != UNMEASURED]
        measure_from_exits(graph.measured_hierarchy, flood_query, flood, partly_closed)
        flooded = np.concatenate([flooded, partly_closed.astype(flooded.dtype)])
    times = EVEN_SPEEDS if by_distance else graph.segment_times
    return Reach(flood_query, flood.start_measure, flooded, own_ends, times)


def _paint(context: Context, origin: Snap, reach: Reach, raster: Raster) -> None:
    rows, columns = raster.grid.shape
    east = raster.west + raster.cell_width * columns
    north = raster.south + raster.cell_height * rows
    box = np.array([[raster.west, raster.south, east, north]]) / DEGREE
    nearby = np.sort(context.range_search().edges_in(box, context.budget.settled))
    paint_roads(context.graph.roads.points, context.open_roads(), nearby, reach, raster)

    # The point itself is within every limit, even where its own road is not painted.
    row = round((origin.lat - raster.south) / raster.cell_height)
    column = round((origin.lon - raster.west) / raster.cell_width)
    raster.grid[row, column] = 0
    fill_between_roads(raster)
