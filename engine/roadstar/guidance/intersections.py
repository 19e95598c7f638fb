"""The junctions along each step, written straight to JSON text.

A route across a city passes some two hundred. As Python objects they would take longer than all the
rest of a reply, and a server only hands them on. So they become objects when someone looks at them.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import orjson

from roadstar.arrays import Array, Record
from roadstar.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.units import DEGREE

_MOST_BYTES_PER_JUNCTION, _MOST_BYTES_PER_ROAD = 100, 10
_LOCATION, _BEARINGS, _ENTRY, _IN, _OUT, _TRUE, _FALSE = (
    np.frombuffer(text, np.uint8)
    for text in (b'{"location":[', b'"bearings":[', b'"entry":[', b'"in":', b'"out":', b"true,", b"false,")
)
_COMMA, _POINT, _MINUS, _ZERO, _END_OF_LIST, _END_OF_OBJECT = b",.-0]}"


class Intersections(Sequence[dict[str, Any]]):
    """Each has a `location`, the `bearings` of its roads, whether each allows `entry`, and which are `in` and `out`."""

    def __init__(self, json: bytes) -> None:
        self.json = json

    @cached_property
    def _items(self) -> list[dict[str, Any]]:
        return list(orjson.loads(self.json))

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)

    def __repr__(self) -> str:
        return repr(self._items)


def intersections_of(
    manoeuvres: Array, shape: Array, passages: Array, bearings: Array, is_open: Array
) -> list[Intersections]:
    most_bytes = (len(passages) + 2) * _MOST_BYTES_PER_JUNCTION + (len(bearings) + 2) * _MOST_BYTES_PER_ROAD
    text, starts = np.empty(most_bytes, np.uint8), np.empty(len(manoeuvres) + 1, np.int64)
    lone_road = np.empty(1, np.int32), np.ones(1, np.bool_)  # Each end of the leg has one.
    _write_all(manoeuvres, shape, passages, bearings, is_open, *lone_road, starts, text)
    bounds = starts.tolist()
    written = text[: bounds[-1]].tobytes()
    return [Intersections(b"[%b]" % written[bounds[step] : bounds[step + 1] - 1]) for step in range(len(manoeuvres))]


@kernel
def _write_all(
    manoeuvres: Array,
    shape: Array,
    passages: Array,
    bearings: Array,
    is_open: Array,
    one_bearing: Array,
    one_entry: Array,
    starts: Array,
    text: Array,
) -> None:
    starts[0], one_bearing[0] = 0, manoeuvres[0].bearing_after
    size = _write(text, 0, shape[0], one_bearing, one_entry, -1, 0)
    for step in range(1, len(manoeuvres)):
        for passage in passages[manoeuvres[step - 1].passage : manoeuvres[step].passage]:
            roads, place = slice(passage.first_road, passage.stop_road), shape[passage.row]
            road_in, road_out = int64(passage.road_in), int64(passage.road_out)
            size = _write(text, size, place, bearings[roads], is_open[roads], road_in, road_out)
        starts[step] = size
    one_bearing[0] = (manoeuvres[-1].bearing_before + 180) % 360
    starts[-1] = _write(text, size, shape[-1], one_bearing, one_entry, 0, -1)


@subroutine
def _write(text: Array, size: int, place: Record, bearings: Array, is_open: Array, road_in: int, road_out: int) -> int:
    """One junction. Like every value here it ends in a comma, which a closing bracket then takes the place of."""
    size = _degrees(text, _degrees(text, _words(text, size, _LOCATION), place.lon), place.lat)
    size = _words(text, _close(text, size, _END_OF_LIST), _BEARINGS)
    for bearing in bearings:
        size = _number(text, size, int64(bearing), 1, _COMMA)
    size = _words(text, _close(text, size, _END_OF_LIST), _ENTRY)
    for may_enter in is_open:
        size = _words(text, size, _TRUE if may_enter else _FALSE)
    size = _close(text, size, _END_OF_LIST)
    for key, road in ((_IN, road_in), (_OUT, road_out)):
        if road >= 0:
            size = _number(text, _words(text, size, key), road, 1, _COMMA)
    return _close(text, size, _END_OF_OBJECT)


@inline
def _words(text: Array, size: int, words: Array) -> int:
    for place in range(len(words)):
        text[size + place] = words[place]
    return size + len(words)


@inline
def _close(text: Array, size: int, bracket: int) -> int:
    text[size - 1], text[size] = bracket, _COMMA
    return size + 1


@inline
def _degrees(text: Array, size: int, units: int) -> int:
    text[size] = _MINUS
    size = _number(text, size + (units < 0), int64(abs(units)) // DEGREE, 1, _POINT)
    return _number(text, size, int64(abs(units)) % DEGREE, 7, _COMMA)


@inline
def _number(text: Array, size: int, value: int, least_digits: int, ending: int) -> int:
    """Below 10,000, or else with no more than the least digits."""
    digits = max(least_digits, 1 + int(value >= 10) + int(value >= 100) + int(value >= 1000))
    for place in range(size + digits - 1, size - 1, -1):
        text[place], value = _ZERO + value % 10, value // 10
    text[size + digits] = ending
    return size + digits + 1
