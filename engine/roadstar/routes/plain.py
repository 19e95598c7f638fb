"""The commonest route in one kernel call: snap two points, search the hierarchy, draw the path and simplify it.

Going back to Python between those steps would take as long as they do. Whatever is unusual is left to the full way.
"""

from typing import NamedTuple

from roadstar.api.queries import RouteQuery
from roadstar.cch.query import search_hierarchy
from roadstar.core.arrays import copy_of
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.graph.ends import PathProblem, initialise_search
from roadstar.graph.paths import NO_PATH, NOT_FOUND, FoundPath, complete_path, path_along
from roadstar.graph.segment_times import correct_ends
from roadstar.query.context import Context
from roadstar.query.graph import RouteGraph
from roadstar.query.snapping import snap_request
from roadstar.query.workspace import RouteScratch
from roadstar.routes.drawing import DrawnPath, write_shape
from roadstar.routes.simplification import write_simplified
from roadstar.spatial.open_roads import OpenRoads
from roadstar.spatial.snapping import snap_points
from roadstar.spatial.snaps import NO_EDGE, Snap, Snapped, SnapRequest, read_snaps


class PlainRoute(NamedTuple):
    snaps: list[Snap]
    drawn: DrawnPath
    settled: int


def plain_route(context: Context, query: RouteQuery) -> PlainRoute | None:
    graph, scratch = context.graph, context.workspace.route_scratch
    if len(query.points) > 2 or query.algorithm not in ("auto", "ch") or query.implies_astar or query.trace:
        return None
    if graph.overlay or graph.surcharges or graph.factors or context.timing:
        return None
    is_described, has_line = query.is_described, query.geometry != "none"
    outcome = _route(graph.route_graph, snap_request(context, query), is_described or has_line, query.simplify, scratch)
    found, shape_size, line_size = outcome
    room = min(len(scratch.shape), context.budget.room_for_line(is_described=is_described))
    if not found.stop or shape_size > room or found.settled > context.budget.settled:
        return None

    shape = copy_of(scratch.shape[:shape_size]) if is_described or (has_line and not query.simplify) else None
    line = (copy_of(scratch.line[:line_size]) if query.simplify else shape) if has_line else None
    drawn = DrawnPath(found.taken_from(scratch.path), shape, line)
    return PlainRoute(read_snaps(scratch.snapped.snaps), drawn, found.settled)


@kernel
def _route(
    graph: RouteGraph, request: SnapRequest, draws: bool, simplifies: bool, scratch: RouteScratch
) -> tuple[FoundPath, int, int]:
    """The path, and the sizes of its shape and of its simplified line."""
    weighted, snapped = graph.lines.graph, scratch.snapped
    lengths, costs = weighted.vertices.length, weighted.metric.vertex_cost
    roads = OpenRoads(graph.edges, lengths, costs, scratch.closed_vertices, graph.closed_sections)
    if snap_points(graph.snapping, roads, request, scratch.pending_boxes, snapped) < 2 or not _are_plain(snapped):
        return NOT_FOUND, 0, 0
    first_end, ends = snapped.first_end, snapped.ends
    correct_ends(weighted, graph.lines.times, graph.costs_time, ends[: first_end[4]])

    departures, arrivals = ends[: first_end[1]], ends[first_end[3] : first_end[4]]
    flags = graph.edges.flags
    problem = PathProblem(weighted, flags, scratch.closed_arcs, departures, arrivals, scratch.seeds, scratch.path)
    start = initialise_search(problem)
    result = search_hierarchy(graph.hierarchy, start.ends, scratch.search) if start.needs_search else NO_PATH
    found = complete_path(problem, start, result)
    if not (found.stop and draws):
        return found, 0, 0

    a, b = snapped.snaps[0, 0], snapped.snaps[1, 0]
    locations = (int64(a.lon), int64(a.lat)), (int64(b.lon), int64(b.lat))
    path = path_along(scratch.path[found.first : found.stop], found)
    size = write_shape(graph.lines, path, locations, scratch.shape)
    if not simplifies or size > len(scratch.shape):
        return found, size, 0
    return found, size, write_simplified(scratch.shape[:size], scratch.simplifying, scratch.line)


@inline
def _are_plain(snapped: Snapped) -> bool:
    """Both found, neither moved, and in two places of one component."""
    a, b = snapped.snaps[0, 0], snapped.snaps[1, 0]
    are_found = a.edge != NO_EDGE and b.edge != NO_EDGE and not (a.is_moved or b.is_moved)
    return bool(are_found and a.component == b.component and (a.lon != b.lon or a.lat != b.lat))
