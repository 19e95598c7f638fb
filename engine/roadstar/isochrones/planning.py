"""Answering an isochrone query: flood the network, paint it on a grid, and trace the outline for each limit.

Roads out of reach are painted too, so an outline runs between them and those within reach. All
outlines come from one grid, and so they nest.
"""

from typing import Any

import numpy as np

from roadstar.arrays import Array
from roadstar.conditions import Conditions
from roadstar.errors import SearchLimitError
from roadstar.hierarchy.structure import DOWN, UP
from roadstar.isochrones.flood import new_flood, spread
from roadstar.isochrones.framing import frame_round
from roadstar.isochrones.outlines import outline
from roadstar.isochrones.raster import EMPTY, Reach, fill_between_roads, paint_roads
from roadstar.queries.models import IsochroneQuery
from roadstar.snapping.places import Places, seeds_of
from roadstar.snapping.regions import edges_meeting
from roadstar.units import COST_SCALE, DEGREE
from roadstar.workspace import Workspace


def draw_isochrones(
    conditions: Conditions, workspace: Workspace, query: IsochroneQuery, work_limit: int
) -> dict[str, Any]:
    places = Places(conditions, workspace, query)
    (spot,) = places.spots
    limits, unit = (query.limits_s, "s") if query.limits_s else (query.limits_m or [], "m")
    reach, flooded = _flood(conditions, workspace, places, query, round(max(limits) * COST_SCALE), work_limit)
    frame, grid, rings = frame_round(conditions, spot, reach, flooded, limits)

    points, profile, (rows, columns) = conditions.roads.points, conditions.profile, grid.shape
    box = np.array([[frame.west, frame.south, frame.west + frame.width * columns, frame.south + frame.height * rows]])
    edges = edges_meeting(points, profile.segments, workspace.edge_marks, box / DEGREE, as_boxes=True, limit=work_limit)
    paint_roads(points, profile.network.edges, conditions.costs.vertex_cost, np.sort(edges), reach, frame, grid)
    grid[round((spot.lat - frame.south) / frame.height), round((spot.lon - frame.west) / frame.width)] = 0
    fill_between_roads(grid.ravel(), columns, rings, np.empty(grid.size, np.int32))
    grid[[0, -1]] = grid[:, [0, -1]] = EMPTY

    def feature(limit: float) -> dict[str, Any]:
        geometry = outline(grid <= limit * COST_SCALE, frame)
        return {"type": "Feature", "properties": {f"limit_{unit}": limit}, "geometry": geometry}

    return {"type": "FeatureCollection", "features": list(map(feature, limits))}


def _flood(
    conditions: Conditions, workspace: Workspace, places: Places, query: IsochroneQuery, limit: int, work_limit: int
) -> tuple[Reach, Array]:
    network, by_distance = conditions.profile.network, query.limits_s is None
    if query.direction == "outbound":
        direction, sense, own_ends = DOWN, 1, places.departures(0)
        ends = seeds_of(conditions, workspace, own_ends)
    else:
        direction, sense, own_ends = UP, -1, places.arrivals(0)
        ends = own_ends
    spans = network.vertices.length if by_distance else conditions.costs.vertex_duration
    flood = new_flood(len(spans), workspace.settled[:work_limit], workspace.path)
    graph = network.turns, spans, conditions.hierarchy
    count = spread(*graph, direction, by_distance, ends, limit, workspace.potentials[0], flood)
    if count > len(flood.flooded):
        raise SearchLimitError(f"More than {work_limit:,} vertices are within reach. Ask for a smaller limit.")
    return Reach(flood.measure, spans, sense, own_ends, by_distance), flood.flooded[:count]
