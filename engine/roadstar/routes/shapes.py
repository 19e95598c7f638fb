"""The line of a route, and the forms in which it leaves the engine."""

from typing import Any

import numpy as np

from roadstar.arrays import Array, record_type
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.sphere import RADIANS_PER_UNIT, wrapped
from roadstar.units import DEGREE

# `point` is the road's own point, or for the two ends the one just outside the line. `position` is the place in the
# path of the vertex that leads here. Duration and distance count from the start of the leg.
SHAPE = record_type(lon=np.int32, lat=np.int32, point=np.int32, position=np.int32, duration=np.int32, distance=np.int32)

POLYLINE_UNITS = {"polyline": DEGREE // 10**5, "polyline6": DEGREE // 10**6}
_MOST_BYTES_PER_POINT = 12
_OVERVIEW_PIXELS = 700  # A simplified line is off by a pixel at most, on a map this wide.


def coordinates_of(shape: Array) -> Array:
    degrees = np.empty((len(shape), 2))
    _to_degrees(shape, degrees)
    return degrees


def polyline_of(shape: Array, precision: str) -> str:
    text = np.empty(len(shape) * _MOST_BYTES_PER_POINT, np.uint8)
    return str(text.data[: _encode(shape, POLYLINE_UNITS[precision], text)], "ascii")


def geometry_of(shape: Array, form: str) -> dict[str, Any] | str | None:
    if form == "geojson":
        return {"type": "LineString", "coordinates": coordinates_of(shape).tolist()}
    return None if form == "none" else polyline_of(shape, form)


def simplified(shape: Array) -> Array:
    kept = np.empty(len(shape), SHAPE)
    return kept[: _simplify(shape, np.empty((len(shape), 2)), np.empty(len(shape), np.uint32), kept)]


def chained(shapes: list[Array]) -> Array:
    """Legs as one line, in which each stop appears once."""
    first, *later = shapes
    return np.concatenate([first, *(shape[1:] for shape in later)], dtype=SHAPE) if later else first


@kernel
def _to_degrees(shape: Array, degrees: Array) -> None:
    for row in range(len(shape)):
        degrees[row, 0], degrees[row, 1] = shape[row].lon / DEGREE, shape[row].lat / DEGREE


@kernel
def _encode(shape: Array, unit: int, text: Array) -> int:
    """Google's encoded polyline: the steps in latitude and longitude, five bits to a character."""
    size = previous_lon = previous_lat = 0
    for row in shape:
        lon, lat = int(np.rint(row.lon / unit)), int(np.rint(row.lat / unit))
        size = _append_step(text, _append_step(text, size, lat - previous_lat), lon - previous_lon)
        previous_lon, previous_lat = lon, lat
    return size


@inline
def _append_step(text: Array, size: int, step: int) -> int:
    bits = ~(step << 1) if step < 0 else step << 1
    while bits >= 32:
        text[size], size, bits = 63 + 32 + (bits & 31), size + 1, bits >> 5
    text[size] = 63 + bits
    return size + 1


@kernel
def _simplify(shape: Array, plane: Array, pending: Array, kept: Array) -> int:
    """Douglas-Peucker, from left to right: `pending` is a stack of the points that are to be kept further on."""
    east_scale = np.cos(shape[0].lat * RADIANS_PER_UNIT)
    west = east = south = north = 0.0
    for row in range(len(shape)):
        x, y = wrapped(shape[row].lon - shape[0].lon) * east_scale, 1.0 * shape[row].lat - shape[0].lat
        west, east, south, north = min(west, x), max(east, x), min(south, y), max(north, y)
        plane[row, 0], plane[row, 1] = x, y
    tolerance = (max(east - west, north - south) / _OVERVIEW_PIXELS) ** 2

    kept[0], pending[0] = shape[0], len(shape) - 1
    count, depth, first = 1, 1, 0
    while depth:
        last = int64(pending[depth - 1])
        along_x, along_y = plane[last, 0] - plane[first, 0], plane[last, 1] - plane[first, 1]
        scale = 1 / max(along_x * along_x + along_y * along_y, 1.0)
        farthest, most = last, tolerance
        for middle in range(first + 1, last):
            x, y = plane[middle, 0] - plane[first, 0], plane[middle, 1] - plane[first, 1]
            share = min(1.0, max(0.0, (x * along_x + y * along_y) * scale))
            off_line = (x - share * along_x) ** 2 + (y - share * along_y) ** 2
            if off_line > most:
                farthest, most = middle, off_line
        if farthest == last:
            kept[count], first = shape[last], last
            count, depth = count + 1, depth - 1
        else:
            pending[depth], depth = farthest, depth + 1
    return count
