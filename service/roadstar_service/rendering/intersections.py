"""The intersections of a leg's steps, written straight from their arrays to JSON text."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import orjson

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.guidance.analysis import NO_ROAD
from roadstar.guidance.intersection_table import INDICATIONS, Intersections, IntersectionTable, TableArrays
from roadstar_service.rendering.writers import (
    END_OF_LIST,
    END_OF_OBJECT,
    START_OF_LIST,
    literal,
    write_closing,
    write_degrees,
    write_integer,
    write_literal,
)

_MAX_BYTES_PER_ROW, _MAX_BYTES_PER_ROAD, _MAX_BYTES_PER_LANE = 120, 10, 140
_LOCATION, _BEARINGS, _ENTRY, _IN, _OUT = map(
    literal, ('{"location":[', '"bearings":[', '"entry":[', '"in":', '"out":')
)
_LANES, _INDICATIONS, _VALID = map(literal, ('"lanes":[', '{"indications":[', '"valid":'))
_TRUE, _FALSE = literal("true,"), literal("false,")
_ARROWS = tuple(literal(f'"{indication}",') for indication in INDICATIONS)


def intersections_json(intersections: Intersections) -> orjson.Fragment:
    return orjson.Fragment(_step_texts(intersections.table)[intersections.step])


def max_bytes_of(table: TableArrays) -> int:
    _, rows, roads, lanes = table
    return len(rows) * _MAX_BYTES_PER_ROW + len(roads) * _MAX_BYTES_PER_ROAD + len(lanes) * _MAX_BYTES_PER_LANE


@lru_cache(4)  # The steps of a leg are written one after another, by one of a few threads.
def _step_texts(table: IntersectionTable) -> list[bytes]:
    text, first_byte = np.empty(max_bytes_of(table.arrays), np.uint8), np.empty_like(table.arrays.first_row)
    _write_steps(table.arrays, first_byte, text)
    bounds = first_byte.tolist()
    written = text[: bounds[-1]].tobytes()
    return [written[start : stop - 1] for start, stop in pairwise(bounds)]


@kernel
def _write_steps(table: TableArrays, first_byte: Array, text: Array) -> None:
    size = first_byte[0] = 0
    for step in range(len(first_byte) - 1):
        size = first_byte[step + 1] = write_intersections(text, size, table, step)


@subroutine
def write_intersections(text: Array, size: int, table: TableArrays, step: int) -> int:
    first_row, rows, roads, lanes = table
    text[size] = START_OF_LIST
    size += 1
    for row in rows[first_row[step] : first_row[step + 1]]:
        size = _intersection(text, size, row, roads[row.first_road : row.stop_road])
        if row.first_lane < row.stop_lane:
            size = _lanes(text, size, lanes[row.first_lane : row.stop_lane])
        size = write_closing(text, size, END_OF_OBJECT)
    return write_closing(text, size, END_OF_LIST)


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
    return size


@inline
def _lanes(text: Array, size: int, lanes: Array) -> int:
    size = write_literal(text, size, _LANES)
    for lane in lanes:
        size = write_literal(text, size, _INDICATIONS)
        for bit, arrow in enumerate(_ARROWS):
            if lane.shown >> bit & 1:
                size = write_literal(text, size, arrow)
        size = write_closing(text, size, END_OF_LIST)
        size = write_literal(text, size, _VALID)
        size = write_literal(text, size, _TRUE if lane.is_valid else _FALSE)
        size = write_closing(text, size, END_OF_OBJECT)
    return write_closing(text, size, END_OF_LIST)
