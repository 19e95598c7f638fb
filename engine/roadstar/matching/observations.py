"""An *observation* is the middle of some consecutive points that their errors could not tell apart.

So standing still for an hour is one observation, and a point a second is no more work than the distance asks for.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, wrapped
from roadstar.core.units import CM_PER_METRE, DEGREE
from roadstar.matching.trace import Trace

OBSERVATION = record_type(
    lon=np.float64,  # in fixed point
    lat=np.float64,
    east_scale=np.float64,  # metres for each unit of longitude
    accuracy_m=np.float64,
    first_time=np.float64,
    last_time=np.float64,
    first_point=np.int32,
    stop_point=np.int32,
    earliest=np.int32,  # the first observation that no gap in time parts from this one
)
SAME_PLACE_ERRORS = 2.5
STRAY_FACTOR = 2.5  # A stray lies at most so many times as far out.
_MAX_STRAYS, _MIN_POINTS_TO_STRAY = 4, 4


class Steps(NamedTuple):
    """The straight line from each observation to the next."""

    lengths: Array  # centimetres
    speeds: Array  # for each second; infinite without times


def observations_of(trace: Trace) -> tuple[Array, Steps]:
    size = len(trace.coordinates)
    observations, steps = np.empty(size, OBSERVATION), Steps(np.empty(size), np.empty(size))
    count = _group(trace, observations, steps)
    return observations[:count], Steps(steps.lengths[: count - 1], steps.speeds[: count - 1])


@kernel
def _group(trace: Trace, observations: Array, steps: Steps) -> int:
    """The first point and the last stand alone, so that a matching runs from the one to the other."""
    last_point = len(trace.coordinates) - 1
    count = earliest = 0
    for point in range(last_point + 1):
        lon, lat = trace.coordinates[point, 0] * DEGREE, trace.coordinates[point, 1] * DEGREE
        time = trace.times[point] if len(trace.times) else 0.0
        accuracy_m = trace.accuracies_m[point % len(trace.accuracies_m)]
        if count and time - observations[count - 1].last_time > trace.max_gap_s:
            earliest = count
        elif 1 < point < last_point and _belongs_to(observations[count - 1], trace, point):
            _take_in(observations[count - 1], lon, lat)
            observations[count - 1].last_time = time
            continue

        new = observations[count]
        new.lon, new.lat = lon, lat
        new.east_scale = np.cos(lat * RADIANS_PER_UNIT) * METRES_PER_UNIT
        new.accuracy_m = accuracy_m
        new.first_time = new.last_time = time
        new.first_point, new.stop_point = point, point + 1
        new.earliest = earliest
        count += 1
    for number in range(1, count):
        earlier, later = observations[number - 1], observations[number]
        steps.lengths[number - 1] = length = centimetres_between(later, earlier)
        steps.speeds[number - 1] = length / (later.last_time - earlier.last_time) if len(trace.times) else np.inf
    return count


@inline
def _belongs_to(observation: Record, trace: Trace, point: int) -> bool:
    """Of many points in one place, a few always stray. One of the next then comes back."""
    radius_m = SAME_PLACE_ERRORS * min(observation.accuracy_m, trace.accuracies_m[point % len(trace.accuracies_m)])
    may_stray = observation.stop_point - observation.first_point >= _MIN_POINTS_TO_STRAY
    for degrees in trace.coordinates[point : point + 1 + may_stray * _MAX_STRAYS]:
        distance_m = metres_to(observation, degrees[0] * DEGREE, degrees[1] * DEGREE)
        if not radius_m < distance_m <= STRAY_FACTOR * radius_m:
            return bool(distance_m <= radius_m)
    return False


@inline
def _take_in(observation: Record, lon: float, lat: float) -> None:
    observation.stop_point += 1
    share = 1 / (observation.stop_point - observation.first_point)
    observation.lon = wrapped(observation.lon + wrapped(lon - observation.lon) * share)
    observation.lat += (lat - observation.lat) * share


@inline
def in_plane(observation: Record, lon: float, lat: float) -> tuple[float, float]:
    """Metres east and north, on a plane that touches the globe at the observation."""
    return wrapped(lon - observation.lon) * observation.east_scale, (lat - observation.lat) * METRES_PER_UNIT


@inline
def metres_to(observation: Record, lon: float, lat: float) -> float:
    east, north = in_plane(observation, lon, lat)
    return float(np.sqrt(east * east + north * north))


@inline
def centimetres_between(observation: Record, other: Record) -> float:
    return metres_to(observation, other.lon, other.lat) * CM_PER_METRE
