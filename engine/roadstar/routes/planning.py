"""Answering a route query: snap, search, and describe."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.api.results import Leg, Route, Search, Waypoint
from roadstar.closures.warnings import warnings_of
from roadstar.core.arrays import Array
from roadstar.core.units import CM_PER_METRE, COST_SCALE, TICKS_PER_SECOND
from roadstar.graph.classes import in_metres, summed
from roadstar.graph.lines import edge_lines
from roadstar.graph.paths import Path, joined
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.path_finder import PathFinder
from roadstar.query.snapping import waypoint_at
from roadstar.query.timed_path_finder import TimedPathFinder
from roadstar.routes.alternatives import find_alternatives
from roadstar.routes.climbing import add_hills, climb_on, no_elevation
from roadstar.routes.connecting import connect, needs_entry
from roadstar.routes.describing import describe_legs
from roadstar.routes.drawing import DrawnPath, draw
from roadstar.routes.heading import with_heading_as_bearing
from roadstar.routes.plain import plain_route
from roadstar.routes.simplification import simplified
from roadstar.routes.timed_connecting import connect_by_the_clock
from roadstar.routes.timed_legs import timed_legs
from roadstar.spatial.snaps import Snap

MAX_TRACED_EDGES = 20_000


@dataclass(slots=True)
class _Common:
    """What a route shares with its alternatives. It has a snap and a waypoint for each stop."""

    query: RouteQuery
    snaps: list[Snap]
    waypoints: list[Waypoint]
    search: Search
    timer: TimedPathFinder | None = None


def plan_route(context: Context, query: RouteQuery) -> Route:
    if query.heading is not None:
        query = with_heading_as_bearing(context, query)
    if context.entering and needs_entry(context, query):
        context = context.entering()
    if not (plain := plain_route(context, query)):
        return _plan_in_full(context, query)

    graph, (snaps, drawn, settled) = context.graph, plain
    waypoints = [waypoint_at(graph, snaps[0]), waypoint_at(graph, snaps[1])]
    common = _Common(query, snaps, waypoints, Search("ch", None, settled, 1.0))
    route = _describe(context, common, [drawn])
    if query.alternatives:
        snapped = context.workspace.route_scratch.snapped
        route.alternatives = _alternatives(context, common, (snapped.departures(), snapped.arrivals(1)), drawn.path)
    return route


def _plan_in_full(context: Context, query: RouteQuery) -> Route:
    timer = TimedPathFinder(context, query, context.timing) if context.timing else None
    finder = timer or PathFinder(context, query)
    if timer:
        snapped, paths, warnings = connect_by_the_clock(context, query, timer)
    else:
        snapped, paths = connect(context, query, finder)
        warnings = warnings_of(context, query, snapped)

    snaps, waypoints = snapped.snaps, snapped.waypoints()
    if query.pass_through:
        stops = sorted(set(range(len(snaps))).difference(query.pass_through))
        paths = [joined(paths[start:end]) for start, end in pairwise(stops)]
        snaps = [snaps[stop] for stop in stops]
        waypoints = [waypoints[stop] for stop in stops]
    common = _Common(query, snaps, waypoints, finder.search, timer)

    route = _describe(context, common, _draw_legs(context, common, paths))
    route.warnings = warnings
    if query.alternatives and len(query.points) == 2:
        route.alternatives = _alternatives(context, common, (snapped.departures(0), snapped.arrivals(1)), paths[0])
    if finder.trace is not None:
        route.trace = _settled_roads(context.graph, finder.trace)
    return route


def _alternatives(context: Context, common: _Common, ends: tuple[Array, Array], best: Path) -> list[Route]:
    paths = find_alternatives(context, context.path_problem(*ends), best, common.query.alternatives, common.timer)
    return [_describe(context, common, _draw_legs(context, common, [path])) for path in paths]


def _describe(context: Context, common: _Common, drawn: list[DrawnPath]) -> Route:
    """A leg for each path, with what the query asks of it."""
    query = common.query
    legs, lines, on_classes = [], [], []
    duration = distance = cost = 0
    for path, _, line, _ in drawn:
        legs.append(Leg(path.duration / TICKS_PER_SECOND, path.distance / CM_PER_METRE, path.cost / COST_SCALE))
        duration += path.duration
        distance += path.distance
        cost += path.cost
        on_classes.append(path.class_distances)
        if line is not None:
            lines.append(line)
    if context.timing:
        legs, drawn = timed_legs(context, common.snaps, legs, drawn, is_described=query.is_described)
    if query.is_described:
        describe_legs(context.graph, query, legs, ([each] for each in drawn))

    duration_s, distance_m = duration / TICKS_PER_SECOND, distance / CM_PER_METRE
    route = Route(
        duration_s, distance_m, cost / COST_SCALE, legs, common.waypoints, common.search, lines, query.geometry
    )
    route.class_distances_m = in_metres(summed(on_classes))
    if relief := context.graph.relief:
        add_hills(route, query, relief, climb_on(relief, (each.path for each in drawn)))
    elif query.elevation:
        raise no_elevation()
    return route


def _draw_legs(context: Context, common: _Common, paths: list[Path]) -> list[DrawnPath]:
    """Drawing is quick, and tells the size of the reply before any slow part of it is made."""
    query, has_line = common.query, common.query.geometry != "none"
    if not (has_line or query.is_described):
        return [DrawnPath(path, None, None) for path in paths]
    drawn = []
    room = context.budget.room_for_line(is_described=query.is_described)
    for number, path in enumerate(paths):
        shape = draw(context.graph, path, common.snaps[number], common.snaps[number + 1])
        room -= len(shape)
        if room < 0:
            raise context.budget.line_too_long()
        drawn.append(DrawnPath(path, shape, (simplified(shape) if query.simplify else shape) if has_line else None))
    return drawn


def _settled_roads(graph: QueryGraph, settled: list[Array]) -> dict[str, Any]:
    """Each edge where it was first settled; of very many, an even sample."""
    vertices = np.concatenate([np.empty(0, np.uint32), *settled])
    edges = graph.network.vertices.dart[vertices] // 2
    _, first_mentions = np.unique(edges, return_index=True)
    edges = edges[np.sort(first_mentions)]
    sample = edges[np.linspace(0, len(edges) - 1, min(len(edges), MAX_TRACED_EDGES)).astype(int)]
    return {"type": "MultiLineString", "coordinates": edge_lines(graph.roads.points, graph.network.edges, sample)}
