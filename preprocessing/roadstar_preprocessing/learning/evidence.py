"""All that the rides have shown. It grows with the roads and hours that they cover, and not with their points."""

import random
from collections.abc import Iterable

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import HOURS_PER_WEEK
from roadstar_preprocessing.learning.rides import FOLDS, SAMPLE, Ride

_MAX_TESTED_RIDES = 3000
_MIN_PENDING_SAMPLES = 200_000


class Evidence:
    def __init__(self) -> None:
        self.ride_count = 0
        self.rides: list[Ride] = []  # an even sample
        self._chance = random.Random(0)
        self._sums = np.empty(0, SAMPLE)
        self._pending: list[Array] = []
        self._pending_count = 0

    def add(self, rides: Iterable[Ride], samples: Array) -> None:
        for ride in rides:
            self.ride_count += 1
            if len(self.rides) < _MAX_TESTED_RIDES:
                self.rides.append(ride)
            elif (place := self._chance.randrange(self.ride_count)) < _MAX_TESTED_RIDES:
                self.rides[place] = ride
        self._pending.append(samples)
        self._pending_count += len(samples)
        if self._pending_count > max(len(self._sums), _MIN_PENDING_SAMPLES):
            self.sums()

    def sums(self) -> Array:
        """One sample for each road, hour and fold."""
        self._sums = summed([self._sums, *self._pending])
        self._pending, self._pending_count = [], 0
        return self._sums


def summed(lists: list[Array]) -> Array:
    samples = np.concatenate([np.empty(0, SAMPLE), *lists], dtype=SAMPLE)
    keys = (samples["road"] * HOURS_PER_WEEK + samples["hour"]) * FOLDS + samples["fold"]
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    sums: Array = samples[first]
    for field in ("observed_s", "built_s"):
        sums[field] = np.bincount(group, samples[field], len(sums))
    return sums
