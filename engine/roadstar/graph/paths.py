"""A path through the turn graph, with its two ends in mid-edge."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, portable, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.errors import TooLargeError
from roadstar.core.units import INFINITY
from roadstar.graph.classes import NO_CLASS_DISTANCES, ClassDistances, Travelled, class_distances, summed
from roadstar.graph.ends import NO_END, PathProblem, SearchStart, cheapest_at
from roadstar.graph.network import arc_between

OUT_OF_WORK = -1  # In place of a path's length.


class SearchResult(NamedTuple):
    """What every search gives. It writes the vertices of its path, from a seed to a goal, into its scratch memory."""

    cost: int
    path_length: int  # 0 if no path costs less than the bound
    settled: int


NO_PATH = SearchResult(INFINITY, 0, 0)


class Path(NamedTuple):
    vertices: Array  # Each is travelled for some way, unless the whole path has no length.
    cost: int
    duration: int
    distance: int
    skipped_duration: int  # of the first vertex, before the start
    skipped_distance: int
    departure: int  # which of the search's departures it takes
    class_distances: ClassDistances


class FoundPath(NamedTuple):
    """A Path as a kernel can give it: its vertices are a range of the problem's room, empty if there is no path."""

    first: int
    stop: int
    cost: int
    duration: int
    distance: int
    skipped_duration: int
    skipped_distance: int
    departure: int
    class_distances: ClassDistances
    settled: int
    is_out_of_work: bool

    def taken_from(self, room: Array) -> Path:
        return path_along(room[self.first : self.stop].copy(), self)


NOT_FOUND = FoundPath(0, 0, INFINITY, 0, 0, 0, 0, NO_END, NO_CLASS_DISTANCES, 0, False)


@portable
def path_along(vertices: Array, found: FoundPath) -> Path:
    return Path(
        vertices,
        found.cost,
        found.duration,
        found.distance,
        found.skipped_duration,
        found.skipped_distance,
        found.departure,
        found.class_distances,
    )


@subroutine
def complete_path(problem: PathProblem, start: SearchStart, result: SearchResult) -> FoundPath:
    """The path that a search found, with its departure before it; or else the direct one, if there is one."""
    if result.path_length > 0:
        return _searched_path(problem, start, result)
    is_out_of_work = result.path_length == OUT_OF_WORK
    if is_out_of_work or start.direct_departure == NO_END:
        return FoundPath(0, 0, INFINITY, 0, 0, 0, 0, NO_END, NO_CLASS_DISTANCES, result.settled, is_out_of_work)

    departure = problem.departures[start.direct_departure]
    arrival = problem.arrivals[start.direct_arrival]
    problem.path[0] = departure.vertex
    travelled = Travelled(problem.path[:1], int64(departure.distance), arrival.distance - departure.distance)
    return FoundPath(
        first=0,
        stop=1,
        cost=start.ends.bound,
        duration=arrival.duration - departure.duration,
        distance=travelled.distance,
        skipped_duration=int64(departure.duration),
        skipped_distance=travelled.skipped_distance,
        departure=start.direct_departure,
        class_distances=class_distances(problem.graph.vertices, problem.edge_flags, travelled),
        settled=result.settled,
        is_out_of_work=False,
    )


@inline
def _searched_path(problem: PathProblem, start: SearchStart, result: SearchResult) -> FoundPath:
    turns, vertices, metric = problem.graph
    path, last = problem.path, result.path_length
    seed = start.ends.seeds[cheapest_at(start.ends.seeds, path[1])]
    arrival = start.ends.goals[cheapest_at(start.ends.goals, path[last])]
    departure = problem.departures[seed.departure]
    path[0] = departure.vertex

    for vertex in path[1:last]:
        prefetch(turns.head[turns.first_out[vertex] :])
        prefetch(turns.duration[turns.first_out[vertex] :])
        prefetch(vertices.dart[vertex:])
    duration = seed.duration + arrival.duration
    distance = seed.distance + arrival.distance
    for position in range(1, last):
        vertex = path[position]
        turn = arc_between(turns, vertex, path[position + 1])
        duration += metric.vertex_duration[vertex] + turns.duration[turn]
        distance += vertices.length[vertex]

    # A vertex that is travelled for no distance is left out. At the start, the turn after it still takes its time.
    stop = last + 1 if arrival.distance > 0 else last
    starts_with_turn = seed.distance == 0 and stop > 1
    first = 1 if starts_with_turn else 0
    travelled = Travelled(path[first:stop], 0 if starts_with_turn else int64(departure.distance), distance)
    return FoundPath(
        first=first,
        stop=stop,
        cost=result.cost,
        duration=duration,
        distance=distance,
        skipped_duration=-int64(seed.duration) if starts_with_turn else int64(departure.duration),
        skipped_distance=travelled.skipped_distance,
        departure=int64(seed.departure),
        class_distances=class_distances(vertices, problem.edge_flags, travelled),
        settled=result.settled,
        is_out_of_work=False,
    )


def standstill(end: Record) -> Path:
    """A path of no length."""
    return Path(
        vertices=np.array([end["vertex"]], np.uint32),
        cost=0,
        duration=0,
        distance=0,
        skipped_duration=int(end["duration"]),
        skipped_distance=int(end["distance"]),
        departure=0,
        class_distances=NO_CLASS_DISTANCES,
    )


def joined(paths: list[Path]) -> Path:
    """Paths that each go on where the one before ended, as one."""
    duration = sum(path.duration for path in paths)
    distance = sum(path.distance for path in paths)
    if max(duration, distance) >= INFINITY:
        raise TooLargeError("A leg may be 21,474 km or 248 days long at most. Make some of its points stops.")
    first, *later = [path for path in paths if path.distance] or paths[:1]
    # A path that starts in mid-edge shares its first vertex with the path before.
    onward = [path.vertices[1:] if path.skipped_distance > 0 else path.vertices for path in later]
    return first._replace(
        vertices=np.concatenate([first.vertices, *onward]),
        cost=sum(path.cost for path in paths),
        duration=duration,
        distance=distance,
        class_distances=summed([path.class_distances for path in paths]),
    )
