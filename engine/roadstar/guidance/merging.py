"""The third stage: manoeuvres that a traveller takes in one go become one."""

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.graph.roads import Texts
from roadstar.graph.signs import CROSSING, NO_FEATURE, STAIRS, STAIRS_DOWN, STAIRS_UP, Signs
from roadstar.guidance.analysis import (
    DRIVING,
    END_OF_ROAD,
    FORK,
    LEFT_SIDE,
    MERGE,
    NO_ROAD,
    NO_SIDE,
    NOTIFICATION,
    OFF_RAMP,
    ON_RAMP,
    PASS,
    PLAIN_ANGLE,
    RIGHT_SIDE,
    SHARPEST_TURN,
    SLIGHT_ANGLE,
    TURN,
    U_TURN,
    WALKING,
    Analysis,
    distance_between,
    next_manoeuvre,
    road_count,
    road_in,
    road_out,
    side_of,
)
from roadstar.guidance.headings import turned_along
from roadstar.guidance.manoeuvres import HAIRPIN_ANGLE, is_u_turn
from roadstar.guidance.roads import changes_mode, is_link, is_named, is_street, share_an_item
from roadstar.guidance.signposts import sign_ahead

_SLIP_ROAD_CM, _TURNING_LANE_CM = 12_000, 8000
_CURVE_CM = 2500
_RESERVATION_CM = 4000  # between two carriageways
_ONE_JUNCTION_CM = (800, 1200, 1400)  # for each of TRAVEL_MODES
_LANDING_CM = 2500  # between two flights of stairs, or the two halves of a crossing
_CURVED_ANGLE, _LOOP_ANGLE = 60, 200


@subroutine
def merge_manoeuvres(leg: Analysis, signs: Signs, texts: Texts) -> None:
    last = len(leg.intersections) - 1
    number = next_manoeuvre(leg, 0)
    while number < last:
        if _is_turn(leg.manoeuvres[number]) and not (_follow_u_turn(leg, number) or _follow_slip_road(leg, number)):
            _follow_curve(leg, number)
        while leg.manoeuvres[number].kind != PASS and _absorb(leg, number, next_manoeuvre(leg, number)):
            pass
        if leg.manoeuvres[number].kind in (ON_RAMP, OFF_RAMP, FORK, TURN):
            _absorb_merge(leg, number, int64(signs.signs[sign_ahead(leg, signs, number)].destination_ref), texts)
        number = next_manoeuvre(leg, number)


@inline
def _is_turn(manoeuvre: Record) -> bool:
    return bool(manoeuvre.kind in (TURN, END_OF_ROAD, FORK) and manoeuvre.angle != U_TURN)


@inline
def _is_slip_road(road: Record) -> bool:
    return bool(is_link(road) or (is_street(road) and road.is_one_way and not is_named(road)))


@inline
def _follow_u_turn(leg: Analysis, number: int) -> bool:
    """A lane that curves round into the opposite carriageway may have any name or class."""
    end = number + 1
    while leg.manoeuvres[end].kind == PASS and road_count(leg, end) == 2:
        end += 1
    if distance_between(leg, number, end) > _TURNING_LANE_CM or not _needs_no_word(leg, end):
        return False
    angle = _turned(leg, number, leg.intersections[end].distance + 1)
    if not is_u_turn(leg, road_in(leg, number), road_out(leg, end), angle):
        return False
    _turn_by(leg, number, end, angle)
    return True


@inline
def _follow_slip_road(leg: Analysis, number: int) -> bool:
    """One that cuts a corner makes a plain turn, into the road at its end."""
    if leg.traveller.mode == WALKING or _is_slip_road(road_in(leg, number)) or not _is_slip_road(road_out(leg, number)):
        return False
    end = number + 1
    while leg.manoeuvres[end].kind == PASS and _is_slip_road(road_out(leg, end)):
        end += 1
    is_short = distance_between(leg, number, end) <= _SLIP_ROAD_CM
    if not (is_short and _needs_no_word(leg, end)) or _is_slip_road(road_out(leg, end)):
        return False
    first, angle = leg.manoeuvres[number], _turned(leg, number, leg.intersections[end].distance + 1)
    if not PLAIN_ANGLE < abs(angle) < _LOOP_ANGLE or side_of(angle) != (first.side or side_of(first.angle)):
        return False
    _turn_by(leg, number, end, angle)
    return True


@inline
def _follow_curve(leg: Analysis, number: int) -> None:
    """A road may leave at a narrow angle and bend round at once. That is no fork to one who drives it."""
    first = leg.manoeuvres[number]
    stop = min(leg.intersections[number].distance + _CURVE_CM, leg.intersections[next_manoeuvre(leg, number)].distance)
    if abs(first.angle) <= PLAIN_ANGLE:
        angle = _turned(leg, number, stop)
        if abs(angle) >= _CURVED_ANGLE and side_of(angle) == (first.side or side_of(first.angle)):
            _turn_by(leg, number, number, angle)


@inline
def _absorb(leg: Analysis, number: int, following: int) -> bool:
    """Make a manoeuvre stand for the following one too, if they feel like one."""
    first, second = leg.manoeuvres[number], leg.manoeuvres[following]
    if changes_mode(road_in(leg, following), road_out(leg, following)):
        return False
    if second.kind == NOTIFICATION and second.feature:
        return _absorb_feature(leg, number, following)
    if second.feature == CROSSING and _is_repeat(leg, first, second) and _are_one_junction(leg, number, following):
        second.feature, second.crossed = NO_FEATURE, NO_ROAD
    return _is_turn(first) and _is_turn(second) and not first.feature and _absorb_turn(leg, number, following)


@inline
def _absorb_merge(leg: Analysis, number: int, signed_ref: int, texts: Texts) -> None:
    """It is no decision, and no news where the ramp was signed with the motorway's number."""
    following = next_manoeuvre(leg, number)
    joined_ref = int64(road_out(leg, following).ref)
    if leg.manoeuvres[following].kind == MERGE and share_an_item(texts, signed_ref, joined_ref):
        leg.manoeuvres[following].kind = PASS
        leg.manoeuvres[number].named = leg.intersections[following].road_out


@inline
def _absorb_feature(leg: Analysis, number: int, following: int) -> bool:
    first, second = leg.manoeuvres[number], leg.manoeuvres[following]
    if first.feature:
        if not _is_repeat(leg, first, second) or _landing_cm(leg, int(first.end), following) > _LANDING_CM:
            return False
    elif not (_is_turn(first) and _are_one_junction(leg, number, following)):
        return False
    _take_over(first, second)
    return True


@inline
def _landing_cm(leg: Analysis, earliest: int, following: int) -> int:
    """How far it is from the end of one feature to the start of the following."""
    end = following
    while end > earliest and not road_in(leg, end).feature:
        end -= 1
    return distance_between(leg, end, following)


@inline
def _is_repeat(leg: Analysis, first: Record, second: Record) -> bool:
    """Another flight of the same stairs, or the far half of the same street."""
    if first.feature != second.feature:
        return bool(second.feature == STAIRS and first.feature in (STAIRS_UP, STAIRS_DOWN))
    if first.feature != CROSSING or NO_ROAD in (first.crossed, second.crossed):
        return True
    name, other_name = leg.roads[first.crossed].name, leg.roads[second.crossed].name
    return bool(name == other_name or not (name and other_name))


@inline
def _absorb_turn(leg: Analysis, number: int, following: int) -> bool:
    if distance_between(leg, number, following) > _RESERVATION_CM:
        return False
    angle = _turned(leg, number, leg.intersections[following].distance) + leg.manoeuvres[following].angle
    if is_u_turn(leg, road_in(leg, number), road_out(leg, following), angle):
        _turn_by(leg, number, following, angle)
        return True
    # Two corners the same way round, such as from one pavement to the other, are both needed.
    if not _are_one_junction(leg, number, following) or abs(angle) >= HAIRPIN_ANGLE:
        return False
    if abs(angle) <= PLAIN_ANGLE:
        _jog(leg, number, following, angle)
    else:
        _turn_by(leg, number, following, angle)
    return True


@inline
def _jog(leg: Analysis, number: int, following: int, angle: int) -> None:
    """To one side and back, as at a staggered crossroads. It needs a word only if another way leads on."""
    first = leg.manoeuvres[number]
    _turn_by(leg, number, following, angle)
    leg.manoeuvres[following].angle = leg.manoeuvres[following].side = 0  # It may yet tell of a new name.
    if first.competitor != NO_ROAD and abs(leg.roads[first.competitor].angle) <= PLAIN_ANGLE:
        first.kind = FORK
        first.side = LEFT_SIDE if road_out(leg, number).angle < leg.roads[first.competitor].angle else RIGHT_SIDE
    elif abs(angle) <= SLIGHT_ANGLE and leg.traveller.mode != DRIVING:
        is_noted = first.feature or changes_mode(road_in(leg, number), road_out(leg, number))
        first.kind = NOTIFICATION if is_noted else PASS


@inline
def _turn_by(leg: Analysis, number: int, end: int, angle: int) -> None:
    first = leg.manoeuvres[number]
    if end != number:
        _take_over(first, leg.manoeuvres[end])
    first.kind = TURN
    first.side = NO_SIDE
    if is_u_turn(leg, road_in(leg, number), road_out(leg, end), angle):
        first.angle = U_TURN
    else:
        first.angle = min(max(angle, -SHARPEST_TURN), SHARPEST_TURN)


@inline
def _take_over(first: Record, second: Record) -> None:
    first.end = second.end
    first.feature = first.feature or second.feature
    first.crossed = first.crossed if first.crossed != NO_ROAD else second.crossed
    second.kind = PASS


@inline
def _needs_no_word(leg: Analysis, number: int) -> bool:
    """At the end of a slip road. It may be a turn, if there is no other way."""
    joining = leg.manoeuvres[number]
    is_plain = not (joining.feature or changes_mode(road_in(leg, number), road_out(leg, number)))
    return bool(joining.kind == PASS or (_is_turn(joining) and joining.competitor == NO_ROAD and is_plain))


@inline
def _are_one_junction(leg: Analysis, number: int, following: int) -> bool:
    return distance_between(leg, number, following) <= _ONE_JUNCTION_CM[leg.traveller.mode]


@inline
def _turned(leg: Analysis, number: int, stop_cm: int) -> int:
    intersection = leg.intersections[number]
    return turned_along(leg.shape, int(intersection.bearing_before), int(intersection.row), stop_cm)
