"""A path through the turn graph, with its two ends in mid-edge."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import int64, kernel
from roadstar.core.errors import TooLargeError
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds, cheapest_at
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import arc_between

OUT_OF_WORK = -1  # In place of a path's length.


class SearchResult(NamedTuple):
    """What every search gives. It writes the vertices of its path, from a seed to a goal, into its scratch memory."""

    cost: int
    path_length: int  # 0 if no path costs less than the bound
    settled: int


class Path(NamedTuple):
    vertices: Array  # Each is travelled for some way, unless the whole path has no length.
    cost: int
    duration: int
    distance: int
    skipped_duration: int  # of the first vertex, before the start
    skipped_distance: int
    departure: int  # which of the search's departures it takes


class _Measured(NamedTuple):
    """A Path's measures, and the range of positions that it really travels."""

    first: int
    stop: int
    duration: int
    distance: int
    skipped_duration: int
    skipped_distance: int
    departure: int


def complete_path(graph: WeightedGraph, departures: Array, ends: SearchEnds, vertices: Array, cost: int) -> Path:
    """Put the departure before a search's path, and measure it. `vertices` is one free place, and then that path."""
    measured = _measure(graph, departures, ends, vertices)
    return Path(
        vertices[measured.first : measured.stop].copy(),
        cost,
        measured.duration,
        measured.distance,
        measured.skipped_duration,
        measured.skipped_distance,
        measured.departure,
    )


@kernel
def _measure(graph: WeightedGraph, departures: Array, ends: SearchEnds, path: Array) -> _Measured:
    turns, vertices, metric = graph
    last = len(path) - 1
    seed = ends.seeds[cheapest_at(ends.seeds, path[1])]
    arrival = ends.goals[cheapest_at(ends.goals, path[last])]
    departure = departures[seed.departure]
    path[0] = departure.vertex

    duration = seed.duration + arrival.duration
    distance = seed.distance + arrival.distance
    for position in range(1, last):
        vertex = path[position]
        turn = arc_between(turns, vertex, path[position + 1])
        duration += metric.vertex_duration[vertex] + turns.duration[turn]
        distance += vertices.length[vertex]

    stop = last + 1 if arrival.distance > 0 else last
    if seed.distance == 0 and stop > 1:  # It starts at a junction, with a turn.
        return _Measured(1, stop, duration, distance, -int64(seed.duration), 0, int64(seed.departure))
    skipped_duration, skipped_distance = int64(departure.duration), int64(departure.distance)
    return _Measured(0, stop, duration, distance, skipped_duration, skipped_distance, int64(seed.departure))


def direct_path(departures: Array, departure: int, arrival: Array) -> Path:
    """Along one vertex, with no turn."""
    start = departures[departure]
    return Path(
        vertices=np.array([start["vertex"]], np.uint32),
        cost=int(arrival["cost"]) - int(start["cost"]),
        duration=int(arrival["duration"] - start["duration"]),
        distance=int(arrival["distance"] - start["distance"]),
        skipped_duration=int(start["duration"]),
        skipped_distance=int(start["distance"]),
        departure=departure,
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
    )
