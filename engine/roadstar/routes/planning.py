"""Answering a route query: snap, search, and describe."""

from itertools import pairwise
from typing import Any

import numpy as np

from roadstar.arrays import Array
from roadstar.conditions import Conditions
from roadstar.graph.lines import edge_lines
from roadstar.guidance.details import annotations, stretches
from roadstar.guidance.steps import steps_along, summary
from roadstar.queries.models import RouteQuery
from roadstar.results import Leg, Route
from roadstar.routes.alternatives import find_alternatives
from roadstar.routes.drawing import draw
from roadstar.routes.itinerary import find_paths
from roadstar.routes.paths import Path, joined
from roadstar.routes.shapes import simplified
from roadstar.search.finder import PathFinder
from roadstar.snapping.places import Places
from roadstar.units import CM_PER_METRE, COST_SCALE, TICKS_PER_SECOND
from roadstar.workspace import Workspace

MOST_TRACED_EDGES = 20_000


def plan_route(conditions: Conditions, workspace: Workspace, query: RouteQuery, work_limit: int) -> Route:
    places = Places(conditions, workspace, query)
    finder = PathFinder(conditions, workspace, query, work_limit)
    paths = find_paths(finder, places, query)
    spots, waypoints = places.spots, places.waypoints()
    if query.pass_through:
        stops = sorted(set(range(len(spots))).difference(query.pass_through))
        paths = [joined(paths[start:end]) for start, end in pairwise(stops)]
        spots, waypoints = [spots[stop] for stop in stops], [waypoints[stop] for stop in stops]

    def describe(paths: list[Path]) -> Route:
        legs, shapes = [], []
        duration = distance = cost = first_index = 0
        for number, path in enumerate(paths):
            leg = Leg(path.duration / TICKS_PER_SECOND, path.distance / CM_PER_METRE, path.cost / COST_SCALE)
            legs.append(leg)
            duration, distance, cost = duration + path.duration, distance + path.distance, cost + path.cost
            if query.geometry == "none" and not (query.steps or query.details or query.annotations):
                continue
            shape = draw(conditions, path, spots[number], spots[number + 1])
            if query.geometry != "none":
                shapes.append(simplified(shape) if query.simplify else shape)
            if query.steps:
                leg.steps = steps_along(conditions, path, shape, query.geometry)
                leg.summary = summary(leg.steps)
            if query.details:
                leg.details = stretches(conditions, path, shape, first_index)
            if query.annotations:
                leg.annotations = annotations(conditions, shape)
            first_index += len(shape) - 1
        measures = duration / TICKS_PER_SECOND, distance / CM_PER_METRE, cost / COST_SCALE
        return Route(*measures, legs, waypoints, finder.search, shapes, query.geometry)

    route = describe(paths)
    if query.alternatives and len(query.points) == 2 and paths[0].distance:
        ends = places.departures(0), places.arrivals(1)
        others = find_alternatives(conditions, workspace, *ends, paths[0], query.alternatives)
        route.alternatives = [describe([path]) for path in others]
    if finder.trace is not None:
        route.trace = _settled_roads(conditions, finder.trace)
    return route


def _settled_roads(conditions: Conditions, settled: list[Array]) -> dict[str, Any]:
    """Each edge where it was first settled; of very many, an even sample."""
    network = conditions.profile.network
    edges = network.vertices.dart[np.concatenate([np.empty(0, np.uint32), *settled])] // 2
    edges = edges[np.sort(np.unique(edges, return_index=True)[1])]
    sample = edges[np.linspace(0, len(edges) - 1, min(len(edges), MOST_TRACED_EDGES)).astype(int)]
    return {"type": "MultiLineString", "coordinates": edge_lines(conditions.roads.points, network.edges, sample)}
