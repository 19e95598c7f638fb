"""The *shape* of a path is its line, point by point. These are the forms in which it leaves the engine."""

from itertools import pairwise
from typing import Any

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.units import DEGREE

SHAPE = record_type(
    lon=np.int32,
    lat=np.int32,
    point=np.int32,  # the road's own point; for the two ends, the one just outside the line
    position=np.int32,  # in the path, of the vertex that leads here
    duration=np.int32,  # from the start of the leg
    distance=np.int32,  # likewise
)

POLYLINE_UNITS = {"polyline": DEGREE // 10**5, "polyline6": DEGREE // 10**6}
MAX_POLYLINE_BYTES_PER_POINT = 12
_CHUNK_BITS = 5
_MORE_FOLLOWS = 1 << _CHUNK_BITS
_FIRST_CHARACTER = ord("?")


def coordinates_of(shape: Array) -> Array:
    degrees = np.empty((len(shape), 2))
    _to_degrees(shape, degrees)
    return degrees


def polyline_of(shape: Array, precision: str) -> str:
    text = np.empty(len(shape) * MAX_POLYLINE_BYTES_PER_POINT, np.uint8)
    size = _encode(shape, POLYLINE_UNITS[precision], text)
    return text[:size].tobytes().decode()


def geometry_of(shape: Array, form: str) -> dict[str, Any] | str | None:
    if form == "geojson":
        return {"type": "LineString", "coordinates": coordinates_of(shape).tolist()}
    return None if form == "none" else polyline_of(shape, form)


def geometries_of(shape: Array, cuts: list[int], form: str) -> list[dict[str, Any] | str | None]:
    """The parts of a shape from each of these rows to the next. One of no length has its point twice."""
    if form == "none":
        return [None] * (len(cuts) - 1)
    if form == "geojson":
        degrees = coordinates_of(shape)
        lines = (
            degrees[first : last + 1] if first < last else degrees[[first, last]] for first, last in pairwise(cuts)
        )
        return [{"type": "LineString", "coordinates": line.tolist()} for line in lines]
    text = np.empty((len(shape) + 2 * len(cuts)) * MAX_POLYLINE_BYTES_PER_POINT, np.uint8)
    first_byte = np.empty(len(cuts), np.int64)
    _encode_parts(shape, np.array(cuts), POLYLINE_UNITS[form], first_byte, text)
    bounds = first_byte.tolist()
    written = text[: bounds[-1]].tobytes().decode()
    return [written[start:stop] for start, stop in pairwise(bounds)]


def chained(shapes: list[Array]) -> Array:
    """Legs as one line, in which each stop appears once."""
    first, *later = shapes
    if not later and first.flags.behaved:  # The kernels take it writable and aligned; an unpickled one may not be.
        return first
    return np.concatenate([first, *(shape[1:] for shape in later)], dtype=SHAPE)


@kernel
def _to_degrees(shape: Array, degrees: Array) -> None:
    for row in range(len(shape)):
        degrees[row, 0] = shape[row].lon / DEGREE
        degrees[row, 1] = shape[row].lat / DEGREE


@kernel
def _encode(shape: Array, unit: int, text: Array) -> int:
    return _write_polyline(shape, unit, text)


@kernel
def _encode_parts(shape: Array, cuts: Array, unit: int, first_byte: Array, text: Array) -> None:
    size = first_byte[0] = 0
    for part in range(len(cuts) - 1):
        size += encode_part(shape[cuts[part] : cuts[part + 1] + 1], unit, text[size:])
        first_byte[part + 1] = size


@inline
def encode_part(part: Array, unit: int, text: Array) -> int:
    """A lone point is written twice."""
    size = _write_polyline(part, unit, text)
    if len(part) == 1:
        size = _append_step(text, size, 0)
        size = _append_step(text, size, 0)
    return size


@inline
def _write_polyline(shape: Array, unit: int, text: Array) -> int:
    """Google's encoded polyline: the steps in latitude and longitude, five bits to a character."""
    size = previous_lon = previous_lat = 0
    for row in shape:
        lon = int(np.rint(row.lon / unit))
        lat = int(np.rint(row.lat / unit))
        size = _append_step(text, size, lat - previous_lat)
        size = _append_step(text, size, lon - previous_lon)
        previous_lon, previous_lat = lon, lat
    return size


@inline
def _append_step(text: Array, size: int, step: int) -> int:
    bits = ~(step << 1) if step < 0 else step << 1  # The sign goes into the lowest bit.
    while bits >= _MORE_FOLLOWS:
        text[size] = _FIRST_CHARACTER + _MORE_FOLLOWS + (bits & (_MORE_FOLLOWS - 1))
        size += 1
        bits >>= _CHUNK_BITS
    text[size] = _FIRST_CHARACTER + bits
    return size + 1
