"""The intersections of a leg's steps, written straight from their arrays to JSON text.

Each writer here appends to `text` at `size`, and gives the new size. Every value ends in a comma, which a closing
bracket then takes the place of.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import orjson

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.units import DEGREE
from roadstar.guidance.intersection_table import NO_ROAD, Intersections, IntersectionTable

_MAX_BYTES_PER_ROW, _MAX_BYTES_PER_ROAD = 100, 10
_DECIMALS = 7
_LOCATION, _BEARINGS, _ENTRY, _IN, _OUT, _TRUE, _FALSE = (
    np.frombuffer(text, np.uint8)
    for text in (b'{"location":[', b'"bearings":[', b'"entry":[', b'"in":', b'"out":', b"true,", b"false,")
)
_COMMA, _POINT, _MINUS, _ZERO, _END_OF_LIST, _END_OF_OBJECT = b",.-0]}"


def intersections_json(intersections: Intersections) -> orjson.Fragment:
    return orjson.Fragment(_step_texts(intersections.table)[intersections.step])


@lru_cache(4)  # The steps of a leg are written one after another, by one of a few threads.
def _step_texts(table: IntersectionTable) -> list[bytes]:
    text = np.empty(len(table.rows) * _MAX_BYTES_PER_ROW + len(table.roads) * _MAX_BYTES_PER_ROAD, np.uint8)
    first_byte = np.empty_like(table.first_row)
    _write_steps(table.first_row, table.rows, table.roads, first_byte, text)
    bounds = first_byte.tolist()
    written = text[: bounds[-1]].tobytes()
    return [b"[%b]" % written[start : stop - 1] for start, stop in pairwise(bounds)]


@kernel
def _write_steps(first_row: Array, rows: Array, roads: Array, first_byte: Array, text: Array) -> None:
    size = first_byte[0] = 0
    for step in range(len(first_row) - 1):
        for row in rows[first_row[step] : first_row[step + 1]]:
            size = _intersection(text, size, row, roads[row.first_road : row.stop_road])
        first_byte[step + 1] = size


@inline
def _intersection(text: Array, size: int, row: Record, roads: Array) -> int:
    size = _literal(text, size, _LOCATION)
    size = _degrees(text, size, row.lon)
    size = _degrees(text, size, row.lat)
    size = _close(text, size, _END_OF_LIST)

    size = _literal(text, size, _BEARINGS)
    for road in roads:
        size = _number(text, size, int64(road.bearing), 1, _COMMA)
    size = _close(text, size, _END_OF_LIST)

    size = _literal(text, size, _ENTRY)
    for road in roads:
        size = _literal(text, size, _TRUE if road.may_enter else _FALSE)
    size = _close(text, size, _END_OF_LIST)

    for key, number in ((_IN, row.road_in), (_OUT, row.road_out)):
        if number != NO_ROAD:
            size = _literal(text, size, key)
            size = _number(text, size, int64(number), 1, _COMMA)
    return _close(text, size, _END_OF_OBJECT)


@inline
def _literal(text: Array, size: int, characters: Array) -> int:
    for position in range(len(characters)):
        text[size + position] = characters[position]
    return size + len(characters)


@inline
def _close(text: Array, size: int, bracket: int) -> int:
    text[size - 1] = bracket
    text[size] = _COMMA
    return size + 1


@inline
def _degrees(text: Array, size: int, units: int) -> int:
    if units < 0:
        text[size] = _MINUS
        size += 1
    magnitude = int64(abs(units))
    size = _number(text, size, magnitude // DEGREE, 1, _POINT)
    return _number(text, size, magnitude % DEGREE, _DECIMALS, _COMMA)


@inline
def _number(text: Array, size: int, value: int, min_digits: int, ending: int) -> int:
    """Below 10,000, or else with no more than `min_digits`."""
    digits = max(min_digits, 1 + int(value >= 10) + int(value >= 100) + int(value >= 1000))
    for position in range(size + digits - 1, size - 1, -1):
        text[position] = _ZERO + value % 10
        value //= 10
    text[size + digits] = ending
    return size + digits + 1
