"""Distances and bearings. Each portable function takes fixed-point coordinates, and serves NumPy and kernels alike."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from roadstar.core.compiling.decorators import portable
from roadstar.core.units import DEGREE

EARTH_RADIUS_M = 6_371_008.8
RADIANS_PER_UNIT = np.pi / 180 / DEGREE
METRES_PER_UNIT = EARTH_RADIUS_M * RADIANS_PER_UNIT
_MIN_SQUARED_LENGTH = 1e-12


@portable
def wrapped(longitude: Any) -> Any:
    """A longitude, or a difference of two, brought within 180 degrees of zero."""
    return longitude - 360.0 * DEGREE * np.rint(longitude * (1 / (360.0 * DEGREE)))


@portable
def metres_between(lon_a: Any, lat_a: Any, lon_b: Any, lat_b: Any) -> Any:
    """The great-circle distance, by the haversine formula."""
    north = np.sin((1.0 * lat_b - lat_a) * (RADIANS_PER_UNIT / 2))
    east = np.sin((1.0 * lon_b - lon_a) * (RADIANS_PER_UNIT / 2))
    haversine = north * north + east * east * np.cos(lat_a * RADIANS_PER_UNIT) * np.cos(lat_b * RADIANS_PER_UNIT)
    return 2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(haversine, 1.0)))


@portable
def bearing_between(lon_a: Any, lat_a: Any, lon_b: Any, lat_b: Any) -> Any:
    """Whole degrees clockwise from north, from a to a nearby b."""
    east = wrapped(1.0 * lon_b - lon_a) * np.cos(lat_a * RADIANS_PER_UNIT)
    return np.int32(np.rint(np.arctan2(east, 1.0 * lat_b - lat_a) * (180 / np.pi)) + 360) % 360


def bearing_and_metres(start: Sequence[float], end: Sequence[float]) -> tuple[float, float]:
    """Between two nearby points in degrees. On single numbers, NumPy would take ten times as long."""
    east = math.remainder(end[0] - start[0], 360) * math.cos(math.radians(start[1]))
    north = end[1] - start[1]
    return math.degrees(math.atan2(east, north)) % 360, math.hypot(east, north) * DEGREE * METRES_PER_UNIT


@portable
def nearest_share(x: float, y: float, end_x: float, end_y: float) -> float:
    """How far along a segment lies the spot nearest to a point. Both are on a plane whose origin is its start."""
    squared_length = max(end_x**2 + end_y**2, _MIN_SQUARED_LENGTH)
    return min(1.0, max(0.0, (x * end_x + y * end_y) / squared_length))


@portable
def turn_angle(before: Any, after: Any) -> Any:
    """Degrees turned between two bearings: positive to the right, negative to the left."""
    return (after - before + 540) % 360 - 180
