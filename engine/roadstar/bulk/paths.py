"""The paths between many pairs of points, in one kernel call. Each is the one that its own route would take."""

from typing import NamedTuple

import numpy as np

from roadstar.api.queries import TableQuery
from roadstar.cch.query import search_hierarchy
from roadstar.closures.pockets import Role, must_enter
from roadstar.closures.relocation import may_be_cut_off, relocated
from roadstar.core.arrays import Array, doubled, record_type
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.ends import PathProblem, initialise_search
from roadstar.graph.paths import NO_PATH, complete_path
from roadstar.query.context import Context
from roadstar.query.graph import RouteGraph
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.workspace import RouteScratch
from roadstar.spatial.snaps import NO_EDGE, SNAP
from roadstar.tables.direct import share_a_junction

NO_ROUTE = -1  # in place of a duration
# Its vertices run from `first` to `stop`. A path of no length has none.
PAIR_PATH = record_type(first=np.int64, stop=np.int64, duration=np.int64, distance=np.int64, skipped_distance=np.int64)
_USUAL_VERTICES = 256


class PairPaths(NamedTuple):
    paths: Array  # [pair]
    vertices: Array
    snaps: Array  # [origin or destination, pair]

    @classmethod
    def none(cls, count: int) -> "PairPaths":
        paths = np.zeros(count, PAIR_PATH)
        paths["duration"] = NO_ROUTE
        return cls(paths, np.empty(0, np.uint32), np.zeros((2, count), SNAP))

    @property
    def has_route(self) -> Array:
        found: Array = self.paths["duration"] != NO_ROUTE
        return found

    @property
    def lacks_road(self) -> Array:
        """[origin or destination, pair]"""
        lacks: Array = self.snaps["edge"] == NO_EDGE
        return lacks


class _Pairs(NamedTuple):
    """Some to search. The snapped points are all origins, and then all destinations."""

    chosen: Array
    snaps: Array
    first_end: Array
    ends: Array


def paths_between(context: Context, query: TableQuery) -> PairPaths:
    """From each source to the destination in the same place."""
    count = len(query.sources)
    found, snapped = PairPaths.none(count), SnappedPoints(context, query, strict=False)
    pairs = np.arange(count)
    if context.entering is None:
        return _connect(context, snapped, pairs, found)

    enters = must_enter(context, snapped, _roles_of(pairs, count)).reshape(2, count).any(axis=0)
    found = _connect(context, snapped, pairs[~enters], found)
    context = context.entering()
    return _connect(context, SnappedPoints(context, query, strict=False), pairs[enters], found)


def _connect(context: Context, snapped: SnappedPoints, pairs: Array, found: PairPaths) -> PairPaths:
    """As in a single route, points move only where a pair has no path as they are."""
    found = _search(context, snapped, pairs, found)
    failed = pairs[~found.has_route[pairs] & ~found.lacks_road[:, pairs].any(axis=0)]
    failed = failed[may_be_cut_off(*found.snaps[:, failed])]
    if not len(failed):
        return found
    moved = relocated(context, snapped, _roles_of(failed, len(found.paths)))
    return _search(context, moved, failed, found) if moved.relocations else found


def _roles_of(pairs: Array, count: int) -> Array:
    roles = np.zeros((2, count), np.int64)
    roles[:, pairs] = [[Role.LEAVES], [Role.ARRIVES]]
    return roles.ravel()


def _search(context: Context, snapped: SnappedPoints, chosen: Array, found: PairPaths) -> PairPaths:
    """Their vertices follow those found so far."""
    found.snaps[:, chosen] = snapped.records.reshape(2, -1)[:, chosen]
    size = len(found.vertices)
    vertices = np.empty(size + (len(chosen) + 1) * _USUAL_VERTICES, np.uint32)
    vertices[:size] = found.vertices
    while True:
        pairs = _Pairs(chosen, snapped.records, snapped.first_end, snapped.ends)
        room = found._replace(vertices=vertices)
        done, size = _search_pairs(context.graph.route_graph, pairs, context.workspace.route_scratch, room, size)
        if done == len(chosen):
            return found._replace(vertices=vertices[:size])
        chosen, vertices = chosen[done:], doubled(vertices)


@kernel
def _search_pairs(
    graph: RouteGraph, pairs: _Pairs, scratch: RouteScratch, room: PairPaths, size: int
) -> tuple[int, int]:
    """Search until the pairs or the room run out. Gives how many are done, and how many vertices there now are."""
    weighted, flags, first_end = graph.lines.graph, graph.edges.flags, pairs.first_end
    for done, origin in enumerate(pairs.chosen):
        destination, path = len(room.paths) + origin, room.paths[origin]
        if share_a_junction(pairs.snaps[origin], pairs.snaps[destination]):
            path.duration = 0
            continue

        departures = pairs.ends[first_end[2 * origin] : first_end[2 * origin + 1]]
        arrivals = pairs.ends[first_end[2 * destination + 1] : first_end[2 * destination + 2]]
        problem = PathProblem(weighted, flags, scratch.closed_arcs, departures, arrivals, scratch.seeds, scratch.path)
        start = initialise_search(problem)
        result = search_hierarchy(graph.hierarchy, start.ends, scratch.search) if start.needs_search else NO_PATH
        found = complete_path(problem, start, result)
        if not found.stop:
            continue
        if size + found.stop > len(room.vertices):
            return done, size

        path.first = size
        for position in range(found.first, found.stop if found.distance else 0):
            room.vertices[size] = scratch.path[position]
            size += 1
        path.stop = size
        path.duration = found.duration
        path.distance = found.distance
        path.skipped_distance = found.skipped_distance
    return len(pairs.chosen), size
