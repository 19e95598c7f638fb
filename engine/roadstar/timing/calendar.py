"""What the clocks show over a few days, in the form that kernels read.

A *slot* is a quarter of an hour. Every zone's offset is a whole number of them, so no local hour starts within one.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, offsets
from roadstar.core.bisection import first_row
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import HOURS_PER_DAY, HOURS_PER_WEEK, SECONDS_PER_HOUR, TICKS_PER_SECOND
from roadstar.timing.schedules import changes_of
from roadstar.timing.zones import OffsetRun

if TYPE_CHECKING:
    from opening_hours import OpeningHours

SLOT_SECONDS = 900
SLOT = SLOT_SECONDS * TICKS_PER_SECOND
NEVER = 2**60

_EPOCH_HOUR = 3 * HOURS_PER_DAY  # 1970 began on a Thursday.


class Calendar(NamedTuple):
    first_slot: int
    speed_row: Array  # uint8 [slot, zone]: of the typical speeds
    first_change: Array  # uint32 [schedule + 1]
    changes: Array  # int64: the moments at which a schedule starts to hold and stops, in turn


def hours_of_week(local_seconds: Array) -> Array:
    """From 0, on Monday at midnight."""
    hours: Array = (local_seconds // SECONDS_PER_HOUR + _EPOCH_HOUR) % HOURS_PER_WEEK
    return hours


def make_calendar(
    zone_runs: list[list[OffsetRun]], schedules: Sequence[tuple["OpeningHours", int]], hour_row: Array
) -> Calendar:
    """The runs of every zone cover the same days. Each schedule comes with its zone."""
    start, stop = zone_runs[0][0].start, zone_runs[0][-1].stop
    seconds = np.arange(start, stop, SLOT_SECONDS)
    speed_row = np.empty((len(seconds), len(zone_runs)), np.uint8)
    for zone, runs in enumerate(zone_runs):
        for run in runs:
            slots = seconds >= run.start
            speed_row[slots, zone] = hour_row[hours_of_week(seconds[slots] + run.offset)]

    lists = [list(changes_of(hours, zone_runs[zone])) for hours, zone in schedules]
    changes = np.array([moment for moments in lists for moment in moments], np.int64) * TICKS_PER_SECOND
    return frozen(Calendar(start // SLOT_SECONDS, speed_row, offsets(np.array(list(map(len, lists)))), changes))


@inline
def slot_in(calendar: Calendar, moment: int) -> int:
    """Counted from its first. A search checks afterwards that it has kept within the calendar."""
    return min(max(moment // SLOT - calendar.first_slot, 0), len(calendar.speed_row) - 1)


@inline
def changes_until(calendar: Calendar, schedule: int, moment: int) -> int:
    """How many there have been. It holds if that number is odd."""
    first, stop = int64(calendar.first_change[schedule]), int64(calendar.first_change[schedule + 1])
    return first_row(calendar.changes[first:stop], moment + 1)


@inline
def steady_span(calendar: Calendar, schedule: int, moment: int) -> tuple[int, int]:
    """The changes before and after a moment."""
    first, stop = int64(calendar.first_change[schedule]), int64(calendar.first_change[schedule + 1])
    following = first + changes_until(calendar, schedule, moment)
    since = calendar.changes[following - 1] if following > first else -NEVER
    return since, calendar.changes[following] if following < stop else NEVER
