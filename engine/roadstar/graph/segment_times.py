"""How a dart's duration is spread along it: evenly, unless its segments have speeds of their own."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.graph.metric import WeightedGraph

# A place inside a dart where the speed changes. Both count from the start of the dart.
BREAKPOINT = record_type(distance=np.int32, duration=np.int32)
_FLOOR_TOLERANCE = 1e-7  # So that a whole number of ticks, computed inexactly, is not rounded down.


class SegmentTimes(NamedTuple):
    first: Array  # uint32 [dart + 1]; empty if no dart has breakpoints
    breakpoints: Array


EVEN_SPEEDS = frozen(SegmentTimes(np.empty(0, np.uint32), np.empty(0, BREAKPOINT)))


@inline
def is_uneven(times: SegmentTimes, dart: int) -> bool:
    return bool(len(times.first) and times.first[dart] < times.first[dart + 1])


@inline
def duration_along(times: SegmentTimes, dart: int, along: int, length: int, duration: int) -> int:
    """From the start of a dart that has this whole length and duration."""
    from_distance = from_duration = 0
    to_distance, to_duration = int64(length), int64(duration)
    if is_uneven(times, dart):
        # A binary search, which closes in on the two breakpoints round the place.
        first, stop = int64(times.first[dart]), int64(times.first[dart + 1])
        while first < stop:
            middle = (first + stop) // 2
            change = times.breakpoints[middle]
            if change.distance <= along:
                from_distance, from_duration = int64(change.distance), int64(change.duration)
                first = middle + 1
            else:
                to_distance, to_duration = int64(change.distance), int64(change.duration)
                stop = middle
    return from_duration + at_pace(along - from_distance, (to_duration - from_duration) / (to_distance - from_distance))


@inline
def at_pace(distance: int, pace: float) -> int:
    return int(distance * pace + _FLOOR_TOLERANCE)


def durations_along(graph: WeightedGraph, times: SegmentTimes, vertices: Array, distances: Array) -> Array:
    """From the start of each vertex, to the place so far along it."""
    durations = distances.astype(np.int64)
    _convert_to_durations(graph, times, vertices.astype(np.int64), durations)
    return durations


@kernel
def _convert_to_durations(graph: WeightedGraph, times: SegmentTimes, vertices: Array, values: Array) -> None:
    for row, vertex in enumerate(vertices):
        length, duration = graph.vertices.length[vertex], graph.metric.vertex_duration[vertex]
        values[row] = duration_along(times, graph.vertices.dart[vertex], values[row], length, duration)


@kernel
def time_ends(graph: WeightedGraph, times: SegmentTimes, costs_time: bool, ends: Array) -> None:
    """`correct_ends`, for Python to call."""
    correct_ends(graph, times, costs_time, ends)


@subroutine
def correct_ends(graph: WeightedGraph, times: SegmentTimes, costs_time: bool, ends: Array) -> None:
    """Those that were measured at an even speed."""
    for end in ends:
        dart = graph.vertices.dart[end.vertex]
        if not is_uneven(times, dart):
            continue
        duration = graph.metric.vertex_duration[end.vertex]
        end.duration = duration_along(times, dart, end.distance, graph.vertices.length[end.vertex], duration)
        if costs_time:
            end.cost = graph.metric.vertex_cost[end.vertex] * end.duration // duration
