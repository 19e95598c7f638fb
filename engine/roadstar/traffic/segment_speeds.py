"""OSRM's CSV of speeds: `from_node,to_node,speed`. Its further columns, and a header, are skipped."""

import math
import re

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.traffic.reports import MAX_KMH, REPORT, SEGMENT

_COLUMNS = ["id", "to_node", "kmh"]
_WIDE_SPACE = re.compile(r"[^\S\t]")


def read_segment_speeds(text: str) -> Array:
    first_line = text.partition("\n")[0]
    delimiter = min(",;\t", key=lambda mark: (first_line + mark).index(mark))
    lines = text.replace('"', "").replace(",", "," if delimiter == "," else ".").splitlines()
    if "from" in first_line.partition(delimiter)[0].lower():
        lines[0] = ""
    if not text.isascii():
        lines = list(map(_as_ascii, lines))
    rows = _rows_of(lines, delimiter)
    if rows is None:
        bad = _first_bad_line(lines, delimiter)
        raise InvalidRequestError(
            f"line {bad + 1}: expected from_node,to_node,speed, with whole ids and 0 to {MAX_KMH} km/h, "
            f"not {text.splitlines()[bad][:60]!r}"
        )
    reports = np.empty(len(rows), REPORT)
    reports[_COLUMNS] = rows
    reports["directions"] = SEGMENT
    reports["expires_at"] = math.inf
    return reports


def _as_ascii(line: str) -> str:
    """NumPy's integer parser looks each character up in a table of bytes, and a high one crashes the process."""
    return _WIDE_SPACE.sub(" ", line).encode("ascii", errors="replace").decode()


def _first_bad_line(lines: list[str], delimiter: str) -> int:
    """By bisection: the lines before `first` are good, and one before `stop` is bad."""
    first, stop = 0, len(lines)
    while stop - first > 1:
        middle = (first + stop) // 2
        if _rows_of(lines[first:middle], delimiter) is None:
            stop = middle
        else:
            first = middle
    return first


def _rows_of(lines: list[str], delimiter: str) -> Array | None:
    """None if any line is bad."""
    lines = [line for line in lines if line.strip(",;\t ") and line[0] != "#"]
    if not lines:
        return np.empty(0, REPORT[_COLUMNS])
    try:
        rows = np.loadtxt(lines, REPORT[_COLUMNS], delimiter=delimiter, usecols=(0, 1, 2), ndmin=1)
    except ValueError:
        return None
    return rows if ((rows["kmh"] >= 0) & (rows["kmh"] <= MAX_KMH)).all() else None
