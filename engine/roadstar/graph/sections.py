"""A *section* is a part of a dart, from one distance along it to another.

Closed sections leave *runs* of open road between them. A section's own two ends still belong to those runs, so a trip
can end just where a closure starts.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel

SECTION = record_type(dart=np.int32, start=np.int32, stop=np.int32)
NO_SECTIONS = frozen(np.empty(0, SECTION))
_DART_SHIFT = 32  # A dart above a distance sorts by both.


class Run(NamedTuple):
    """It has no length where the road is closed."""

    start: int
    stop: int


def sections(darts: Array, starts: Array | int, stops: Array | int) -> Array:
    rows = np.empty(len(darts), SECTION)
    rows["dart"], rows["start"], rows["stop"] = darts, starts, stops
    return rows


def sort_keys(darts: Array, distances: Array | int) -> Array:
    keys: Array = darts.astype(np.int64) << _DART_SHIFT | distances
    return keys


def sections_between(start_keys: Array, stop_keys: Array) -> Array:
    """The inverse of `sort_keys`."""
    darts = start_keys >> _DART_SHIFT
    return sections(darts, start_keys - sort_keys(darts, 0), stop_keys - sort_keys(darts, 0))


def concatenated(lists: Iterable[Array]) -> Array:
    """As plain numbers. NumPy would compare the fields of each list, and hold the GIL meanwhile."""
    return np.concatenate([np.ascontiguousarray(each).view(np.int32) for each in lists]).view(SECTION)


def united(*lists: Array) -> Array:
    """All that these cover: sorted, and with none touching another. Only such a list can be searched."""
    rows = concatenated(lists)
    if not len(rows):
        return NO_SECTIONS
    rows = rows.take(sort_keys(rows["dart"], rows["start"]).argsort(kind="stable"))  # Quick on sorted lists.
    return frozen(rows[: _merge_touching(rows)])


@kernel
def _merge_touching(rows: Array) -> int:
    """In place. They are sorted, so each can only touch the last that was kept. Gives the number kept."""
    kept = 0
    for row in rows:
        last = rows[kept]
        if row.dart == last.dart and row.start <= last.stop:
            last.stop = max(last.stop, row.stop)
        else:
            kept += 1
            rows[kept] = row
    return kept + 1


def covers(united_sections: Array, darts: Array, distances: Array) -> Array:
    """For each place, whether the centimetre that follows it lies in a section."""
    if not len(united_sections):
        return np.zeros(len(darts), np.bool_)
    starts = sort_keys(united_sections["dart"], united_sections["start"])
    before = united_sections[np.searchsorted(starts, sort_keys(darts, distances), "right") - 1]
    is_covered: Array = (before["dart"] == darts) & (before["start"] <= distances) & (distances < before["stop"])
    return is_covered


@inline
def rows_of(united_sections: Array, dart: int) -> range:
    first, stop = 0, len(united_sections)
    while first < stop:
        middle = (first + stop) // 2
        if united_sections[middle].dart < dart:
            first = middle + 1
        else:
            stop = middle
    while stop < len(united_sections) and united_sections[stop].dart == dart:
        stop += 1
    return range(first, stop)


@inline
def run_around(closed_sections: Array, dart: int, along: int, length: int) -> Run:
    start = 0
    for row in rows_of(closed_sections, dart):
        section = closed_sections[row]
        if along <= section.start:
            return Run(start, int64(section.start))
        if along < section.stop:
            return Run(0, 0)
        start = int64(section.stop)
    return Run(start, int64(length))
