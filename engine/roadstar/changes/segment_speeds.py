"""OSRM's CSV of speeds: `from_node,to_node,speed`. Its further columns, and a header, are skipped."""

import math

import numpy as np

from roadstar.arrays import Array
from roadstar.changes.traffic import REPORT, SEGMENT, TOP_KMH
from roadstar.errors import InvalidRequestError

_COLUMNS = ["id", "to_node", "kmh"]


def read_segment_speeds(text: str) -> Array:
    first_line = text.partition("\n")[0]
    delimiter = min(",;\t", key=lambda mark: (first_line + mark).index(mark))
    lines = text.replace('"', "").replace(",", "," if delimiter == "," else ".").splitlines()
    if "from" in first_line.partition(delimiter)[0].lower():
        lines[0] = ""
    rows = _rows_of(lines, delimiter)
    if rows is None:
        good, bad = 0, len(lines)  # Halve the lines until the first bad one is left.
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (good, middle) if _rows_of(lines[good:middle], delimiter) is None else (middle, bad)
        raise InvalidRequestError(
            f"line {bad}: expected from_node,to_node,speed, with whole ids and 0 to {TOP_KMH} km/h, "
            f"not {text.splitlines()[good][:60]!r}"
        )
    reports = np.empty(len(rows), REPORT)
    reports[_COLUMNS], reports["directions"], reports["expires_at"] = rows, SEGMENT, math.inf
    return reports


def _rows_of(lines: list[str], delimiter: str) -> Array | None:
    """None if any line is bad."""
    lines = [line for line in lines if line.strip(",;\t ") and line[0] != "#"]
    if not lines:
        return np.empty(0, REPORT[_COLUMNS])
    try:
        rows = np.loadtxt(lines, REPORT[_COLUMNS], delimiter=delimiter, usecols=(0, 1, 2), ndmin=1)
    except ValueError:
        return None
    return rows if ((rows["kmh"] >= 0) & (rows["kmh"] <= TOP_KMH)).all() else None
