"""Answering an isochrone query: flood the network, paint it on a grid, and trace the outline for each limit.

Roads out of reach are painted too, so an outline runs between them and those within reach. All
outlines come from one grid, and so they nest.
"""

from dataclasses import asdict
from typing import Any

import numpy as np

from roadstar.api.queries import IsochroneQuery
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
from roadstar.isochrones.outlines import outline
from roadstar.isochrones.raster import Raster, Reach, fill_between_roads, paint_roads
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import Snap


def plan_isochrones(context: Context, query: IsochroneQuery) -> dict[str, Any]:
    role = Role.LEAVES if query.direction == "outbound" else Role.ARRIVES
    snapped = relocated(context, SnappedPoints(context, query), [role])
    (origin,) = snapped.snaps
    limits = query.limits_s or query.limits_m or []
    reach = _flood(context, snapped, query, round(max(limits) * COST_SCALE))
    raster = empty_raster(context.graph, origin, reach, limits)
    _paint(context, origin, reach, raster)

    key = "limit_s" if query.limits_s else "limit_m"
    features = [
        {"type": "Feature", "properties": {key: limit}, "geometry": outline(raster, limit * COST_SCALE)}
        for limit in limits
    ]
    warnings = list(map(asdict, warnings_of(context, query, snapped)))
    return {"type": "FeatureCollection", "features": features, "warnings": warnings}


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
