"""A query's trace as arrays, with what can be told of it before any matching: its accuracy, its pace and its gaps."""

import math
from typing import NamedTuple

import numpy as np

from roadstar.api.traces import MatchQuery
from roadstar.core.arrays import Array
from roadstar.query.context import Context
from roadstar.query.snap_constraints import within
from roadstar.query.snapped_points import snap, snap_request
from roadstar.spatial.snaps import SnapPolicy, SnapRequest

_USUAL_ACCURACY_M = 5.0
_BEST_ACCURACY_M = 3.0  # Even a perfect point lies in a lane, and not on the road's centre line.
_SAMPLED_POINTS = 15
_SAMPLED_WITHIN_M = 50.0
_ERROR_PER_DISTANCE = 1.6  # The mean of a normal error across one road is 0.8 of its deviation. Other roads lessen it.

_INTERVALS_PER_GAP = 10


class Trace(NamedTuple):
    coordinates: Array  # [point, (lon, lat)] in degrees
    times: Array  # seconds that never fall; empty if there are none
    accuracies_m: Array  # one for each point, or one for all
    constraints: Array  # likewise
    max_gap_s: float


def trace_of(context: Context, query: MatchQuery) -> Trace:
    coordinates, constraints, *_ = snap_request(context, query)
    times = _spread_out(np.array(query.times or (), float))
    max_gap_s = query.max_gap_s or _usual_max_gap_s(times, query.usual_max_gap_s)

    accuracies_m = np.array(query.accuracy_m or [None], float)
    if not query.accuracy_m or None in query.accuracy_m:
        accuracies_m[np.isnan(accuracies_m)] = _estimated_accuracy_m(context, coordinates)
    return Trace(coordinates, times, np.maximum(accuracies_m, _BEST_ACCURACY_M), constraints, float(max_gap_s))


def _usual_max_gap_s(times: Array, least_s: float) -> float:
    intervals = np.sort(times[1:] - times[:-1])
    return max(least_s, _INTERVALS_PER_GAP * intervals.item((len(intervals) - 1) // 2)) if len(intervals) else least_s


def _spread_out(times: Array) -> Array:
    """A time that is missing, or that repeats the one before as when seconds were lost, lies between its neighbours."""
    if (times[1:] > times[:-1]).all():
        return times
    known = np.flatnonzero(~np.isnan(times))
    rising = known[np.diff(times[known], prepend=-math.inf) > 0]
    if len(rising) < 2:
        return times[:0]
    points = np.arange(len(times))
    beyond_ends = points - points.clip(rising[0], rising[-1])
    usual_interval = np.median(np.diff(times[rising]) / np.diff(rising))
    spread: Array = np.interp(points, rising, times[rising]) + beyond_ends * usual_interval
    return spread


def _estimated_accuracy_m(context: Context, coordinates: Array) -> float:
    sample = coordinates[:: len(coordinates) // _SAMPLED_POINTS + 1].copy()
    request = SnapRequest(sample, within(_SAMPLED_WITHIN_M), SnapPolicy(), context.budget.settled)
    distances_m = [score for score in snap(context, request).snaps["score"].ravel().tolist() if score < math.inf]
    return max(_USUAL_ACCURACY_M, _ERROR_PER_DISTANCE * sum(distances_m) / max(1, len(distances_m)))
