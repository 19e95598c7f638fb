"""The intersections along each step of a leg, as arrays.

A route across a city passes some two hundred. As Python objects they would take longer than all the
rest of a reply, and a server only hands them on. So they become objects when someone looks at them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.units import DEGREE
from roadstar.guidance.intersections import ROAD, Analysis, reversed_bearing

NO_ROAD = -1
# `road_in` and `road_out` count from `first_road`.
_ROW = record_type(
    lon=np.int32, lat=np.int32, first_road=np.int32, stop_road=np.int32, road_in=np.int32, road_out=np.int32
)


@dataclass(eq=False, slots=True)
class IntersectionTable:
    """A row for the departure, for each intersection, and for the arrival."""

    first_row: Array  # [step + 1]
    rows: Array
    roads: Array


class Intersections(Sequence[dict[str, Any]]):
    """Each has a `location`, the `bearings` of its roads, whether each allows `entry`, and which are `in` and `out`."""

    def __init__(self, table: IntersectionTable, step: int) -> None:
        self.table = table
        self.step = step

    @cached_property
    def _items(self) -> list[dict[str, Any]]:
        first, stop = self.table.first_row[self.step : self.step + 2]
        items = []
        for lon, lat, first_road, stop_road, road_in, road_out in self.table.rows[first:stop].tolist():
            bearings, entries = zip(*self.table.roads[first_road:stop_road].tolist(), strict=True)
            item = {"location": [lon / DEGREE, lat / DEGREE], "bearings": list(bearings), "entry": list(entries)}
            taken = {key: road for key, road in (("in", road_in), ("out", road_out)) if road != NO_ROAD}
            items.append(item | taken)
        return items

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == list(other)

    def __repr__(self) -> str:
        return repr(self._items)

    def __deepcopy__(self, _memo: object) -> Self:
        """The table never changes. `dataclasses.asdict` would otherwise copy all of it for each step."""
        return type(self)(self.table, self.step)


def tabulate_intersections(manoeuvres: Array, shape: Array, analysis: Analysis) -> IntersectionTable:
    intersections = analysis.intersections
    road_count = intersections[-1]["stop_road"] if len(intersections) else 0
    first_row = np.empty(len(manoeuvres) + 1, np.int64)
    rows = np.empty(len(intersections) + 2, _ROW)
    roads = np.empty(road_count + 2, ROAD)  # Each end of the leg has one.
    _tabulate(manoeuvres, shape, analysis, first_row, rows, roads)
    return IntersectionTable(first_row, rows, roads)


@kernel
def _tabulate(manoeuvres: Array, shape: Array, analysis: Analysis, first_row: Array, rows: Array, roads: Array) -> None:
    first_row[0] = 0
    for step in range(1, len(manoeuvres)):
        first_row[step] = 1 + manoeuvres[step].intersection
    first_row[-1] = len(rows)

    for number, intersection in enumerate(analysis.intersections):
        row = rows[1 + number]
        row.lon, row.lat = shape[intersection.row].lon, shape[intersection.row].lat
        row.first_road, row.stop_road = intersection.first_road, intersection.stop_road
        row.road_in, row.road_out = intersection.road_in, intersection.road_out
    for road in range(len(roads) - 2):
        roads[road] = analysis.roads[road]

    departure, arrival = rows[0], rows[-1]
    _fill_end(departure, shape[0], roads, len(roads) - 2, manoeuvres[0].bearing_after)
    departure.road_in, departure.road_out = NO_ROAD, 0
    _fill_end(arrival, shape[-1], roads, len(roads) - 1, reversed_bearing(manoeuvres[-1].bearing_before))
    arrival.road_in, arrival.road_out = 0, NO_ROAD


@inline
def _fill_end(row: Record, point: Record, roads: Array, road: int, bearing: int) -> None:
    row.lon, row.lat = point.lon, point.lat
    row.first_road, row.stop_road = road, road + 1
    roads[road].bearing = bearing
    roads[road].may_enter = True
