"""Reading a CSV of typical speeds."""

import io
import json
import logging
import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TextIO, TypeVar, get_args

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.graph.network import BACKWARD, FORWARD
from roadstar.graph.roads import ROAD_CLASSES
from roadstar.traffic.reports import DIRECTIONS, MAX_KMH, SEGMENT
from roadstar.updates.csv_header import kmh_per_unit, named_columns, plain_names
from roadstar.updates.csv_lines import Block, blocks_of
from roadstar.updates.reading import BLOCK_CHARACTERS
from roadstar_preprocessing.profiles.schema import TravelMode
from roadstar_preprocessing.speeds.week import hours_named

log = logging.getLogger("roadstar")

Meaning = TypeVar("Meaning")

TRAVEL_MODES = get_args(TravelMode)
# A class's slip roads follow all classes, and `all` comes last.
CLASS_NAMES = (*ROAD_CLASSES, *(f"{name}_link" for name in ROAD_CLASSES), "all")
ON_A_CLASS = -1  # in place of directions
MAX_FACTOR = 10

# Apart from its mode, it is named as in a traffic report. A way has one for each direction.
ROAD = record_type(id=np.int64, to_node=np.int64, directions=np.int8, mode=np.int8)
ROW = record_type(road=np.int32, hours=np.int32, value=np.float32)  # A negative value is a factor.

_OWN_NAMES = {
    "road_class": "(road)?class|highway",
    "day": "day|weekday|dayofweek|dow",
    "hour": "hour(ofday)?|hr",
    "hour_of_week": "hourofweek|weekhour",
    "factor": "(speed)?factor",
    "direction": "dir(ection)?",
    "mode": "(travel)?mode|profile",
}
_ROAD_FIELDS = ("way", "direction", "from_node", "to_node", "road_class", "mode")
_HOUR_FIELDS = ("day", "hour", "hour_of_week")
_VALUE_FIELDS = ("kmh", "factor")
_REMEMBERED_CELLS = 1 << 18  # Rows repeat their roads, hours and values.
_MAX_LISTED_COLUMNS = 20
_OTHER_TIMES = re.compile("time|date|minute|period|slot|bucket|interval|day|hour")
_WHOLE = re.compile(r"(-?\d{1,18})(?:[.,]0*)?")


class SpeedTable(NamedTuple):
    rows: Array  # ROW
    roads: Array  # ROAD: what a row's number for one stands for
    hours: list[frozenset[int]]  # likewise


class _Header(NamedTuple):
    delimiter: str
    width: int
    columns: Mapping[str, int]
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
    reader = _RowReader(_read_header(first))
    blocks = chain([first.only(range(1, len(first.lines)))], blocks)  # type: ignore[assignment]
    rows = np.concatenate([np.fromiter(reader.rows(block), ROW) for block in blocks], dtype=ROW)
    if not len(rows):
        raise InvalidRequestError("it has a header, but no speeds.")
    return SpeedTable(rows, np.fromiter(reader.roads, ROAD), list(reader.hours))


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
    unread = [column for column, name in enumerate(header) if name.strip() and column not in columns.values()]
    if columns.keys().isdisjoint(["hour", "hour_of_week"]):
        for column in unread:
            if _OTHER_TIMES.search(names[column]):
                raise InvalidRequestError(
                    f"name its times day and hour, or hour_of_week, not {quoted(header[column])}."
                )
    if unread:
        listed = ", ".join(quoted(header[column]) for column in unread[:_MAX_LISTED_COLUMNS])
        log.warning("Warning: these columns of the typical speeds are not read: %s.", listed)
    unit = kmh_per_unit(names[columns["kmh"]]) if "kmh" in columns else 1
    return _Header(delimiter, len(header), columns, unit)


class _RowReader:
    """It numbers roads and sets of hours as it meets them."""

    def __init__(self, header: _Header) -> None:
        self._header = header
        self.roads: dict[tuple[int, ...], int] = {}
        self.hours: dict[frozenset[int], int] = {}
        self._roads_in = self._reading(_ROAD_FIELDS, self._number_roads)
        self._hours_in = self._reading(_HOUR_FIELDS, self._number_hours)
        self._value_in = self._reading(_VALUE_FIELDS, partial(_value, header.kmh_per_unit))

    def rows(self, block: Block) -> Iterator[tuple[int, int, float]]:
        width = self._header.width
        padding = [""] * (width + 1)
        for row, cells in enumerate(block.cells(self._header.delimiter)):
            if any(cells[width:]):
                raise block.fault(row, f"{width} columns, as in the header")
            cells += padding
            try:
                if value := self._value_in(cells):
                    hours = self._hours_in(cells)
                    for road in self._roads_in(cells):
                        yield road, hours, value
            except ValueError as error:
                raise block.fault(row, str(error)) from None

    def _reading(self, fields: tuple[str, ...], read: Callable[..., Meaning]) -> Callable[[list[str]], Meaning]:
        """A field without a column reads the empty cell after the last."""
        pick = itemgetter(*(self._header.columns.get(field, self._header.width) for field in fields))
        remembered = lru_cache(_REMEMBERED_CELLS)(lambda cells: read(*(cell.strip().lower() for cell in cells)))
        return lambda cells: remembered(pick(cells))

    def _number_roads(self, *cells: str) -> list[int]:
        *names, mode = cells
        return [self.roads.setdefault((*road, _mode(mode)), len(self.roads)) for road in _roads(*names)]

    def _number_hours(self, *cells: str) -> int:
        return self.hours.setdefault(hours_named(*cells), len(self.hours))


def _roads(way: str, direction: str, from_node: str, to_node: str, road_class: str) -> list[tuple[int, int, int]]:
    """The narrowest that the row names."""
    if from_node or to_node:
        return [(_id(from_node), _id(to_node), SEGMENT)]
    if way:
        if direction and direction not in DIRECTIONS:
            raise ValueError("forward, backward or both for direction")
        return [(_id(way), 0, each) for each in (FORWARD, BACKWARD) if each & DIRECTIONS[direction or "both"]]
    if road_class not in CLASS_NAMES:
        raise ValueError("a way, two nodes, or a road_class such as all, primary or primary_link")
    if direction not in ("", "both"):
        raise ValueError("no direction, since a road_class has none")
    return [(CLASS_NAMES.index(road_class), 0, ON_A_CLASS)]


def _id(cell: str) -> int:
    if found := _WHOLE.fullmatch(cell):
        return int(found[1])
    raise ValueError("a whole id")


def _mode(cell: str) -> int:
    if cell and cell not in TRAVEL_MODES:
        raise ValueError(f"{', '.join(TRAVEL_MODES)} or nothing for mode")
    return TRAVEL_MODES.index(cell or "driving")


def _value(unit: float, kmh: str, factor: str) -> float | None:
    if not (kmh or factor):
        return None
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
