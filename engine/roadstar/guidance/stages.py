"""The stages that need no words, in one kernel call."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.guidance.analysis import (
    INTERSECTION,
    MANOEUVRE,
    ROAD,
    Analysis,
    GuidedTraveller,
    distance_between,
    road_out,
)
from roadstar.guidance.cues import CUE, write_cues
from roadstar.guidance.intersection_table import TableSize, count_rows, tabulate_intersections
from roadstar.guidance.intersections import Streets, find_intersections
from roadstar.guidance.lanes import choose_lanes
from roadstar.guidance.manoeuvres import find_manoeuvres
from roadstar.guidance.merging import merge_manoeuvres
from roadstar.guidance.naming import name_manoeuvres
from roadstar.guidance.roads import has_same_label, is_named
from roadstar.guidance.step_table import StepTable


class NamedRun(NamedTuple):
    """A stretch of one named road."""

    start: int
    length: int
    name: int
    ref: int


class Guidance(NamedTuple):
    table: StepTable
    longest_runs: tuple[NamedRun, NamedRun]  # of two different roads; of no length where there are fewer


def guide(streets: Streets, traveller: GuidedTraveller, path: Array, shape: Array, max_roads: int) -> Guidance:
    """`max_roads` is the most that meet at one junction."""
    size = len(path) + 1
    records = np.empty(size, INTERSECTION), np.empty(size, MANOEUVRE), np.empty(size * max_roads, ROAD)
    room, cues = Analysis(traveller, shape, *records), np.empty(size, CUE)
    count, cue_count, table_size, longest_runs = _guide(streets, path, room, cues)
    intersections = tabulate_intersections(room, count, streets.signs.lanes, table_size)
    return Guidance(StepTable(cues[:cue_count], intersections, shape, streets.texts), longest_runs)


@kernel
def _guide(
    streets: Streets, path: Array, room: Analysis, cues: Array
) -> tuple[int, int, TableSize, tuple[NamedRun, NamedRun]]:
    count = find_intersections(streets, path, room)
    leg = Analysis(room.traveller, room.shape, room.intersections[:count], room.manoeuvres[:count], room.roads)
    find_manoeuvres(leg, streets.signs)
    merge_manoeuvres(leg, streets.signs, streets.texts)
    choose_lanes(leg, streets.signs)
    name_manoeuvres(leg)
    return count, write_cues(leg, streets.signs, cues), count_rows(leg), _longest_runs(leg)


@inline
def _longest_runs(leg: Analysis) -> tuple[NamedRun, NamedRun]:
    """Steps would not tell, as one may run through several roads."""
    longest = second = NamedRun(0, 0, 0, 0)
    start, last = 0, len(leg.intersections) - 1
    while start < last:
        road, end = road_out(leg, start), start + 1
        while end < last and has_same_label(road, road_out(leg, end)):
            end += 1
        length = distance_between(leg, start, end) * is_named(road)
        run = NamedRun(int64(start), length, int64(road.name), int64(road.ref))
        is_same_road = (run.name or run.ref) == (longest.name or longest.ref)
        if run.length > longest.length:
            longest, second = run, second if is_same_road else longest
        elif run.length > second.length and not is_same_road:
            second = run
        start = end
    return longest, second
