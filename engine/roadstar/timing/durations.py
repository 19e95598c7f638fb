"""How long a road takes, at a given time.

Speeds are steady between changes, and a traveller on a road speeds up or slows down at each (Ichoua, Gendreau and
Potvin). So leaving later never arrives sooner.
"""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.compiling.decorators import index, inline, int64, kernel, subroutine
from roadstar.core.units import (
    MAX_EDGE_TICKS,
    PACE_AT_1_KMH,
    TICK_TOLERANCE,
)
from roadstar.graph.network import FERRY, Vertices
from roadstar.graph.segment_times import duration_along, is_uneven
from roadstar.graph.top_speed import ANY_PACE
from roadstar.timing.calendar import NEVER, SLOT, Calendar, slot_in, steady_span
from roadstar.timing.live import FULL_WEIGHT, LiveSpeeds, live_weight
from roadstar.timing.rules import Rules, schedules_of, variant_at
from roadstar.timing.typical import SPEED_SCALE, UNKNOWN, TypicalSpeeds

FORWARDS, BACKWARDS = 1, -1  # in time
NO_RULE = -1

_TICKS_PER_CM_AT_UNIT_SPEED = SPEED_SCALE * PACE_AT_1_KMH


class Speeds(NamedTuple):
    """All that has a say in one profile's speeds."""

    vertices: Vertices
    vertex_rule: Array  # int32 [vertex]
    rules: Rules
    typical: TypicalSpeeds
    live: LiveSpeeds  # already at the top speed
    edge_flags: Array
    top_pace: float = ANY_PACE


class Clock(NamedTuple):
    speeds: Speeds
    calendar: Calendar
    present_slot: int


class VertexStretch(NamedTuple):
    """From one distance along a vertex to another."""

    vertex: int
    start: int
    stop: int


class Steady(NamedTuple):
    """What holds between two changes."""

    speed_rows: Array  # [zone]
    live_weight: int
    pace: float


class SpeedStates(NamedTuple):
    """Some of the ways that the speeds can be."""

    speed_rows: Array  # uint8 [state, zone]
    live_weight: Array  # int64 [state]


def least_durations(speeds: Speeds, states: SpeedStates, rule_pace: Array) -> Array:
    """For each vertex, in any of these states. A traveller who meets several of them is no quicker."""
    durations = np.empty(len(speeds.vertex_rule), np.int32)
    _find_least(speeds, frozen(states), frozen(rule_pace), durations)
    return frozen(durations)


@kernel
def _find_least(speeds: Speeds, states: SpeedStates, rule_pace: Array, durations: Array) -> None:
    for vertex, rule in enumerate(speeds.vertex_rule):
        pace = 1.0 if rule == NO_RULE else float(rule_pace[rule])
        least = MAX_EDGE_TICKS
        for state in range(len(states.live_weight) if follows_the_hour(speeds, vertex) else 1):
            steady = Steady(states.speed_rows[state], states.live_weight[state], pace)
            least = min(least, duration_to(speeds, steady, vertex, speeds.vertices.length[vertex]))
        durations[vertex] = least


@subroutine
def duration_of(clock: Clock, stretch: VertexStretch, moment: int, direction: int) -> int:
    """For a traveller who enters it at that moment, or BACKWARDS for one who leaves it then."""
    speeds, calendar, vertex = clock.speeds, clock.calendar, stretch.vertex
    rule, is_hourly = speeds.vertex_rule[index(vertex)], follows_the_hour(speeds, vertex)
    spent, share_left = 0, 1.0
    while True:
        tick = moment + spent if direction == FORWARDS else moment - spent - 1
        since, until, pace = -NEVER, NEVER, 1.0
        if is_hourly:
            since = tick // SLOT * SLOT
            until = since + SLOT
        if rule != NO_RULE:
            pace = float(speeds.rules.variants.pace[variant_at(speeds.rules, calendar, rule, tick)])
            for row in schedules_of(speeds.rules, rule):
                earlier, later = steady_span(calendar, speeds.rules.schedule[row], tick)
                since, until = max(since, earlier), min(until, later)

        speed_rows = calendar.speed_row[slot_in(calendar, tick)]
        steady = Steady(speed_rows, live_weight(tick // SLOT, clock.present_slot), pace)
        whole = duration_to(speeds, steady, vertex, stretch.stop)
        if stretch.start:
            whole -= duration_to(speeds, steady, vertex, stretch.start)
        room = until - tick if direction == FORWARDS else tick + 1 - since
        if whole * share_left <= room:
            return spent + _rounded_up(whole * share_left)
        share_left -= room / whole
        spent += room


@inline
def is_even(speeds: Speeds, vertex: int) -> bool:
    """Whether all of it has one speed at any moment."""
    dart = speeds.vertices.dart[vertex]
    return len(_parts_of(speeds.typical, dart)) <= 1 and not is_uneven(speeds.live.times, dart)


@inline
def follows_the_hour(speeds: Speeds, vertex: int) -> bool:
    return len(_parts_of(speeds.typical, speeds.vertices.dart[index(vertex)])) > 0 or _live_duration(speeds, vertex) > 0


@inline
def _live_duration(speeds: Speeds, vertex: int) -> int:
    return int64(speeds.live.duration[index(vertex)]) if len(speeds.live.duration) else 0


@inline
def _parts_of(typical: TypicalSpeeds, dart: int) -> range:
    if not len(typical.first_part):
        return range(int64(0), int64(0))
    return range(int64(typical.first_part[index(dart)]), int64(typical.first_part[index(dart + 1)]))


@inline
def duration_to(speeds: Speeds, steady: Steady, vertex: int, along: int) -> int:
    """From the start of the vertex. Live speeds overrule the others; a lowered limit caps a typical speed."""
    vertices, typical = speeds.vertices, speeds.typical
    dart, length = vertices.dart[index(vertex)], int64(vertices.length[index(vertex)])
    whole, top_pace = built_duration(speeds, vertex, steady.pace), _top_pace(speeds, vertex)
    duration = whole if along == length else whole * along // length

    ticks, start, is_known = 0.0, 0, False
    for row in _parts_of(typical, dart):
        part = typical.parts[index(row)]
        stop = min(int64(part.stop), along)
        speed = typical.speed[steady.speed_rows[typical.pattern_zone[part.pattern]], part.pattern]
        pace = whole / length if speed == UNKNOWN else max(_TICKS_PER_CM_AT_UNIT_SPEED / speed, top_pace)
        ticks += (stop - start) * pace
        is_known |= speed != UNKNOWN
        start = stop
    if is_known:
        duration = max(_rounded_up(ticks), duration if steady.pace > 1 else 0)

    live = _live_duration(speeds, vertex)
    if live and steady.live_weight:
        live = duration_along(speeds.live.times, dart, along, length, live)
        duration += (live - duration) * steady.live_weight // FULL_WEIGHT
    return min(duration, MAX_EDGE_TICKS)


@inline
def built_duration(speeds: Speeds, vertex: int, rule_pace: float) -> int:
    vertices = speeds.vertices
    at_top_speed = vertices.length[index(vertex)] * _top_pace(speeds, vertex)
    return _rounded_up(max(vertices.duration[index(vertex)] * rule_pace, at_top_speed))


@inline
def _top_pace(speeds: Speeds, vertex: int) -> float:
    holds = speeds.top_pace and not speeds.edge_flags[speeds.vertices.dart[index(vertex)] // 2] & FERRY
    return speeds.top_pace if holds else ANY_PACE


@inline
def _rounded_up(ticks: float) -> int:
    return math.ceil(ticks - TICK_TOLERANCE)
