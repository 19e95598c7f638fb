"""Typical speeds, by hour of the week. Roads that behave alike share a *pattern*, and hours that are alike a *row*."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, record_type
from roadstar.core.units import HOURS_PER_WEEK

TYPICAL_SPEEDS_LAYER = "typical speeds"
SPEED_SCALE = 100  # Speeds are whole hundredths of a km/h.
UNKNOWN = 0  # At that hour the road has the speed that it was built with.

# A stretch of a dart that has one pattern. It starts where the one before stops.
PART = record_type(stop=np.int32, pattern=np.uint32)


class TypicalSpeeds(NamedTuple):
    first_part: Array  # uint32 [dart + 1]; empty if no dart has any
    parts: Array  # PART
    speed: Array  # uint16 [row, pattern]
    pattern_zone: Array  # uint16
    hour_row: Array  # uint8 [hour of the week]


NO_TYPICAL_SPEEDS = frozen(
    TypicalSpeeds(
        first_part=np.empty(0, np.uint32),
        parts=np.empty(0, PART),
        speed=np.empty((1, 0), np.uint16),
        pattern_zone=np.empty(0, np.uint16),
        hour_row=np.zeros(HOURS_PER_WEEK, np.uint8),
    )
)
