"""Stairs, lifts and crossings, of which walkers and cyclists are told even where they have no choice."""

from roadstar.core.compiling.decorators import inline, subroutine
from roadstar.graph.signs import CROSSING, LIFT, NO_FEATURE, Signs
from roadstar.guidance.analysis import (
    ENTER_ROUNDABOUT,
    NO_ROAD,
    NOTIFICATION,
    PASS,
    WALKING,
    Analysis,
    distance_between,
    is_side_road,
    road_in,
    road_out,
    roads_at,
)
from roadstar.guidance.roads import is_main_road, is_path, is_street

_HALF_A_CROSSING_CM = 1500


@subroutine
def mark_features(leg: Analysis, signs: Signs) -> None:
    for number in range(1, len(leg.intersections) - 1):
        manoeuvre = leg.manoeuvres[number]
        if manoeuvre.kind == ENTER_ROUNDABOUT:
            continue
        manoeuvre.crossed = _crossed_street(leg, number)
        if signs.signs[leg.intersections[number].right_sign].feature == LIFT:
            manoeuvre.feature = LIFT
        else:
            manoeuvre.feature = _feature_entered(leg, number) or CROSSING * _is_worth_telling(leg, number)
        if manoeuvre.feature and manoeuvre.kind == PASS:
            manoeuvre.kind = NOTIFICATION


@inline
def _is_worth_telling(leg: Analysis, number: int) -> bool:
    """Of a street that is crossed. A cyclist on a track passes the mouth of one every few seconds."""
    crossed = leg.manoeuvres[number].crossed
    if crossed == NO_ROAD:
        return False
    return bool(leg.traveller.mode == WALKING or is_main_road(leg.roads[crossed]) or road_in(leg, number).feature)


@inline
def _feature_entered(leg: Analysis, number: int) -> int:
    before, after = road_in(leg, number), road_out(leg, number)
    if after.feature == before.feature:
        return NO_FEATURE
    # A street is drawn along its middle, so half of a crossing also leads between it and its own pavement.
    is_short = distance_between(leg, number, number + 1) < _HALF_A_CROSSING_CM
    if after.feature == CROSSING and is_short and (is_street(before) or is_street(road_out(leg, number + 1))):
        return NO_FEATURE
    return int(after.feature)


@inline
def _crossed_street(leg: Analysis, number: int) -> int:
    """One that runs off on both sides, where the traveller goes from path to path. Else NO_ROAD."""
    before, after = road_in(leg, number), road_out(leg, number)
    if not (is_path(before) and is_path(after)):
        return NO_ROAD
    on_the_left = on_the_right = NO_ROAD
    for other in roads_at(leg, number):
        if is_side_road(leg, number, other) and is_street(leg.roads[other]):
            if leg.roads[other].angle < after.angle:
                on_the_left = other
            else:
                on_the_right = other
    if NO_ROAD in (on_the_left, on_the_right):
        return NO_ROAD
    return on_the_left if leg.roads[on_the_left].name else on_the_right
