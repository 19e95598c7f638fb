"""Reading a CSV of typical speeds."""

import io
import json
import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO, get_args

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.graph.roads import ROAD_CLASSES
from roadstar.traffic.reports import DIRECTIONS, MAX_KMH, SEGMENT
from roadstar.updates.csv_header import kmh_per_unit, named_columns, plain_names
from roadstar.updates.csv_lines import Block, blocks_of
from roadstar.updates.reading import BLOCK_CHARACTERS
from roadstar_preprocessing.profiles.schema import TravelMode
from roadstar_preprocessing.speeds.week import hours_named

MODES = get_args(TravelMode)
# A class's slip roads follow all classes, and `all` comes last.
CLASS_NAMES = (*ROAD_CLASSES, *(f"{name}_link" for name in ROAD_CLASSES), "all")
ON_A_CLASS = -1  # in place of directions
MAX_FACTOR = 10

# The first three say which roads, as in a traffic report. A negative value is a factor.
ROW = record_type(id=np.int64, to_node=np.int64, directions=np.int8, mode=np.int8, hours=np.int32, value=np.float32)

_OWN_NAMES = {
    "road_class": "(road)?class|highway",
    "day": "day|weekday|dayofweek",
    "hour": "hour(ofday)?",
    "hour_of_week": "hourofweek|weekhour",
    "factor": "(speed)?factor",
    "mode": "(travel)?mode",
}
_FIELDS = ("way", "direction", "from_node", "to_node", "kmh", *_OWN_NAMES)
_OTHER_TIMES = re.compile("time|date|minute|period|slot|bucket|interval|day|hour")
_WHOLE = re.compile(r"(-?\d{1,18})(?:[.,]0*)?")


class SpeedTable(NamedTuple):
    rows: Array  # ROW
    hours: list[frozenset[int]]  # what a row's number for them stands for


class _Header(NamedTuple):
    delimiter: str
    width: int
    columns: list[int]  # of each of the fields; the width where there is none
    kmh_per_unit: float


def read_speed_table(path: Path) -> SpeedTable:
    try:
        with path.open("rb") as file:
            text = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")
            return parse_speed_table(text)
    except OSError as error:
        raise InvalidRequestError(f"The typical speeds {path} cannot be read: {error.strerror}.") from error
    except InvalidRequestError as error:
        raise InvalidRequestError(f"{path}: {error}") from None


def parse_speed_table(text: TextIO) -> SpeedTable:
    blocks = filter(lambda block: block.lines, map(_without_comments, blocks_of(text, BLOCK_CHARACTERS)))
    if (first := next(blocks, None)) is None:
        raise InvalidRequestError("it is empty.")
    header = _read_header(first)
    numbers: dict[frozenset[int], int] = {}

    @cache
    def number_hours(day: str, hour: str, hour_of_week: str) -> int:
        return numbers.setdefault(hours_named(day, hour, hour_of_week), len(numbers))

    blocks = chain([first.only(range(1, len(first.lines)))], blocks)  # type: ignore[assignment]
    rows = np.concatenate([np.fromiter(_rows(header, block, number_hours), ROW) for block in blocks], dtype=ROW)
    if not len(rows):
        raise InvalidRequestError("it has a header, but no speeds.")
    return SpeedTable(rows, list(numbers))


def _without_comments(block: Block) -> Block:
    """A spreadsheet quotes a comment that has a comma in it."""
    return block.only([row for row, line in enumerate(block.lines) if not line.startswith(("# ", '"# ', "sep="))])


def _read_header(block: Block) -> _Header:
    delimiter = max(",;\t", key=block.lines[0].count)
    (header,) = block.only([0]).cells(delimiter)
    names = plain_names(header)
    columns = named_columns(header, names, {field: [pattern] for field, pattern in _OWN_NAMES.items()})
    has_roads = "way" in columns or "road_class" in columns or {"from_node", "to_node"} <= columns.keys()
    if not has_roads or columns.keys().isdisjoint(["kmh", "factor"]):
        raise block.fault(0, "a header that names way, from_node and to_node, or road_class; and kmh or factor")
    if columns.keys().isdisjoint(["hour", "hour_of_week"]):
        for column, name in enumerate(names):
            if _OTHER_TIMES.search(name) and column not in columns.values():
                raise InvalidRequestError(
                    f"name its times day and hour, or hour_of_week, not {quoted(header[column])}."
                )
    unit = kmh_per_unit(names[columns["kmh"]]) if "kmh" in columns else 1
    return _Header(delimiter, len(header), [columns.get(field, len(header)) for field in _FIELDS], unit)


def _rows(header: _Header, block: Block, number_hours: Callable[[str, str, str], int]) -> Iterator[tuple[float, ...]]:
    padding = [""] * (header.width + 1)
    for row, cells in enumerate(block.cells(header.delimiter)):
        if any(cells[header.width :]):
            raise block.fault(row, f"{header.width} columns, as in the header")
        cells += padding
        named = (cells[column].strip().lower() for column in header.columns)
        way, direction, from_node, to_node, kmh, road_class, day, hour, hour_of_week, factor, mode = named
        if not (kmh or factor):
            continue
        try:
            roads = _roads(way, direction, (from_node, to_node), road_class)
            yield *roads, _mode(mode), number_hours(day, hour, hour_of_week), _value(kmh, factor, header.kmh_per_unit)
        except ValueError as error:
            raise block.fault(row, str(error)) from None


def _roads(way: str, direction: str, nodes: tuple[str, str], road_class: str) -> tuple[int, int, int]:
    """The narrowest that the row names."""
    if any(nodes):
        return _id(nodes[0]), _id(nodes[1]), SEGMENT
    if way:
        if direction and direction not in DIRECTIONS:
            raise ValueError("forward, backward or both for direction")
        return _id(way), 0, DIRECTIONS[direction or "both"]
    if road_class not in CLASS_NAMES:
        raise ValueError("a way, two nodes, or a road_class such as all, primary or primary_link")
    return CLASS_NAMES.index(road_class), 0, ON_A_CLASS


def _id(cell: str) -> int:
    if found := _WHOLE.fullmatch(cell):
        return int(found[1])
    raise ValueError("a whole id")


def _mode(cell: str) -> int:
    if cell and cell not in MODES:
        raise ValueError(f"{', '.join(MODES)} or nothing for mode")
    return MODES.index(cell or "driving")


def _value(kmh: str, factor: str, unit: float) -> float:
    if kmh and factor:
        raise ValueError("either kmh or factor")
    try:
        number = float((kmh or factor).replace(",", "."))
    except ValueError:
        number = math.nan
    if kmh and not 0 < number * unit <= MAX_KMH:
        raise ValueError(f"a speed above 0 and up to {MAX_KMH} km/h, or an empty cell where it is not known")
    if factor and not 0 < number <= MAX_FACTOR:
        raise ValueError(f"a factor above 0 and up to {MAX_FACTOR}")
    return number * unit if kmh else -number
