"""Tracing a path over the points of its roads."""

import numpy as np

from roadstar.arrays import Array, Record
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.compiling.prefetching import prefetch
from roadstar.conditions import Conditions
from roadstar.graph.network import Turns, Vertices, arc_between
from roadstar.graph.roads import Points
from roadstar.routes.paths import Path
from roadstar.routes.shapes import SHAPE
from roadstar.snapping.spots import Spot

_TYPICAL_POINTS_PER_VERTEX = 12


def draw(conditions: Conditions, path: Path, start: Spot, end: Spot) -> Array:
    points, (edges, vertices, turns, _, _) = conditions.roads.points, conditions.profile.network
    graph = points, edges.dart_point, vertices, turns, conditions.costs.vertex_duration
    measures = path.skipped_duration, path.skipped_distance, path.duration, path.distance
    ends = start.lon, start.lat, end.lon, end.lat
    size = len(path.vertices) * _TYPICAL_POINTS_PER_VERTEX + 2
    while True:
        shape = np.empty(size, SHAPE)
        size = _draw(*graph, path.vertices, measures, ends, shape)
        if size <= len(shape):
            return shape[:size]


@kernel
def _draw(
    points: Points,
    dart_point: Array,
    vertices: Vertices,
    turns: Turns,
    vertex_duration: Array,
    path: Array,
    measures: tuple[int, int, int, int],
    ends: tuple[int, int, int, int],
    shape: Array,
) -> int:
    """Give the number of points. If `shape` has room for fewer, its contents are useless."""
    duration, distance, total_duration, total_distance = -measures[0], -measures[1], measures[2], measures[3]
    for vertex in path:
        prefetch(points.location[dart_point[vertices.dart[vertex]]])
        prefetch(points.offset[dart_point[vertices.dart[vertex]] :])
    count, last, before, after = 1, len(shape) - 1, -1, -1
    for position, vertex in enumerate(path):
        dart = vertices.dart[vertex]
        first, step = int64(dart_point[dart]), 1 - 2 * (dart & 1)
        pace = vertex_duration[vertex] / vertices.length[vertex]
        if position:
            duration += turns.duration[arc_between(turns, path[position - 1], vertex)]
        else:
            before = first
        for after in range(first + step, dart_point[dart ^ 1] + step, step):
            along = abs(points.offset[after] - points.offset[first])
            if distance + along >= total_distance:
                break
            if distance + along <= 0:
                before = after
                continue
            lon, lat = points.location[after, 0], points.location[after, 1]
            _fill(shape[min(count, last)], lon, lat, after, position, duration + int(along * pace), distance + along)
            count += 1
        duration, distance = duration + vertex_duration[vertex], distance + vertices.length[vertex]
    _fill(shape[0], ends[0], ends[1], before, 0, 0, 0)
    _fill(shape[min(count, last)], ends[2], ends[3], after, len(path) - 1, total_duration, total_distance)
    return count + 1


@inline
def _fill(row: Record, lon: int, lat: int, point: int, position: int, duration: int, distance: int) -> None:
    row.lon, row.lat, row.point, row.position = lon, lat, point, position
    row.duration, row.distance = duration, distance
