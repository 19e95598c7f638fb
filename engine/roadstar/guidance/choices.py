"""Whether a traveller would take the right road without being told.

Each road that may be entered takes some *effort*, counted in degrees: its angle, and more if it leaves the road that
one is on, or is a lesser one. The way on is obvious if every other takes clearly more, and no side road casts doubt.
"""

from typing import NamedTuple

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline
from roadstar.core.sphere import turn_angle
from roadstar.graph.network import PUSHED
from roadstar.guidance.analysis import (
    NO_ROAD,
    PLAIN_ANGLE,
    SLIGHT_ANGLE,
    Analysis,
    is_side_road,
    road_in,
    road_out,
    roads_at,
)
from roadstar.guidance.roads import is_fast, is_link, is_minor, is_named, is_street, rank

_CLEAR_MARGIN = 20
_TO_LEAVE_THE_ROAD, _TO_TAKE_A_LINK, _TO_TAKE_A_MINOR_ROAD, _TO_GET_OFF = 25, 30, 25, 40
_PER_RANK, _MAX_RANKS = 10, 3
_NARROW_ANGLE = 28
_AHEAD_ANGLE = 35
_INTO_ANOTHER_ROAD_ANGLE = 26
_CORNER_ANGLE = 55
_IN_LINE_ANGLE = 145
_MUCH_LESSER = 2  # ranks


class Choice(NamedTuple):
    competitor: int  # the other road of least effort, or NO_ROAD
    is_obvious: bool
    has_road_ahead: bool  # whether or not one may take it


@inline
def weigh_choice(leg: Analysis, number: int) -> Choice:
    before, after = road_in(leg, number), road_out(leg, number)
    competitor, least_effort = NO_ROAD, 0
    is_doubtful = has_road_ahead = has_street = False
    for other in roads_at(leg, number):
        road = leg.roads[other]
        if not is_side_road(leg, number, other):
            continue
        has_road_ahead |= abs(road.angle) <= PLAIN_ANGLE
        has_street |= is_street(road) and (road.may_enter or _runs_through(after, road))
        is_doubtful |= _makes_a_corner(after, road) if abs(after.angle) > PLAIN_ANGLE else _makes_a_fork(after, road)
        effort = _effort(before, road)
        if road.may_enter and (competitor == NO_ROAD or effort < least_effort):
            competitor, least_effort = other, effort

    is_easiest = competitor == NO_ROAD or least_effort >= _effort(before, after) + _CLEAR_MARGIN
    is_bend = after.way == before.way or (after.continues and is_named(after))
    is_straight = abs(after.angle) <= (_INTO_ANOTHER_ROAD_ANGLE if has_street else PLAIN_ANGLE)
    is_obvious = is_easiest and not is_doubtful and (is_bend or is_straight)
    return Choice(competitor, is_obvious, has_road_ahead)


@inline
def _effort(before: Record, road: Record) -> int:
    effort = abs(road.angle) + _PER_RANK * min(max(rank(road) - rank(before), 0), _MAX_RANKS)
    effort += _TO_LEAVE_THE_ROAD * (is_named(before) and not road.continues)
    effort += _TO_TAKE_A_LINK * (is_link(road) and not is_link(before))
    effort += _TO_TAKE_A_MINOR_ROAD * (is_minor(road) and not is_minor(before))
    effort += _TO_GET_OFF * (road.flags & PUSHED > before.flags & PUSHED)
    return int(effort)


@inline
def _makes_a_fork(after: Record, road: Record) -> bool:
    """Two that look alike and part narrowly do so whatever their names. At speed, a wider angle does too."""
    if not road.may_enter or is_link(road) != is_link(after) or is_minor(road) > is_minor(after):
        return False
    if is_link(after) or (is_fast(after) and is_fast(road)):
        return bool(abs(road.angle) <= PLAIN_ANGLE)
    if abs(after.angle) <= SLIGHT_ANGLE:
        return bool(abs(road.angle - after.angle) <= _NARROW_ANGLE and rank(road) <= rank(after))
    is_ahead_too = abs(road.angle) <= _CORNER_ANGLE and rank(road) < rank(after) + _MUCH_LESSER
    return bool(is_ahead_too or (abs(road.angle) < abs(after.angle) and is_street(road)))


@inline
def _makes_a_corner(after: Record, road: Record) -> bool:
    """Whether a side road makes a bend look like a turn, even if the road keeps its name."""
    if abs(after.angle) >= _CORNER_ANGLE and abs(road.angle) <= _AHEAD_ANGLE:
        return True
    if is_minor(road) > is_minor(after):
        return False
    is_straighter = road.may_enter and abs(road.angle) < abs(after.angle) + 2 * _CLEAR_MARGIN
    is_negligible = rank(road) >= rank(after) + _MUCH_LESSER and abs(after.angle) < _CORNER_ANGLE
    return bool((is_straighter or _runs_through(after, road)) and not is_negligible)


@inline
def _runs_through(after: Record, road: Record) -> bool:
    """Whether the way on and a side road look like one road, which the traveller joins."""
    return bool(abs(turn_angle(after.bearing, road.bearing)) >= _IN_LINE_ANGLE)
