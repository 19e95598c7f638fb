"""A *window* is the time that follows a departure, or precedes an arrival, with the speeds that can occur in it.

The shorter it is, the closer its least costs come to the true ones.
"""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from roadstar.timing.calendar import SLOT, Calendar
from roadstar.timing.durations import FORWARDS, SpeedStates
from roadstar.timing.live import live_weight

_RUNS_IN_WINDOWS = (1, 2, 3, 4, 8)  # of slots with the same speeds


class SpeedState(NamedTuple):
    speed_rows: tuple[int, ...]  # for each zone
    live_weight: int


class Window(NamedTuple):
    states: frozenset[SpeedState]
    far_end: int  # a moment


def state_in(calendar: Calendar, slot: int, present_slot: int | None) -> SpeedState:
    """The present is None where there are no live speeds."""
    weight = 0 if present_slot is None else live_weight(slot, present_slot)
    return SpeedState(tuple(calendar.speed_row[slot - calendar.first_slot].tolist()), weight)


def windows_from(calendar: Calendar, slot: int, present_slot: int | None, direction: int) -> list[Window]:
    """From the shortest on."""
    beyond = calendar.first_slot + (len(calendar.speed_row) if direction == FORWARDS else -1)
    runs = groupby(range(slot, beyond, direction), lambda each: state_in(calendar, each, present_slot))
    far_ends: dict[frozenset[SpeedState], int] = {}
    states: frozenset[SpeedState] = frozenset()
    for count, (state, slots) in zip(range(1, _RUNS_IN_WINDOWS[-1] + 1), runs, strict=False):
        states |= {state}
        *_, last = slots
        if count in _RUNS_IN_WINDOWS or states in far_ends:
            far_ends[states] = (last + (direction == FORWARDS)) * SLOT
    return list(map(Window._make, far_ends.items()))


def as_arrays(states: frozenset[SpeedState]) -> SpeedStates:
    rows, weights = zip(*states, strict=True)
    return SpeedStates(np.array(rows, np.uint8), np.array(weights, np.int64))
