"""An update in CSV: columns by their names, or with no header OSRM's `from_node,to_node,speed`."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple, TextIO

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from roadstar.api.avoidance import OsmId
from roadstar.api.parsing import Items
from roadstar.api.traffic import Direction, Kmh, Lifetime, SpeedColumns
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.traffic.reports import MAX_KMH
from roadstar.updates.csv_header import OSRM_COLUMNS, Layout, layout_of
from roadstar.updates.csv_lines import Block, blocks_of

_DELIMITER = re.compile("[,;\t]")
_STARTS_WITH_A_NUMBER = re.compile(r'[\s"]*-?\d')
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error
_HINT_TO_EXCEL = "sep="
_THOUSANDS = re.compile(r"\d+,\d{3}")
_ANY_WAY = "0"


class _Field(NamedTuple):
    validator: TypeAdapter[list[Any]]
    expected: str


def _field(kind: Any, expected: str) -> _Field:
    return _Field(TypeAdapter(Items[kind], config=ConfigDict(allow_inf_nan=False, defer_build=True)), expected)


_ID = _field(OsmId | None, "a whole id")
_PLAIN_TYPES = {"from_node": np.int64, "to_node": np.int64, "way": np.int64, "kmh": np.float64}
_FIELDS = {
    "from_node": _ID,
    "to_node": _ID,
    "way": _ID,
    "kmh": _field(Kmh, f"a speed of 0 to {MAX_KMH} km/h"),
    "direction": _field(Direction | None, "forward, backward or both"),
    "ttl_s": _field(Lifetime | None, "some seconds"),
}


class _Table(NamedTuple):
    delimiter: str
    layout: Layout
    header_width: int  # 0 with no header

    @property
    def has_free_tail(self) -> bool:
        """Past its third column, OSRM's format has any text. In another, a further cell means that some have moved."""
        return self.layout.columns == OSRM_COLUMNS

    def is_comment(self, line: str) -> bool:
        may_be_a_row = 0 not in self.layout.columns.values() and line.count(self.delimiter) >= self.header_width - 1
        return bool(_COMMENT.match(line)) and not may_be_a_row


def read_csv(text: TextIO, block_characters: int, now: float) -> Iterator[Array]:
    blocks = blocks_of(text, block_characters)
    table, first_rows = _read_header(next(blocks))
    for block in chain([first_rows], blocks):
        if "#" in "".join(block.lines):
            block = block.only([row for row, line in enumerate(block.lines) if not table.is_comment(line)])
        columns = _plain_columns(table, block) or _columns(table, block)
        yield columns.reports(now, block.place_of)


def _read_header(block: Block) -> tuple[_Table, Block]:
    """It may be written as a comment, as NumPy does. Gives the lines after it too."""
    for row, line in enumerate(block.lines):
        mark = _DELIMITER.search(line)
        delimiter = mark[0] if mark else ","
        if _STARTS_WITH_A_NUMBER.match(line):
            return _Table(delimiter, Layout(OSRM_COLUMNS), header_width=0), block.only(range(row, len(block.lines)))
        (header,) = block.only([row]).cells(delimiter)
        if layout := layout_of(header, is_comment=line.startswith("#")):
            return _Table(delimiter, layout, len(header)), block.only(range(row + 1, len(block.lines)))
        if not line.startswith(("#", _HINT_TO_EXCEL)):
            raise block.fault(row, "from_node,to_node,speed, or a header that names those columns or way,speed")
    raise InvalidRequestError("The traffic update starts with only comments and blank lines, and has no header.")


def _rows(table: _Table, block: Block) -> list[list[str]]:
    columns = table.layout.columns
    if table.header_width:
        rows = block.cells(table.delimiter)
    else:
        rows = [line.replace('"', "").split(table.delimiter, len(columns)) for line in block.lines]
    least_width = 1 + max(column for field, column in columns.items() if field not in ("direction", "ttl_s"))
    has_free_tail = table.has_free_tail
    for number, row in enumerate(rows):
        if len(row) < least_width:
            raise block.fault(number, f"{least_width} columns" if table.header_width else "from_node,to_node,speed")
        if not has_free_tail and any(row[table.header_width :]):
            raise block.fault(number, f"{table.header_width} columns, as in the header")
    return rows


def _plain_columns(table: _Table, block: Block) -> SpeedColumns | None:
    """A short cut, for bare numbers: it gives what `_columns` would, several times as quickly, or else None."""
    columns, text = table.layout.columns, "".join(block.lines)
    is_plain = text and text.isascii() and '"' not in text
    if not is_plain or table.layout.kmh_per_unit != 1 or columns.keys() - _PLAIN_TYPES:
        return None
    if not table.has_free_tail and any(line.count(table.delimiter) >= table.header_width for line in block.lines):
        return None
    row_type = [(field, _PLAIN_TYPES[field]) for field in columns]
    try:
        rows = np.loadtxt(block.lines, row_type, None, table.delimiter, usecols=[*columns.values()], ndmin=1)
    except ValueError:
        return None
    is_in_range = (rows["kmh"] >= 0) & (rows["kmh"] <= MAX_KMH)
    fields: dict[str, Any] = {field: rows[field] for field in columns}
    return SpeedColumns(**fields) if is_in_range.all() else None


def _columns(table: _Table, block: Block) -> SpeedColumns:
    rows = _rows(table, block)
    columns: dict[str, Any] = {}
    for field, column in table.layout.columns.items():
        cells = [_tidied(field, row[column]) if column < len(row) else None for row in rows]
        if field == "way" and "from_node" in columns:  # Beside a pair of nodes, OSMnx may list several ways.
            nodes = columns["from_node"]
            cells = [_ANY_WAY if cell and node is not None else cell for cell, node in zip(cells, nodes, strict=True)]
        try:
            columns[field] = _FIELDS[field].validator.validate_python(cells)
        except ValidationError as error:
            raise block.fault(int(error.errors()[0]["loc"][0]), f"{_FIELDS[field].expected} for {field}") from None
    if table.layout.kmh_per_unit != 1:
        columns["kmh"] = [min(MAX_KMH, speed * table.layout.kmh_per_unit) for speed in columns["kmh"]]
    return SpeedColumns(**columns)


def _tidied(field: str, cell: str) -> str | None:
    """A comma is a decimal one, unless it may be for thousands, which no speed has. That is left, and refused."""
    if field == "kmh":
        cell, _, _ = cell.partition("#")
    cell = cell.strip().lower()
    if "," in cell and (field == "kmh" or not _THOUSANDS.fullmatch(cell)):
        cell = cell.replace(",", ".")
    return cell or None
