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
_OFF_PER_PIXEL = 1000


def coordinates_of(shape: Array) -> Array:
    degrees = np.empty((len(shape), 2))
    _to_degrees(shape, degrees)
    return degrees


def polyline_of(shape: Array, precision: str) -> str:
    text = np.empty(len(shape) * _MOST_BYTES_PER_POINT, np.uint8)
    return text[: _encode(shape, POLYLINE_UNITS[precision], text)].tobytes().decode()


def geometry_of(shape: Array, form: str) -> dict[str, Any] | str | None:
    if form == "geojson":
        return {"type": "LineString", "coordinates": coordinates_of(shape).tolist()}
    return None if form == "none" else polyline_of(shape, form)


def simplified(shape: Array) -> Array:
    kept = np.empty(len(shape), SHAPE)
    return kept[: _simplify(shape, np.empty((2, len(shape)), np.float32), np.empty((2, len(shape)), np.int32), kept)]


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
def _simplify(shape: Array, plane: Array, numbers: Array, kept: Array) -> int:
    """Douglas-Peucker, from left to right: `pending` is a stack of the points that are to be kept further on."""
    xs, ys, pending, offs = plane[0], plane[1], numbers[0], numbers[1]
    _to_pixels(shape, xs, ys)
    kept[0], pending[0] = shape[0], len(shape) - 1
    count, depth, first = 1, 1, 0
    while depth:
        last = int64(pending[depth - 1])
        most = _measure_offs(xs[first : last + 1], ys[first : last + 1], offs)
        if most <= _OFF_PER_PIXEL:
            kept[count], first = shape[last], last
            count, depth = count + 1, depth - 1
        else:
            farthest = 0
            while offs[farthest] != most:
                farthest += 1
            pending[depth], depth = first + farthest, depth + 1
    return count


@inline
def _to_pixels(shape: Array, xs: Array, ys: Array) -> None:
    east_scale = np.cos(shape[0].lat * RADIANS_PER_UNIT)
    west = east = south = north = 0
    for row in range(len(shape)):
        x, y = int(wrapped(shape[row].lon - shape[0].lon) * east_scale), shape[row].lat - shape[0].lat
        west, east, south, north = min(west, x), max(east, x), min(south, y), max(north, y)
        xs[row], ys[row] = x, y
    scale = np.float32(_OVERVIEW_PIXELS / max(east - west, north - south, 1))
    for row in range(len(shape)):
        xs[row], ys[row] = xs[row] * scale, ys[row] * scale


@inline
def _measure_offs(xs: Array, ys: Array, offs: Array) -> int:
    """Each point's squared distance from the segment between the first and the last. Gives the greatest.

    With 32 bits throughout and whole results, the loop takes eight points at a time.
    """
    zero, one, start_x, start_y = np.float32(0), np.float32(1), xs[0], ys[0]
    along_x, along_y, most = xs[-1] - start_x, ys[-1] - start_y, np.int32(0)
    scale = one / max(along_x * along_x + along_y * along_y, np.float32(1e-9))
    for row in range(len(xs)):
        x, y = xs[row] - start_x, ys[row] - start_y
        share = min(one, max(zero, (x * along_x + y * along_y) * scale))
        x, y = x - share * along_x, y - share * along_y
        offs[row] = off = np.int32((x * x + y * y) * np.float32(_OFF_PER_PIXEL))
        most = max(most, off)
    return int(most)
