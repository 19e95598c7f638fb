"""The lines of many paths. Unlike a shape, a line is only its coordinates."""

from typing import NamedTuple

import numpy as np
import shapely

from roadstar.bulk.paths import NO_ROUTE, PairPaths
from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.units import DEGREE
from roadstar.graph.network import Network, Vertices
from roadstar.graph.roads import Points

_USUAL_POINTS_PER_VERTEX = 6
_END_POINTS = 4  # two snaps, and two walks


class _Roads(NamedTuple):
    points: Points
    dart_point: Array
    vertices: Vertices


class _Lines(NamedTuple):
    first_point: Array  # [pair + 1]
    degrees: Array


def lines_of(points: Points, network: Network, found: PairPaths, walks: Array) -> Array:
    """A LineString for each pair with a route, or else None. `walks` has, for each snap, where to walk to, or NaN."""
    roads = _Roads(points, network.edges.dart_point, network.vertices)
    first_point = np.zeros(len(found.paths) + 1, np.int64)
    size = len(found.vertices) * _USUAL_POINTS_PER_VERTEX + len(found.paths) * _END_POINTS
    while True:
        degrees = np.empty((size, 2))
        _write_lines(roads, found, walks, _Lines(first_point, degrees))
        if first_point[-1] <= size:
            break
        size = first_point[-1]

    lines = np.full(len(found.paths), None)
    if first_point[-1]:
        pair = np.arange(len(lines)).repeat(np.diff(first_point))
        shapely.linestrings(degrees[: len(pair)], indices=pair, out=lines)
    return lines


@kernel
def _write_lines(roads: _Roads, found: PairPaths, walks: Array, lines: _Lines) -> None:
    """If `degrees` has too little room, only `first_point` is of use."""
    degrees, count = lines.degrees, 0
    for pair, path in enumerate(found.paths):
        if path.duration != NO_ROUTE:
            start, end = found.snaps[0, pair], found.snaps[1, pair]
            count = _append_walk(degrees, count, walks[0, pair])
            count = _append(degrees, count, start.lon / DEGREE, start.lat / DEGREE)
            count = _append_between(roads, path, found.vertices[path.first : path.stop], degrees, count)
            count = _append(degrees, count, end.lon / DEGREE, end.lat / DEGREE)
            count = _append_walk(degrees, count, walks[1, pair])
        lines.first_point[pair + 1] = count


@inline
def _append_between(roads: _Roads, path: Record, vertices: Array, degrees: Array, count: int) -> int:
    """The points of the roads that lie between the two snaps."""
    location, offset, dart_point = roads.points.location, roads.points.offset, roads.dart_point
    for vertex in vertices:
        prefetch(location[dart_point[roads.vertices.dart[vertex]]])
        prefetch(offset[dart_point[roads.vertices.dart[vertex]] :])

    distance = -path.skipped_distance  # to the start of the vertex in hand
    for vertex in vertices:
        dart = roads.vertices.dart[vertex]
        first = int64(dart_point[dart])
        step = -1 if dart & 1 else 1
        for point in range(first + step, dart_point[dart ^ 1] + step, step):
            if 0 < distance + abs(offset[point] - offset[first]) < path.distance:
                count = _append(degrees, count, location[point, 0] / DEGREE, location[point, 1] / DEGREE)
        distance += roads.vertices.length[vertex]
    return count


@inline
def _append_walk(degrees: Array, count: int, location: Array) -> int:
    return count if np.isnan(location[0]) else _append(degrees, count, location[0], location[1])


@inline
def _append(degrees: Array, count: int, lon: float, lat: float) -> int:
    row = min(count, len(degrees) - 1)
    degrees[row, 0] = lon
    degrees[row, 1] = lat
    return count + 1
