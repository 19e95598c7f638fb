"""The intersections along each step of a leg, as arrays.

A route across a city passes some two hundred. As Python objects they would take longer than all the
rest of a reply, and a server only hands them on. So they become objects when someone looks at them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple, Self, get_args

import numpy as np

from roadstar.api.results import Indication, Lane
from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.units import DEGREE
from roadstar.graph.signs import MERGE_TO_LEFT, MERGE_TO_RIGHT, REVERSE, SLIGHT_LEFT, SLIGHT_RIGHT
from roadstar.guidance.analysis import NO_ROAD, PASS, Analysis, road_count

INDICATIONS: tuple[Indication, ...] = get_args(Indication)  # one for each bit of a lane's `shown`
_NONE = REVERSE << 1

# `road_in` and `road_out` count from `first_road`.
_ROW = record_type(
    **dict.fromkeys(
        ["lon", "lat", "first_road", "stop_road", "road_in", "road_out", "first_lane", "stop_lane"], np.int32
    )
)
_ROAD = record_type(bearing=np.int16, may_enter=np.bool_)
_LANE = record_type(shown=np.uint16, is_valid=np.bool_)


class TableSize(NamedTuple):
    steps: int
    rows: int
    roads: int
    lanes: int


class TableArrays(NamedTuple):
    first_row: Array  # [step + 1]
    rows: Array
    roads: Array
    lanes: Array


@dataclass(eq=False, slots=True)
class IntersectionTable:
    """A row for the departure, for each intersection with a side road or a manoeuvre, and for the arrival."""

    arrays: TableArrays

    def lanes_before(self, step: int) -> list[Lane]:
        first_row, rows, _, lanes = self.arrays
        *_, first_lane, stop_lane = rows.item(first_row.item(step))
        return [Lane([*_indications(shown)], is_valid) for shown, is_valid in lanes[first_lane:stop_lane].tolist()]


class Intersections(Sequence[dict[str, Any]]):
    """Each has a `location`, the `bearings` of its roads, whether each allows `entry`, and which are `in` and `out`.

    Some have `lanes`.
    """

    def __init__(self, table: IntersectionTable, step: int) -> None:
        self.table = table
        self.step = step

    @cached_property
    def _items(self) -> list[dict[str, Any]]:
        first_row, rows, roads, all_lanes = self.table.arrays
        first, stop = first_row[self.step : self.step + 2]
        items = []
        for lon, lat, first_road, stop_road, road_in, road_out, first_lane, stop_lane in rows[first:stop].tolist():
            bearings, entries = zip(*roads[first_road:stop_road].tolist(), strict=True)
            item = {"location": [lon / DEGREE, lat / DEGREE], "bearings": list(bearings), "entry": list(entries)}
            taken = {key: road for key, road in (("in", road_in), ("out", road_out)) if road != NO_ROAD}
            lanes = [
                {"indications": [*_indications(shown)], "valid": is_valid}
                for shown, is_valid in all_lanes[first_lane:stop_lane].tolist()
            ]
            items.append(item | taken | ({"lanes": lanes} if lanes else {}))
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


@cache
def _indications(shown: int) -> tuple[Indication, ...]:
    return tuple(indication for bit, indication in enumerate(INDICATIONS) if shown >> bit & 1)


@inline
def count_rows(leg: Analysis) -> TableSize:
    steps = rows = roads = lanes = 0
    for number, manoeuvre in enumerate(leg.manoeuvres):
        if _has_row(leg, number):
            steps += manoeuvre.kind != PASS
            rows += 1
            roads += road_count(leg, number)
            lanes += manoeuvre.stop_lane - manoeuvre.first_lane
    return TableSize(steps, rows, roads, lanes)


def tabulate_intersections(room: Analysis, count: int, painted_lanes: Array, size: TableSize) -> IntersectionTable:
    """Of the first `count` in an analysis."""
    arrays = TableArrays(
        first_row=np.empty(size.steps + 1, np.int64),
        rows=np.empty(size.rows, _ROW),
        roads=np.empty(size.roads, _ROAD),
        lanes=np.empty(size.lanes, _LANE),
    )
    _tabulate(room, count, painted_lanes, arrays)
    return IntersectionTable(arrays)


@kernel
def _tabulate(leg: Analysis, count: int, painted_lanes: Array, table: TableArrays) -> None:
    steps = rows = roads = lanes = 0
    for number in range(count):
        if not _has_row(leg, number):
            continue
        intersection, manoeuvre, row = leg.intersections[number], leg.manoeuvres[number], table.rows[rows]
        if manoeuvre.kind != PASS:
            table.first_row[steps] = rows
            steps += 1
        row.lon, row.lat = leg.shape[intersection.row].lon, leg.shape[intersection.row].lat
        row.road_in = intersection.road_in - intersection.first_road
        row.road_out = intersection.road_out - intersection.first_road
        row.first_road = roads
        row.stop_road = roads = _add_roads(leg.roads[intersection.first_road : intersection.stop_road], table, roads)
        row.first_lane = lanes
        row.stop_lane = lanes = _add_lanes(manoeuvre, painted_lanes, table, lanes)
        rows += 1
    table.first_row[steps] = rows
    table.rows[0].road_in = table.rows[rows - 1].road_out = NO_ROAD


@inline
def _has_row(leg: Analysis, number: int) -> bool:
    return bool(leg.manoeuvres[number].kind != PASS or road_count(leg, number) > 2)


@inline
def _add_roads(roads: Array, table: TableArrays, count: int) -> int:
    for road in roads:
        table.roads[count].bearing = road.bearing
        table.roads[count].may_enter = road.may_enter
        count += 1
    return count


@inline
def _add_lanes(manoeuvre: Record, painted_lanes: Array, table: TableArrays, count: int) -> int:
    for place, lane in enumerate(painted_lanes[manoeuvre.first_lane : manoeuvre.stop_lane]):
        table.lanes[count].shown = _shown(lane.arrows)
        table.lanes[count].is_valid = manoeuvre.valid_lanes >> place & 1
        count += 1
    return count


@inline
def _shown(arrows: int) -> int:
    """Clients know no arrow for a lane that ends, and OSRM shows a slight turn."""
    merges = SLIGHT_LEFT * bool(arrows & MERGE_TO_LEFT) | SLIGHT_RIGHT * bool(arrows & MERGE_TO_RIGHT)
    return (arrows & (_NONE - 1) | merges) or _NONE
