"""What a path between two observations may be. These limits are why a matching invents no long detour."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND
from roadstar.matching.model import Model

# A path is at most so many times as long as the straight line, and a detour of so many usual steps and a little more.
_MAX_WINDING, _DETOUR_STEPS, _DETOUR_CM = 2, 3, 100 * CM_PER_METRE
_SLACK_ERRORS = 4.0  # By so many standard errors, each end of a path may be further out than the traveller was.

# A path is too fast if it beats both the trace's usual speed and the roads' own by these factors. One that passes over
# outliers gets less leeway, or leaving out good points would buy the time to reach bad ones.
_OVER_USUAL_SPEED = 2.0
_OVER_ROAD_SPEED, _OVER_ROAD_SPEED_PAST_OUTLIERS = 3.5, 1.8


class PathLimits(NamedTuple):
    length: int
    easy_length: float  # Any path this short is slow enough.
    duration: float  # of a longer one, at the roads' speeds


@inline
def limits_between(model: Model, earlier: Record, later: Record, step: float, passes_over: bool) -> PathLimits:
    slack = _SLACK_ERRORS * (earlier.accuracy_m + later.accuracy_m) * CM_PER_METRE
    length = step * _MAX_WINDING + model.usual_step * _DETOUR_STEPS + _DETOUR_CM
    if model.top_speed == np.inf:
        return PathLimits(int64(min(length + slack, INFINITY)), np.inf, np.inf)

    seconds = later.last_time - earlier.first_time
    length = min(length, model.top_speed * seconds)
    over_road_speed = _OVER_ROAD_SPEED_PAST_OUTLIERS if passes_over else _OVER_ROAD_SPEED
    return PathLimits(
        length=int64(min(length + slack, INFINITY)),
        easy_length=model.usual_speed * _OVER_USUAL_SPEED * seconds + slack,
        duration=seconds * TICKS_PER_SECOND * over_road_speed,
    )


@inline
def allow(limits: PathLimits, length: int, duration: float) -> bool:
    return bool(length <= limits.length and (length <= limits.easy_length or duration <= limits.duration))


@inline
def is_jump(model: Model, earlier: Record, later: Record, step: float) -> bool:
    """Whether nobody could have come so far in the time."""
    return bool(model.top_speed < np.inf and step > model.top_speed * (later.last_time - earlier.first_time))
