"""An update in CSV: columns by their names, or with no header OSRM's `from_node,to_node,speed`."""

import csv
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from roadstar.api.avoidance import OsmId
from roadstar.api.parsing import Items
from roadstar.api.traffic import Direction, Kmh, Lifetime, SpeedColumns
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.traffic.reports import MAX_KMH
from roadstar.updates.csv_header import WITHOUT_HEADER, Layout, layout_of

_DELIMITER = re.compile("[,;\t]")
_STARTS_WITH_A_NUMBER = re.compile(r'[\s"]*-?\d')
_SKIPPED = ("#", "sep=")  # A comment, and a hint to Excel.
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


class _Block(NamedTuple):
    """Some lines that hold data, and their numbers in the document."""

    lines: list[str]
    numbers: list[int]

    def place_of(self, row: int) -> str:
        return f"line {self.numbers[row]}"

    def fault(self, row: int, expected: str) -> InvalidRequestError:
        return InvalidRequestError(f"{self.place_of(row)}: expected {expected}, in {quoted(self.lines[row])}")


class _Table(NamedTuple):
    delimiter: str
    layout: Layout
    header_width: int  # 0 with no header

    @property
    def may_shift(self) -> bool:
        """Whether a delimiter in a skipped column would move one that is read."""
        return max(self.layout.columns.values()) >= len(self.layout.columns)


def read_csv(text: TextIO, block_characters: int, now: float) -> Iterator[Array]:
    table = None
    for block in _blocks(text, block_characters):
        if table is None:
            table = _table_of(block)
            if table.header_width:
                del block.lines[0], block.numbers[0]
        columns = _plain_columns(table, block) or _columns(table, block)
        yield columns.reports(now, block.place_of)
    if table is None:
        raise InvalidRequestError("The traffic update has only comments and blank lines, and not even a header.")


def _blocks(text: TextIO, size: int) -> Iterator[_Block]:
    first_number = 1
    while characters := text.read(size) + text.readline(size):
        checkpoint()
        lines = characters.split("\n")
        if len(lines[-1]) >= size:
            raise InvalidRequestError(f"line {first_number + len(lines) - 1}: it has over {size:,} characters")
        rows = [row for row, line in enumerate(lines) if line.strip(',;\t "') and not line.startswith(_SKIPPED)]
        if rows:
            yield _Block([lines[row] for row in rows], [first_number + row for row in rows])
        first_number += len(lines) - 1


def _table_of(block: _Block) -> _Table:
    first = block.lines[0]
    mark = _DELIMITER.search(first)
    delimiter = mark[0] if mark else ","
    if _STARTS_WITH_A_NUMBER.match(first):
        return _Table(delimiter, WITHOUT_HEADER, header_width=0)
    (header,) = _split(_Block(block.lines[:1], block.numbers), delimiter)
    layout = layout_of(header)
    if layout is None:
        raise block.fault(0, "from_node,to_node,speed, or a header that names those columns or way,speed")
    return _Table(delimiter, layout, len(header))


def _split(block: _Block, delimiter: str) -> list[list[str]]:
    """A stray quote would join lines into one cell, and so lose their speeds."""
    reader = csv.reader(block.lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        for row in reader:
            if reader.line_num > len(rows) + 1:
                raise csv.Error
            rows.append(row)
    except csv.Error:
        raise block.fault(len(rows), "each quote to be closed on its line") from None
    return rows


def _rows(table: _Table, block: _Block) -> list[list[str]]:
    columns = table.layout.columns
    if not table.header_width:  # Past its third column, OSRM's format has free text.
        rows = [line.replace('"', "").split(table.delimiter, len(columns)) for line in block.lines]
    else:
        rows = _split(block, table.delimiter)
    least_width = 1 + max(column for field, column in columns.items() if field not in ("direction", "ttl_s"))
    for number, row in enumerate(rows):
        if len(row) < least_width:
            raise block.fault(number, f"{least_width} columns" if table.header_width else "from_node,to_node,speed")
        if table.may_shift and any(row[table.header_width :]):
            raise block.fault(number, f"{table.header_width} columns, as in the header")
    return rows


def _plain_columns(table: _Table, block: _Block) -> SpeedColumns | None:
    """Where all that is read is bare numbers, NumPy is several times as quick. None leaves the block to `_columns`."""
    columns, text = table.layout.columns, "".join(block.lines)
    is_plain = text and text.isascii() and '"' not in text
    if not is_plain or table.may_shift or table.layout.kmh_per_unit != 1 or columns.keys() - _PLAIN_TYPES:
        return None
    row_type = [(field, _PLAIN_TYPES[field]) for field in columns]
    try:
        rows = np.loadtxt(block.lines, row_type, None, table.delimiter, usecols=[*columns.values()], ndmin=1)
    except ValueError:
        return None
    is_in_range = (rows["kmh"] >= 0) & (rows["kmh"] <= MAX_KMH)
    fields: dict[str, Any] = {field: rows[field] for field in columns}
    return SpeedColumns(**fields) if is_in_range.all() else None


def _columns(table: _Table, block: _Block) -> SpeedColumns:
    rows = _rows(table, block)
    columns: dict[str, Any] = {}
    for field, column in table.layout.columns.items():
        cells = [(row[column].strip() or None) if column < len(row) else None for row in rows]
        if field == "way" and "from_node" in columns:  # Beside a pair of nodes, OSMnx may list several ways.
            nodes = columns["from_node"]
            cells = [_ANY_WAY if cell and node is not None else cell for cell, node in zip(cells, nodes, strict=True)]
        if field == "direction":
            cells = [cell and cell.lower() for cell in cells]
        elif table.delimiter != "," or table.header_width:
            cells = [cell and cell.replace(",", ".") for cell in cells]
        try:
            columns[field] = _FIELDS[field].validator.validate_python(cells)
        except ValidationError as error:
            raise block.fault(int(error.errors()[0]["loc"][0]), f"{_FIELDS[field].expected} for {field}") from None
    if table.layout.kmh_per_unit != 1:
        columns["kmh"] = [min(MAX_KMH, speed * table.layout.kmh_per_unit) for speed in columns["kmh"]]
    return SpeedColumns(**columns)
