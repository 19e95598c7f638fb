"""What a call has to leave out. A strict one stops at the first such point, and another warns once of them all."""

import warnings
from typing import Any

import numpy as np

from roadstar.api.queries import TimedQuery
from roadstar.bulk.points import CallPoints
from roadstar.core.arrays import Array
from roadstar.core.errors import NoRoadNearbyError, RoadstarWarning
from roadstar.engine import Engine
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import NO_EDGE

_POINTS_AT_ONCE = 10_000
_LEVEL_OF_THE_CALLER = 3  # past `warn`, and the method of Router


class _SomePoints(TimedQuery):
    points: list[tuple[float, float]]
    name: str

    @property
    def all_points(self) -> list[tuple[float, float]]:
        return self.points

    def point_name(self, index: int) -> str:
        return self.name


class Losses:
    def __init__(self, engine: Engine, query: TimedQuery, points: CallPoints, *, strict: bool) -> None:
        self._engine, self._query, self._points, self._strict = engine, query, points, strict
        self._is_lost = np.zeros(points.size, np.bool_)
        self.trips = 0  # Those between usable points that have no route, where the result does not show them.

    def add(self, positions: Array) -> None:
        """Of points that have no road."""
        if self._strict and len(positions):
            raise self.error_at(self._first_up_to(int(positions.min())))
        self._is_lost[positions] = True

    def error_at(self, position: int) -> NoRoadNearbyError:
        return NoRoadNearbyError(f"{self._cause_at(position)} With strict=False, its results are left empty.", position)

    def warn(self) -> None:
        sentences = []
        if count := np.count_nonzero(self._is_lost):
            cause = self._cause_at(int(self._is_lost.argmax()))
            sentences.append(f"Points left without results: {count:,} of {self._points.size:,}. First, {cause}")
        if self.trips:
            sentences.append(f"Trips left out, as they have no route: {self.trips:,}.")
        if sentences:
            warnings.warn(" ".join(sentences), RoadstarWarning, stacklevel=_LEVEL_OF_THE_CALLER)

    def _first_up_to(self, last: int) -> int:
        """Parts are not taken in the order given, so an earlier point may lack a road too."""
        for first in range(0, last, _POINTS_AT_ONCE):
            snapped = self._snapped(np.arange(first, min(first + _POINTS_AT_ONCE, last)), strict=False)
            if len(lost := np.flatnonzero(snapped.records["edge"] == NO_EDGE)):
                return first + int(lost[0])
        return last

    def _cause_at(self, position: int) -> str:
        if np.isnan(self._points.locations[position]).any():
            return next(each.first_fault for each in self._points.sets if each.first_fault)
        try:
            self._snapped(np.array([position]), strict=True)
        except NoRoadNearbyError as error:
            return str(error)
        return f"{self._points.name_of(position)} has no road nearby that is open when the route gets there."

    def _snapped(self, positions: Array, *, strict: bool) -> SnappedPoints:
        points = self._points
        fields: dict[str, Any] = self._query.common_fields() | points.options_of(positions)
        locations, name = points.locations[positions].tolist(), points.name_of(positions.item(0))
        query = _SomePoints.model_construct(points=locations, name=name, **fields)
        context = self._engine.held(query)
        return SnappedPoints(context.entering() if context.entering else context, query, strict=strict)
