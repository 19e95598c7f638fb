"""The intersections of a leg's steps, written straight from their arrays to JSON text."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import orjson

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.guidance.intersection_table import NO_ROAD, Intersections, IntersectionTable
from roadstar_service.rendering.writers import (
    END_OF_LIST,
    END_OF_OBJECT,
    START_OF_LIST,
    write_closing,
    write_degrees,
    write_integer,
    write_literal,
)

_MAX_BYTES_PER_ROW, _MAX_BYTES_PER_ROAD = 110, 10
_LOCATION, _BEARINGS, _ENTRY, _IN, _OUT, _TRUE, _FALSE = (
    np.frombuffer(text, np.uint8)
    for text in (b'{"location":[', b'"bearings":[', b'"entry":[', b'"in":', b'"out":', b"true,", b"false,")
)


def intersections_json(intersections: Intersections) -> orjson.Fragment:
    return orjson.Fragment(_step_texts(intersections.table)[intersections.step])


@lru_cache(4)  # The steps of a leg are written one after another, by one of a few threads.
def _step_texts(table: IntersectionTable) -> list[bytes]:
    text = np.empty(len(table.rows) * _MAX_BYTES_PER_ROW + len(table.roads) * _MAX_BYTES_PER_ROAD, np.uint8)
    first_byte = np.empty_like(table.first_row)
    _write_steps(table.first_row, table.rows, table.roads, first_byte, text)
    bounds = first_byte.tolist()
    written = text[: bounds[-1]].tobytes()
    return [written[start : stop - 1] for start, stop in pairwise(bounds)]


@kernel
def _write_steps(first_row: Array, rows: Array, roads: Array, first_byte: Array, text: Array) -> None:
    size = first_byte[0] = 0
    for step in range(len(first_row) - 1):
        text[size] = START_OF_LIST
        size += 1 + (first_row[step] == first_row[step + 1])  # The bracket takes the place of a last comma.
        for row in rows[first_row[step] : first_row[step + 1]]:
            size = _intersection(text, size, row, roads[row.first_road : row.stop_road])
        size = write_closing(text, size, END_OF_LIST)
        first_byte[step + 1] = size


@inline
def _intersection(text: Array, size: int, row: Record, roads: Array) -> int:
    size = write_literal(text, size, _LOCATION)
    size = write_degrees(text, size, row.lon)
    size = write_degrees(text, size, row.lat)
    size = write_closing(text, size, END_OF_LIST)

    size = write_literal(text, size, _BEARINGS)
    for road in roads:
        size = write_integer(text, size, int64(road.bearing))
    size = write_closing(text, size, END_OF_LIST)

    size = write_literal(text, size, _ENTRY)
    for road in roads:
        size = write_literal(text, size, _TRUE if road.may_enter else _FALSE)
    size = write_closing(text, size, END_OF_LIST)

    for key, number in ((_IN, row.road_in), (_OUT, row.road_out)):
        if number != NO_ROAD:
            size = write_literal(text, size, key)
            size = write_integer(text, size, int64(number))
    return write_closing(text, size, END_OF_OBJECT)
