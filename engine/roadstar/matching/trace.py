"""A query's trace as arrays, with what can be told of it before any matching: its accuracy, and its gaps."""

import math
from typing import NamedTuple

import numpy as np

from roadstar.api.traces import MatchQuery
from roadstar.core.arrays import Array, low_median
from roadstar.matching.candidates import Finder, estimate_accuracy_m

_BEST_ACCURACY_M = 3.0  # Even a perfect point lies in a lane, and not on the road's centre line.
_WORST_ACCURACY_M = 1000.0
_INTERVALS_PER_GAP = 10


class Trace(NamedTuple):
    coordinates: Array  # [point, (lon, lat)] in degrees
    times: Array  # rising seconds; empty if there are none
    accuracies_m: Array  # one for each point, or one for all
    max_gap_s: float


def trace_of(query: MatchQuery, coordinates: Array, finder: Finder) -> Trace:
    times = np.array(query.times or (), float)
    if not (times[1:] > times[:-1]).all():
        times = _spread_out(times)
    usual_interval = low_median(times[1:] - times[:-1]) if len(times) else 0.0
    max_gap_s = query.max_gap_s or max(query.usual_max_gap_s, _INTERVALS_PER_GAP * usual_interval)

    given = query.accuracy_m or [None]
    estimate = estimate_accuracy_m(finder, coordinates) if None in given else math.nan
    accuracies_m = [estimate if each is None else min(max(each, _BEST_ACCURACY_M), _WORST_ACCURACY_M) for each in given]
    return Trace(coordinates, times, np.array(accuracies_m), float(max_gap_s))


def _spread_out(times: Array) -> Array:
    """A time that is missing, or that repeats the one before as when seconds were lost, lies between its neighbours."""
    known = np.flatnonzero(~np.isnan(times))
    rising = known[np.diff(times[known], prepend=-math.inf) > 0]
    if len(rising) < 2:
        return times[:0]
    points = np.arange(len(times))
    beyond_ends = points - points.clip(rising[0], rising[-1])
    usual_interval = np.median(np.diff(times[rising]) / np.diff(rising))
    spread: Array = np.interp(points, rising, times[rising]) + beyond_ends * usual_interval
    return spread
