"""Tracing a path over the points of its roads."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.graph.network import arc_between
from roadstar.graph.paths import Path
from roadstar.graph.segment_times import at_pace, duration_along, is_uneven
from roadstar.graph.shapes import SHAPE
from roadstar.query.graph import LineGraph, QueryGraph
from roadstar.spatial.snaps import Snap

_USUAL_POINTS_PER_VERTEX = 12
_Location = tuple[int, int]


class DrawnPath(NamedTuple):
    path: Path
    shape: Array | None  # all of its points, if they have been drawn and are needed
    line: Array | None  # likewise, those that the route keeps
    timed: Array | None = None  # With a time, a TIMED_SEGMENT for each segment of the shape.


class _Progress(NamedTuple):
    """How far along a path a point of its shape lies."""

    position: int
    duration: int
    distance: int


def draw(graph: QueryGraph, path: Path, start: Snap, end: Snap) -> Array:
    return draw_between(graph, path, ((start.lon, start.lat), (end.lon, end.lat)))


def draw_between(graph: QueryGraph, path: Path, ends: tuple[_Location, _Location]) -> Array:
    size = len(path.vertices) * _USUAL_POINTS_PER_VERTEX + 2
    while True:
        shape = np.empty(size, SHAPE)
        size = _draw(graph.line_graph, path, ends, shape)
        if size <= len(shape):
            return shape[:size]


@kernel
def _draw(roads: LineGraph, path: Path, ends: tuple[_Location, _Location], shape: Array) -> int:
    return write_shape(roads, path, ends, shape)


@subroutine
def write_shape(roads: LineGraph, path: Path, ends: tuple[_Location, _Location], shape: Array) -> int:
    """Give the number of points. If `shape` has room for fewer, its contents are useless."""
    points, dart_point, (turns, vertices, metric), times = roads
    for vertex in path.vertices:
        prefetch(points.location[dart_point[vertices.dart[vertex]]])
        prefetch(points.offset[dart_point[vertices.dart[vertex]] :])

    last_row = len(shape) - 1
    count = 1  # The start takes the first row.
    before_start = point = int64(dart_point[vertices.dart[path.vertices[0]]])
    # Both count to the start of the vertex in hand.
    duration, distance = -path.skipped_duration, -path.skipped_distance
    for position, vertex in enumerate(path.vertices):
        if position:
            duration += turns.duration[arc_between(turns, path.vertices[position - 1], vertex)]
        dart = vertices.dart[vertex]
        first = int64(dart_point[dart])
        step = -1 if dart & 1 else 1
        length, whole_duration = vertices.length[vertex], metric.vertex_duration[vertex]
        pace, is_even = whole_duration / length, not is_uneven(times, dart)
        for point in range(first + step, dart_point[dart ^ 1] + step, step):
            along = abs(points.offset[point] - points.offset[first])
            if distance + along >= path.distance:
                break
            if distance + along <= 0:
                before_start = point
                continue
            elapsed = at_pace(along, pace) if is_even else duration_along(times, dart, along, length, whole_duration)
            progress = _Progress(position, duration + elapsed, distance + along)
            location = points.location[point, 0], points.location[point, 1]
            _fill(shape[min(count, last_row)], location, point, progress)
            count += 1
        duration += whole_duration
        distance += length

    start, end = ends
    _fill(shape[0], start, before_start, _Progress(0, 0, 0))
    whole_way = _Progress(len(path.vertices) - 1, path.duration, path.distance)
    _fill(shape[min(count, last_row)], end, point, whole_way)
    return count + 1


@inline
def _fill(row: Record, location: _Location, point: int, progress: _Progress) -> None:
    row.lon, row.lat = location
    row.point = point
    row.position, row.duration, row.distance = progress
