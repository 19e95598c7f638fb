"""CSV as spreadsheets save it. The header is the line that names where the points are, and settles the delimiter."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import Any, NamedTuple, TypeAlias

from roadstar.core.errors import quoted
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns, Role
from roadstar_cli.batch.readers.coordinates import is_number

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_HEAD_LINES = 10_000  # Many may be blank.
_MAX_CELL_CHARACTERS = 2**31 - 1  # A column of no interest may hold a whole polygon.
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\w .\n])', re.IGNORECASE)
_WKT = re.compile(r"\s*(SRID=|(MULTI)?(POINT|LINESTRING|POLYGON)[ ZM]*\([-( ]*\d)", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How exports stop a spreadsheet from dropping leading zeros.

_Row: TypeAlias = tuple[int, str, list[str], str]  # its number, its first line, its cells and its fault


class CsvTable(NamedTuple):
    header_line: int
    header: list[str]
    records: Iterator[tuple[int, list[str], str]]  # the line of each, as many cells as the header has, and its fault

    def find(self, columns: Columns, role: Role) -> int:
        try:
            return columns.find(role, self.header)
        except BatchError as error:
            raise BatchError(f"line {self.header_line}: {error}") from error


def csv_table(lines: Iterator[str], columns: Columns, max_stray_quotes: int = 0) -> CsvTable:
    """It holds only a few of the lines at a time. So many quotes that are left open spoil only their own lines."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    head = [line.removeprefix("\N{BYTE ORDER MARK}") for line in islice(lines, _HEAD_LINES)]
    start, delimiter = _find_header(head, columns)
    records = _records(_rows(chain(head[start:], lines), start, delimiter, max_stray_quotes), delimiter)
    header_line, header, _ = next(records)
    return CsvTable(header_line, header, records)


def plain_text(cell: str) -> str:
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell


def _find_header(lines: list[str], columns: Columns) -> tuple[int, str]:
    declared = _DECLARED_DELIMITER.match(lines[0]) if lines else None
    filled = (start for start, line in enumerate(lines) if line.strip(f'{_DELIMITERS}" \n'))
    starts = list(islice(filled, _HEADER_WITHIN_LINES))
    if not starts:
        raise BatchError("it holds no points.")
    headers: list[tuple[bool, int, str]] = []
    for start in starts:
        # A title such as "Depot latitude, longitude" can pass for a header, so look on until the numbers begin.
        if headers and re.search(r"\d", lines[start]):
            break
        for delimiter in declared[1] if declared else _DELIMITERS:
            names = next(_split(lines[start : start + _HEADER_WITHIN_LINES], delimiter))
            if columns.can_locate(names) and not any(map(_WKT.match, names)):
                headers.append((columns.has_coordinates(names), start, delimiter))
    if not headers:
        if "\0" in lines[starts[0]]:
            raise BatchError("it is not text. Save a spreadsheet as .xlsx or as CSV.")
        first = starts[1] if declared and len(starts) > 1 else starts[0]
        lon, lat = columns.lon or columns.examples[0], columns.lat or columns.examples[1]
        raise BatchError(
            f"no header names the columns {lon!r} and {lat!r}; line {first + 1} is {quoted(lines[first].strip())}. "
            "Add a header, or name its columns with --lon-column and --lat-column, or with --geometry-column."
        )
    # The last, unless it is a mere word such as "Location" under one with coordinates.
    return max(reversed(headers), key=lambda header: header[0])[1:]


def _rows(lines: Iterator[str], start: int, delimiter: str, max_stray_quotes: int) -> Iterator[_Row]:
    read_lines, same_lines = tee(lines)
    reader = _split(read_lines, delimiter)
    lines_read = 0
    while (cells := next(reader, None)) is not None:
        number, text = start + lines_read + 1, next(same_lines)
        if reader.line_num > lines_read + 1:
            later = list(islice(same_lines, reader.line_num - lines_read - 1))
            if _has_stray_quote([text, *later], delimiter):  # It would swallow the rows below it.
                fault = f"a quote in {quoted(text.strip())} is not closed on its line."
                if not max_stray_quotes:
                    raise BatchError(f"line {number}: {fault} Remove it, or double it inside a quoted cell.")
                yield number, text, text.replace('"', "").split(delimiter), fault
                del reader, read_lines  # Or they would hold every line from here on.
                yield from _rows(chain(later, same_lines), number, delimiter, max_stray_quotes - 1)
                return
        lines_read = reader.line_num
        yield number, text, cells, ""


def _records(rows: Iterator[_Row], delimiter: str) -> Iterator[tuple[int, list[str], str]]:
    """The header, and each row that is not blank, a comment or the header again."""
    header: list[str] = []
    for number, text, raw_cells, fault in rows:
        cells = list(map(str.strip, raw_cells))
        if not any(cells) or cells == header or (header and cells[0].startswith("#") and not any(cells[1:])):
            continue
        header = header or cells
        if len(cells) < len(header):
            cells += [""] * (len(header) - len(cells))
        elif len(cells) > len(header) and any(cells[len(header) :]):
            fault = (
                f"{quoted(text.strip())} has {len(cells)} cells, and the header {len(header)}. "
                f"Put quotes round any value that holds {delimiter!r}."
            )
        yield number, cells, fault


def _has_stray_quote(lines: list[str], delimiter: str) -> bool:
    """A later stray one can close it. Its first line and its last are then each a row by themselves."""
    try:
        cells = next(_split(lines, delimiter, strict=True))
    except csv.Error:
        return True
    first, last = (line.replace('"', "").split(delimiter) for line in (lines[0], lines[-1]))
    return min(len(first), len(last)) >= len(cells) and _holds_a_point(first) and _holds_a_point(last)


def _holds_a_point(cells: list[str]) -> bool:
    return sum(map(is_number, cells)) >= 2 or any(map(_WKT.match, cells))


def _split(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
