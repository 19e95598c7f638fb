"""CSV as spreadsheets save it. The header is the line that names both coordinates, and settles the delimiter."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, tee
from typing import NamedTuple

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns, Role
from roadstar_cli.batch.readers.points import Row

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_HEAD_LINES = 10_000  # Many may be blank.
_MAX_CELL_CHARACTERS = 2**31 - 1  # A column of no interest may hold a whole polygon.
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\w .\n])', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How exports stop a spreadsheet from dropping leading zeros.


class Table(NamedTuple):
    header_line: int
    header: list[str]
    records: Iterator[tuple[int, list[str], str]]  # the line of each, as many cells as the header has, and its fault

    def find(self, columns: Columns, role: Role, *, is_optional: bool = False) -> int | None:
        try:
            return columns.find_optional(role, self.header) if is_optional else columns.find(role, self.header)
        except BatchError as error:
            raise BatchError(f"line {self.header_line}: {error}") from error


def csv_rows(text: str, columns: Columns) -> Iterator[Row]:
    table = csv_table(io.StringIO(text), columns)
    places = table.find(columns, "id", is_optional=True), table.find(columns, "lon"), table.find(columns, "lat")
    for line, cells, fault in table.records:
        label, lon, lat = ("" if place is None else cells[place] for place in places)
        yield Row(line, plain_text(label), lon, lat, fault)


def csv_table(lines: Iterator[str], columns: Columns) -> Table:
    """It holds only a few of the lines at a time."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    head = list(islice(lines, _HEAD_LINES))
    start, delimiter = _find_header(head, columns)
    records = _records(chain(head[start:], lines), start, delimiter)
    header_line, header, _ = next(records)
    return Table(header_line, header, records)


def plain_text(cell: str) -> str:
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str]:
    declared = _DECLARED_DELIMITER.match(lines[0]) if lines else None
    filled = (start for start, line in enumerate(lines) if line.strip(f'{_DELIMITERS}" \n'))
    starts = list(islice(filled, _HEADER_WITHIN_LINES))
    if not starts:
        raise BatchError("it holds no points.")
    headers: list[tuple[int, str]] = []
    for start in starts:
        # A title such as "Depot latitude, longitude" can pass for a header, so look on until the numbers begin.
        if headers and re.search(r"\d", lines[start]):
            break
        for delimiter in declared[1] if declared else _DELIMITERS:
            names = next(_split(lines[start : start + _HEADER_WITHIN_LINES], delimiter))
            if columns.candidates("lon", names) and columns.candidates("lat", names):
                headers.append((start, delimiter))
    if not headers:
        first = starts[1] if declared and len(starts) > 1 else starts[0]
        raise BatchError(
            f"no header names the columns {columns.lon or 'lon'!r} and {columns.lat or 'lat'!r}; line {first + 1} is "
            f"{lines[first].strip()[:60]!r}. Add a header, or name its columns with --lon-column and --lat-column."
        )
    return headers[-1]


def _records(lines: Iterator[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str], str]]:
    """The header, and each record that is not blank, a comment or the header again."""
    lines, same_lines = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    header: list[str] = []
    lines_read = 0
    for record in reader:
        number, text = start + lines_read + 1, next(same_lines)
        if reader.line_num > lines_read + 1:
            _check_quotes([text, *islice(same_lines, reader.line_num - lines_read - 1)], delimiter, number)
        lines_read = reader.line_num
        cells = list(map(str.strip, record))
        if not any(cells) or cells == header or (header and cells[0].startswith("#") and not any(cells[1:])):
            continue
        header, fault = header or cells, ""
        if len(cells) < len(header):
            cells += [""] * (len(header) - len(cells))
        elif len(cells) > len(header) and any(cells[len(header) :]):
            fault = (
                f"{text.strip()[:60]!r} has {len(cells)} cells, and the header {len(header)}. "
                f"Put quotes round any value that holds {delimiter!r}."
            )
        yield number, cells, fault


def _check_quotes(lines: list[str], delimiter: str, number: int) -> None:
    """A stray quote would swallow the rows below it."""
    try:
        next(_split(lines, delimiter, strict=True))
    except csv.Error:
        raise BatchError(f"line {number}: a quote in {lines[0].strip()[:60]!r} is not closed.") from None


def _split(lines: list[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
