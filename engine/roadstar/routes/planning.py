"""Answering a route query: snap, search, and describe."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.api.results import Leg, Route, Search, Waypoint
from roadstar.closures.warnings import warnings_of
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import TooLargeError
from roadstar.core.units import CM_PER_METRE, COST_SCALE, TICKS_PER_SECOND
from roadstar.graph.classes import in_metres, summed
from roadstar.graph.lines import edge_lines
from roadstar.graph.paths import Path, joined
from roadstar.guidance.details import annotations, stretches
from roadstar.guidance.steps import steps_along, summary
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.path_finder import PathFinder
from roadstar.routes.alternatives import find_alternatives
from roadstar.routes.connecting import connect, needs_entry
from roadstar.routes.drawing import draw
from roadstar.routes.simplification import simplified
from roadstar.spatial.snaps import Snap

MAX_TRACED_EDGES = 20_000
_DESCRIBED_POINT_SIZE = 10  # With steps, details or annotations, a point takes about so many times the memory.


@dataclass(slots=True)
class _Trip:
    """What a route shares with its alternatives. It has a snap and a waypoint for each stop."""

    query: RouteQuery
    snaps: list[Snap]
    waypoints: list[Waypoint]
    search: Search


def plan_route(context: Context, query: RouteQuery) -> Route:
    if context.entering and needs_entry(context, query):
        context = context.entering()
    finder = PathFinder(context, query)
    snapped, paths = connect(context, query, finder)

    snaps, waypoints = snapped.snaps, snapped.waypoints()
    if query.pass_through:
        stops = sorted(set(range(len(snaps))).difference(query.pass_through))
        paths = [joined(paths[start:end]) for start, end in pairwise(stops)]
        snaps = [snaps[stop] for stop in stops]
        waypoints = [waypoints[stop] for stop in stops]
    trip = _Trip(query, snaps, waypoints, finder.search)

    route = _describe(context, trip, paths)
    if snapped.closed_snaps or snapped.relocations:
        route.warnings = warnings_of(context, query, snapped)
    if query.alternatives and len(query.points) == 2 and paths[0].distance:
        others = find_alternatives(context, snapped, paths[0], query.alternatives)
        route.alternatives = [_describe(context, trip, [path]) for path in others]
    if finder.trace is not None:
        route.trace = _settled_roads(context.graph, finder.trace)
    return route


def _describe(context: Context, trip: _Trip, paths: list[Path]) -> Route:
    """A leg for each path, with what the query asks of it."""
    query = trip.query
    legs, on_classes = [], []
    duration = distance = cost = 0
    for path in paths:
        legs.append(Leg(path.duration / TICKS_PER_SECOND, path.distance / CM_PER_METRE, path.cost / COST_SCALE))
        duration += path.duration
        distance += path.distance
        cost += path.cost
        on_classes.append(path.class_distances)

    shapes = []
    if query.steps or query.details or query.annotations:
        shapes = _draw_legs(context, trip, paths, _DESCRIBED_POINT_SIZE)
        _add_descriptions(context.graph, query, zip(legs, paths, shapes, strict=True))
    elif query.geometry != "none":
        shapes = _draw_legs(context, trip, paths, point_size=1)
    if query.geometry == "none":
        shapes = []
    elif query.simplify:
        shapes = list(map(simplified, shapes))

    duration_s, distance_m = duration / TICKS_PER_SECOND, distance / CM_PER_METRE
    route = Route(duration_s, distance_m, cost / COST_SCALE, legs, trip.waypoints, trip.search, shapes, query.geometry)
    route.class_distances_m = in_metres(summed(on_classes))
    return route


def _draw_legs(context: Context, trip: _Trip, paths: list[Path], point_size: int) -> list[Array]:
    """Drawing is quick, and tells the size of the reply before any slow part of it is made."""
    shapes = []
    room = context.budget.line_points // point_size
    for number, path in enumerate(paths):
        shape = draw(context.graph, path, trip.snaps[number], trip.snaps[number + 1])
        shapes.append(shape)
        room -= len(shape)
        if room < 0:
            raise _too_long(context.budget.line_points)
    return shapes


def _too_long(limit: int) -> TooLargeError:
    return TooLargeError(
        f"The route's line has too many points. This server's limit is {limit:,}, or "
        f"{limit // _DESCRIBED_POINT_SIZE:,} with steps, details or annotations. Ask for it in parts."
    )


def _add_descriptions(graph: QueryGraph, query: RouteQuery, drawn: Iterable[tuple[Leg, Path, Array]]) -> None:
    first_index = 0  # of the leg, in the route's whole line
    for leg, path, shape in drawn:
        checkpoint()
        if query.steps:
            leg.steps = steps_along(graph, path, shape, query.geometry)
            leg.summary = summary(leg.steps)
        if query.details:
            leg.details = stretches(graph, path, shape, first_index)
        if query.annotations:
            leg.annotations = annotations(graph, path, shape)
        first_index += len(shape) - 1


def _settled_roads(graph: QueryGraph, settled: list[Array]) -> dict[str, Any]:
    """Each edge where it was first settled; of very many, an even sample."""
    vertices = np.concatenate([np.empty(0, np.uint32), *settled])
    edges = graph.network.vertices.dart[vertices] // 2
    _, first_mentions = np.unique(edges, return_index=True)
    edges = edges[np.sort(first_mentions)]
    sample = edges[np.linspace(0, len(edges) - 1, min(len(edges), MAX_TRACED_EDGES)).astype(int)]
    return {"type": "MultiLineString", "coordinates": edge_lines(graph.roads.points, graph.network.edges, sample)}
