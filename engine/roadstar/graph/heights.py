"""The height of each point of the roads, and what a path makes of them. A road between two points is an even slope."""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.sphere import metres_between
from roadstar.graph.classes import Travelled
from roadstar.graph.network import Vertices
from roadstar.graph.roads import Points

ELEVATION_LAYER = "elevation"


class Elevation(NamedTuple):
    height: Array  # float32 [point]: metres; NaN where it is unknown, and the road counts as flat


class Relief(NamedTuple):
    """All that it takes to tell how a path rises and falls."""

    height: Array
    points: Points
    dart_point: Array
    vertices: Vertices


class Climb(NamedTuple):
    ascent_m: float
    descent_m: float


@kernel
def climb_of(relief: Relief, path: Travelled) -> Climb:
    """`climb_along`, for Python to call."""
    return climb_along(relief, path)


@subroutine
def climb_along(relief: Relief, path: Travelled) -> Climb:
    offset, climb = relief.points.offset, Climb(0.0, 0.0)
    start = -path.skipped_distance  # of the segment in hand
    for vertex in path.vertices:
        dart = relief.vertices.dart[vertex]
        step = -1 if dart & 1 else 1
        for tail in range(int64(relief.dart_point[dart]), int64(relief.dart_point[dart ^ 1]), step):
            length = abs(offset[tail + step] - offset[tail])
            travelled = max(min(start + length, path.distance) - max(start, 0), 0)
            climb = with_rise(climb, (relief.height[tail + step] - relief.height[tail]) * travelled / length)
            start += length
    return climb


@inline
def with_rise(climb: Climb, rise: float) -> Climb:
    """NaN adds to neither."""
    return Climb(climb.ascent_m + (rise if rise > 0 else 0.0), climb.descent_m - (rise if rise < 0 else 0.0))


def heights_of(relief: Relief, shape: Array) -> Array:
    heights = np.empty(len(shape))
    _write_heights(relief, shape, heights)
    return heights


@kernel
def _write_heights(relief: Relief, shape: Array, heights: Array) -> None:
    for number, row in enumerate(shape):
        location = relief.points.location[row.point]
        is_at_point = row.lon == location[0] and row.lat == location[1]
        height = relief.height[row.point] if is_at_point else _height_beside_point(relief, row)
        heights[number] = np.rint(10.0 * height) / 10


@subroutine
def _height_beside_point(relief: Relief, row: Record) -> float:
    """The place lies on one of the point's two segments: that to which it adds no detour."""
    location, height, point = relief.points.location, relief.height, int64(row.point)
    from_point = metres_between(row.lon, row.lat, location[point, 0], location[point, 1])
    least_detour, found = math.inf, math.nan
    for other in (max(point - 1, 0), min(point + 1, len(height) - 1)):
        length = metres_between(location[point, 0], location[point, 1], location[other, 0], location[other, 1])
        by_place = from_point + metres_between(row.lon, row.lat, location[other, 0], location[other, 1])
        if by_place - length < least_detour:
            least_detour = by_place - length
            found = height[point] + (height[other] - height[point]) * from_point / by_place
    return found
