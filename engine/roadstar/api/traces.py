"""A trace to match: what a device recorded of where it was, and when."""

import math
from datetime import UTC, datetime, timedelta
from numbers import Real
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from roadstar.api.parsing import Items, one_or_each
from roadstar.api.points import Point
from roadstar.api.queries import PathQuery

MAX_TRACE_POINTS = 1_000_000
MAX_SECONDS = 1e11  # As seconds that would be after the year 5000, and as milliseconds it is 1973.
_MILLISECONDS_PER_SECOND = 1000
_EPOCH, _SECOND = np.datetime64(0, "s"), np.timedelta64(1, "s")


def read_time(value: Any) -> float:
    """In seconds, or NaN if it is missing."""
    if type(value) in (int, float) and abs(value) < MAX_SECONDS:
        return float(value)
    if value is None or (isinstance(value, float | np.floating | datetime) and value != value):  # pandas has its NaT.
        return math.nan
    if isinstance(value, np.datetime64):
        value = value - _EPOCH
    if isinstance(value, np.timedelta64):
        return float(value / _SECOND)
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, datetime | str):
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError("a time is a number of seconds, or ISO 8601 such as 2026-07-01T08:30:15Z")
    if not abs(value) < MAX_SECONDS * _MILLISECONDS_PER_SECOND:  # type: ignore[operator]
        raise ValueError("it is too large for seconds or milliseconds since 1970")
    number = float(value)
    return number if abs(number) < MAX_SECONDS else number / _MILLISECONDS_PER_SECOND


_TIME_SCHEMA = {"anyOf": [{"type": "number"}, {"type": "string", "description": "ISO 8601"}, {"type": "null"}]}
Time = Annotated[float, PlainValidator(read_time), WithJsonSchema(_TIME_SCHEMA)]
Accuracy = Annotated[float, Field(ge=0)]
_NAN_AS_NONE = BeforeValidator(lambda value: None if isinstance(value, float) and math.isnan(value) else value)


class MatchQuery(PathQuery):
    """Live closures do not bind it, since a trace tells of the past."""

    needs_speeds: ClassVar[bool] = True
    usual_max_gap_s: ClassVar[float] = 300

    points: Annotated[Items[Point], Field(min_length=2, max_length=MAX_TRACE_POINTS)]
    """In the order recorded."""
    times: Items[Time] | None = None
    """For each point, seconds from any origin, or ISO 8601."""
    accuracy_m: Annotated[Items[Annotated[Accuracy | None, _NAN_AS_NONE]], one_or_each(Accuracy)] | None = None
    """The standard error of the points, or of each. By default it is estimated from how far they lie from roads."""
    max_gap_s: Annotated[float, Field(gt=0)] | None = None
    """A longer time between two points splits the trace. By default 300 s, or ten usual intervals if that is more."""
    stops: Items[Annotated[int, Field(ge=0)]] | None = None
    """Positions in `points` at which a leg ends. Without them, a matching has one leg."""

    @property
    def needs_shortcuts(self) -> bool:
        return True

    def _check(self) -> None:
        super()._check()
        self._check_one_for_each_point(len(self.points), "times")
        if self.accuracy_m is not None and len(self.accuracy_m) != 1:
            self._check_one_for_each_point(len(self.points), "accuracy_m")
        if self.stops and max(self.stops) >= len(self.points):
            raise ValueError(f"stops: there are only {len(self.points)} points")
        _check_order(self.times or [])


def _check_order(times: list[float]) -> None:
    latest = -math.inf
    for index, time in enumerate(times):
        if time < latest:
            raise ValueError(f"times[{index}]: it is earlier than the one before. Sort the points by time.")
        if time > latest:  # A missing one is neither.
            latest = time
