"""Which of the lanes that approach an intersection lead the traveller's way."""

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, subroutine
from roadstar.graph.signs import MERGE_TO_LEFT, MERGE_TO_RIGHT, RESERVED, REVERSE, THROUGH, Signs
from roadstar.guidance.analysis import (
    ARRIVE,
    DRIVING,
    ENTER_ROUNDABOUT,
    EXIT_ROUNDABOUT,
    FORK,
    LEFT_SIDE,
    MERGE,
    NO_ROAD,
    NO_SIDE,
    PASS,
    PLAIN_ANGLE,
    SLIGHT_ANGLE,
    U_TURN,
    Analysis,
    distance_between,
    is_side_road,
    road_count,
    road_in,
    road_out,
    roads_at,
    side_of,
)
from roadstar.guidance.roads import is_minor, kerb_side

_ARROW_ANGLES = (-135, -90, -45, 0, 45, 90, 135)  # of the lowest bits of `arrows`
_ANY_DIRECTION = REVERSE - 1
_ENDS = MERGE_TO_LEFT | MERGE_TO_RIGHT
_NO_ARROW = 0
_ARROW_GAP = 45
_ONE_JUNCTION_CM = 4000  # Arrows before a dual carriageway also hold for the turn into its far side.
_APPROACH_CM = 30_000


@subroutine
def choose_lanes(leg: Analysis, signs: Signs) -> None:
    """From the end, since the right lane at an intersection that is passed may depend on the manoeuvre after it."""
    if leg.traveller.mode != DRIVING:
        return
    coming = len(leg.intersections) - 1
    for number in range(coming - 1, 0, -1):
        manoeuvre = leg.manoeuvres[number]
        if manoeuvre.kind != PASS:
            coming = number
            if manoeuvre.kind not in (MERGE, EXIT_ROUNDABOUT):
                _choose(leg, signs, number, _marked_approach(leg, signs, number), number)
        elif road_count(leg, number) > 2 and _has_lanes(signs, road_in(leg, number)):
            _choose(leg, signs, number, number, coming if _prepares_for(leg, number, coming) else number)


@inline
def _has_lanes(signs: Signs, road: Record) -> bool:
    return bool(signs.signs[road.sign].first_lane < signs.signs[road.sign].stop_lane)


@inline
def _marked_approach(leg: Analysis, signs: Signs, number: int) -> int:
    """The intersection whose lanes hold for a manoeuvre. Mappers often end them a little before it."""
    earlier = number
    while not _has_lanes(signs, road_in(leg, earlier)) and leg.manoeuvres[earlier - 1].kind == PASS:
        earlier -= 1
        if distance_between(leg, earlier, number) > _ONE_JUNCTION_CM or not _prepares_for(leg, earlier, number):
            return number
    return earlier


@inline
def _prepares_for(leg: Analysis, number: int, coming: int) -> bool:
    """Whether arrows to the side of a coming manoeuvre must mean that one, as no road leaves that way here."""
    manoeuvre = leg.manoeuvres[coming]
    if manoeuvre.kind in (ARRIVE, MERGE) or distance_between(leg, number, coming) > _APPROACH_CM:
        return False
    side, own_angle = _side_taken(leg, coming), road_out(leg, number).angle
    for other in roads_at(leg, number):
        if _is_option(leg, number, other) and side_of(leg.roads[other].angle - own_angle) == side:
            return False
    return True


@inline
def _is_option(leg: Analysis, number: int, road: int) -> bool:
    return bool(is_side_road(leg, number, road) and leg.roads[road].may_enter and not is_minor(leg.roads[road]))


@inline
def _side_taken(leg: Analysis, number: int) -> int:
    manoeuvre = leg.manoeuvres[number]
    if manoeuvre.angle == U_TURN:
        return -kerb_side(leg.traveller, road_in(leg, number))
    return int(manoeuvre.side or (side_of(manoeuvre.angle) if abs(manoeuvre.angle) > SLIGHT_ANGLE else NO_SIDE))


@inline
def _choose(leg: Analysis, signs: Signs, number: int, approach: int, target: int) -> None:
    """Give an intersection the lanes that lead to `approach`, valid as they suit the manoeuvre at `target`."""
    sign, manoeuvre = signs.signs[road_in(leg, approach).sign], leg.manoeuvres[number]
    lanes = signs.lanes[sign.first_lane : sign.stop_lane]
    valid = _valid_lanes(leg, lanes, target)
    if not valid and target != number:
        valid = _valid_lanes(leg, lanes, number)
    if valid:  # Else the arrows and the roads are at odds, and would only mislead.
        manoeuvre.first_lane = sign.first_lane
        manoeuvre.stop_lane = sign.stop_lane
        manoeuvre.valid_lanes = valid


@subroutine
def _valid_lanes(leg: Analysis, lanes: Array, number: int) -> int:
    painted = open_lanes = 0
    for place, lane in enumerate(lanes):
        if not lane.arrows & (RESERVED | _ENDS):
            painted |= _directions(lane)
            open_lanes |= 1 << place
    arrow = _arrow_for(leg, number, painted) if open_lanes else _NO_ARROW
    if arrow == _NO_ARROW:
        return _unmarked_outer_lane(lanes, open_lanes, _side_taken(leg, number))
    valid = 0
    for place, lane in enumerate(lanes):
        valid |= bool(_directions(lane) & arrow) << place
    return valid & open_lanes


@inline
def _directions(lane: Record) -> int:
    """A lane with no arrow goes on."""
    return int(lane.arrows & (_ANY_DIRECTION | REVERSE) or THROUGH)


@inline
def _unmarked_outer_lane(lanes: Array, open_lanes: int, side: int) -> int:
    """A turn that no arrow shows is made from the lane on its side, unless arrows send that elsewhere."""
    for step in range(len(lanes) * (side != NO_SIDE)):
        place = step if side == LEFT_SIDE else len(lanes) - 1 - step
        if open_lanes >> place & 1:
            return int(lanes[place].arrows == 0) << place
    return 0


@inline
def _arrow_for(leg: Analysis, number: int, painted: int) -> int:
    manoeuvre = leg.manoeuvres[number]
    if manoeuvre.angle == U_TURN and painted & REVERSE:
        return REVERSE
    painted &= _ANY_DIRECTION
    is_at_one_node = manoeuvre.kind != ENTER_ROUNDABOUT and manoeuvre.end == number
    arrow = _by_order(leg, number, painted) if is_at_one_node else _NO_ARROW
    return arrow or _by_angle(_felt_angle(leg, number), painted)


@inline
def _by_order(leg: Analysis, number: int, painted: int) -> int:
    """Where there are as many kinds of arrow as ways on, they pair off from the left. That holds at any angle."""
    on_the_left, options = 0, 1
    for other in roads_at(leg, number):
        if _is_option(leg, number, other):
            options += 1
            on_the_left += leg.roads[other].angle < road_out(leg, number).angle
    arrow, kinds = _NO_ARROW, 0
    for bit in range(len(_ARROW_ANGLES)):
        if painted >> bit & 1:
            if kinds == on_the_left and abs(_ARROW_ANGLES[bit] - road_out(leg, number).angle) <= 2 * _ARROW_GAP:
                arrow = 1 << bit
            kinds += 1
    return arrow if kinds == options > 1 else _NO_ARROW


@inline
def _felt_angle(leg: Analysis, number: int) -> int:
    """At a fork, the branch that bends more is the one that turns off."""
    manoeuvre = leg.manoeuvres[number]
    if manoeuvre.kind == PASS:
        return 0
    if manoeuvre.angle == U_TURN:
        return _side_taken(leg, number) * U_TURN
    if manoeuvre.side == NO_SIDE or manoeuvre.competitor == NO_ROAD:
        return int(manoeuvre.angle)
    turns_off = manoeuvre.kind != FORK or abs(manoeuvre.angle) > abs(leg.roads[manoeuvre.competitor].angle)
    return int(manoeuvre.side * (PLAIN_ANGLE if turns_off else 1))


@inline
def _by_angle(angle: int, painted: int) -> int:
    """The nearest arrow on the side of a turn. Failing that, a slight one counts as going on."""
    arrow, least_gap = _NO_ARROW, 0
    for bit, arrow_angle in enumerate(_ARROW_ANGLES):
        gap = abs(arrow_angle - angle)
        is_on_its_side = side_of(arrow_angle) == side_of(angle) and abs(angle) > SLIGHT_ANGLE
        if not is_on_its_side:
            gap += U_TURN
        is_near = is_on_its_side or abs(arrow_angle - angle) <= _ARROW_GAP
        if painted >> bit & 1 and is_near and (arrow == _NO_ARROW or gap < least_gap):
            arrow, least_gap = 1 << bit, gap
    return arrow
