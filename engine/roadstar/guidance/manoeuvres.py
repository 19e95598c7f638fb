"""The second stage: which intersections need an instruction, and of which kind."""

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline, subroutine
from roadstar.graph.network import FERRY, MOTORWAY
from roadstar.graph.signs import NO_FEATURE, Signs
from roadstar.guidance.analysis import (
    ARRIVE,
    DEPART,
    DRIVING,
    END_OF_ROAD,
    FORK,
    MERGE,
    NO_ROAD,
    NO_SIDE,
    NOTIFICATION,
    OFF_RAMP,
    ON_RAMP,
    PASS,
    PLAIN_ANGLE,
    SHARPEST_TURN,
    TURN,
    U_TURN,
    WALKING,
    Analysis,
    is_side_road,
    road_count,
    road_in,
    road_out,
    roads_at,
    side_of,
)
from roadstar.guidance.choices import Choice, weigh_choice
from roadstar.guidance.features import mark_features
from roadstar.guidance.roads import (
    changes_mode,
    has_same_label,
    is_fast,
    is_link,
    is_main_road,
    is_named,
    is_path,
    kerb_side,
)
from roadstar.guidance.roundabouts import mark_roundabouts

HAIRPIN_ANGLE = 150
_BRANCH_ANGLE = 60  # Roads that part by less form a fork. A ramp leaves or joins by less.
_TEE_ANGLE = 60
_TEE_ROADS = 3


@subroutine
def find_manoeuvres(leg: Analysis, signs: Signs) -> None:
    last = len(leg.intersections) - 1
    for number in range(last + 1):
        _clear(leg.manoeuvres[number], number)
    leg.manoeuvres[0].kind = DEPART
    leg.manoeuvres[last].kind = ARRIVE
    for number in range(1, last):
        _classify(leg, number)
    mark_roundabouts(leg, signs)
    if leg.traveller.mode != DRIVING:
        mark_features(leg, signs)
    for number in range(1, last):
        _mark_change_of_mode(leg, number)


@inline
def is_u_turn(leg: Analysis, before: Record, after: Record, angle: int) -> bool:
    """From one carriageway back into the other. A hairpin into another street is only a sharp turn."""
    are_carriageways = before.is_one_way and after.is_one_way and leg.traveller.mode != WALKING
    are_unnamed_main_roads = not (is_named(before) or is_named(after)) and is_main_road(before) and is_main_road(after)
    are_alike = has_same_label(before, after) or are_unnamed_main_roads
    return bool(abs(angle) >= HAIRPIN_ANGLE and are_carriageways and are_alike)


@inline
def _clear(manoeuvre: Record, number: int) -> None:
    manoeuvre.kind = PASS
    manoeuvre.end = number
    manoeuvre.side = NO_SIDE
    manoeuvre.feature = NO_FEATURE
    manoeuvre.competitor = manoeuvre.crossed = manoeuvre.named = NO_ROAD
    manoeuvre.angle = manoeuvre.exit = 0
    manoeuvre.first_lane = manoeuvre.stop_lane = manoeuvre.valid_lanes = 0


@inline
def _classify(leg: Analysis, number: int) -> None:
    intersection, manoeuvre = leg.intersections[number], leg.manoeuvres[number]
    before, after = road_in(leg, number), road_out(leg, number)
    has_side_road = road_count(leg, number) > 2
    if intersection.road_in == intersection.road_out or (has_side_road and is_u_turn(leg, before, after, after.angle)):
        manoeuvre.kind = TURN
        manoeuvre.angle = U_TURN
        return
    manoeuvre.angle = max(after.angle, -SHARPEST_TURN)
    if not has_side_road:
        return

    choice = weigh_choice(leg, number)
    manoeuvre.competitor = choice.competitor
    side = _side_of_fork(leg, number, choice.competitor)
    manoeuvre.kind = _ramp(leg, number, choice) if leg.traveller.mode == DRIVING else PASS
    if manoeuvre.kind == MERGE:
        manoeuvre.side = _side_of_merge(leg, number)
    elif manoeuvre.kind != PASS:
        manoeuvre.side = side
    elif choice.is_obvious:
        return
    elif side != NO_SIDE:
        manoeuvre.kind = FORK
        manoeuvre.side = side
    else:
        manoeuvre.kind = END_OF_ROAD if _is_tee(leg, number, choice) else TURN


@inline
def _ramp(leg: Analysis, number: int, choice: Choice) -> int:
    """PASS unless the path leaves or joins a motorway, or a road like one."""
    before, after = road_in(leg, number), road_out(leg, number)
    is_gentle = abs(after.angle) < _BRANCH_ANGLE
    if is_link(after) and not is_link(before) and choice.competitor != NO_ROAD:
        if before.flags & MOTORWAY or (is_fast(before) and before.is_one_way and is_gentle):
            return OFF_RAMP
        return ON_RAMP if after.flags & MOTORWAY and _leads_to_a_fast_road(leg, number) else PASS
    joins = is_link(before) and not is_link(after) and is_fast(after) and after.is_one_way
    return MERGE if joins and is_gentle and choice.competitor == NO_ROAD else PASS


@inline
def _leads_to_a_fast_road(leg: Analysis, number: int) -> bool:
    """A path may also use the mouth of a ramp to get from one street to another."""
    while number + 1 < len(leg.intersections) and is_link(road_out(leg, number)):
        number += 1
    return is_fast(road_out(leg, number))


@inline
def _side_of_fork(leg: Analysis, number: int, competitor: int) -> int:
    """NO_SIDE unless the way on and its competitor both lie ahead, with the way on as the outermost of any such."""
    angle = road_out(leg, number).angle
    if competitor == NO_ROAD or not _form_a_fork(angle, leg.roads[competitor].angle):
        return NO_SIDE
    side = side_of(angle - leg.roads[competitor].angle)
    for other in roads_at(leg, number):
        road = leg.roads[other]
        is_beyond = road.may_enter and side_of(road.angle - angle) == side
        if is_beyond and is_side_road(leg, number, other) and abs(road.angle) <= PLAIN_ANGLE:
            return NO_SIDE
    return side


@inline
def _form_a_fork(angle: int, other_angle: int) -> bool:
    are_close = abs(angle - other_angle) < _BRANCH_ANGLE or abs(other_angle) <= PLAIN_ANGLE
    return are_close and abs(angle) <= PLAIN_ANGLE


@inline
def _side_of_merge(leg: Analysis, number: int) -> int:
    """One moves towards the side from which the main road comes."""
    for other in roads_at(leg, number):
        if is_side_road(leg, number, other):
            return side_of(leg.roads[other].angle)
    return -kerb_side(leg.traveller, road_out(leg, number))


@inline
def _is_tee(leg: Analysis, number: int, choice: Choice) -> bool:
    after = road_out(leg, number)
    if road_count(leg, number) != _TEE_ROADS or choice.has_road_ahead or abs(after.angle) < _TEE_ANGLE:
        return False
    is_other_arm_opposite = choice.competitor == NO_ROAD or leg.roads[choice.competitor].angle * after.angle < 0
    return bool(is_other_arm_opposite and not after.continues and not is_path(road_in(leg, number)))


@inline
def _mark_change_of_mode(leg: Analysis, number: int) -> None:
    """On the water there are no turns, only other ferries."""
    before, after, manoeuvre = road_in(leg, number), road_out(leg, number), leg.manoeuvres[number]
    if before.flags & after.flags & FERRY:
        manoeuvre.kind = PASS if after.continues else NOTIFICATION
    elif (before.flags ^ after.flags) & FERRY or (manoeuvre.kind == PASS and changes_mode(before, after)):
        manoeuvre.kind = NOTIFICATION
