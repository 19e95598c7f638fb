"""What the signs say at a manoeuvre: destinations, exits, and the names of roundabouts."""

from roadstar.core.arrays import Record
from roadstar.core.compiling.decorators import inline
from roadstar.graph.signs import NO_SIGN, Signs
from roadstar.guidance.analysis import (
    ARRIVE,
    DEPART,
    ENTER_ROUNDABOUT,
    FORK,
    LEFT_SIDE,
    NO_ROAD,
    OFF_RAMP,
    ON_RAMP,
    PASS,
    Analysis,
    distance_between,
    road_in,
    road_out,
    roads_at,
    side_of,
)
from roadstar.guidance.roads import is_link, is_on_roundabout

_SIGN_REACH_CM = 30_000
_NEARBY_INTERSECTIONS = 5


@inline
def write_signs(leg: Analysis, signs: Signs, number: int, cue: Record) -> None:
    manoeuvre = leg.manoeuvres[number]
    is_end = manoeuvre.kind in (DEPART, ARRIVE)
    own = signs.signs[NO_SIGN if is_end else sign_ahead(leg, signs, number)]
    junction = signs.signs[_exit_sign(leg, number)]
    cue.destination, cue.destination_ref = own.destination, own.destination_ref
    if not (own.destination or own.destination_ref) and manoeuvre.valid_lanes:
        _write_destination_of_lanes(signs, manoeuvre, cue)
    cue.destination = cue.destination or junction.destination
    cue.exit_number = (own.exit_number if manoeuvre.kind in (OFF_RAMP, FORK) else 0) or junction.exit_number
    cue.exit_name = junction.junction_name
    cue.roundabout_name = _roundabout_name(leg, signs, number) if manoeuvre.kind == ENTER_ROUNDABOUT else 0
    texts = cue.destination | cue.destination_ref | cue.exit_number | cue.exit_name | cue.roundabout_name
    cue.is_signed = texts != 0


@inline
def sign_ahead(leg: Analysis, signs: Signs, number: int) -> int:
    """The first with a destination, in a manoeuvre or on the links just after it. Else that of its own road."""
    end = leg.manoeuvres[number].end
    first = end if leg.manoeuvres[number].kind == ENTER_ROUNDABOUT else number
    for ahead in range(first, len(leg.intersections) - 1):
        road = road_out(leg, ahead)
        is_in_sight = leg.manoeuvres[ahead].kind == PASS and distance_between(leg, end, ahead) <= _SIGN_REACH_CM
        if ahead > end and not (is_in_sight and is_link(road) and is_link(road_in(leg, ahead))):
            break
        if signs.signs[road.sign].destination or signs.signs[road.sign].destination_ref:
            return int(road.sign)
    return int(road_out(leg, number).sign)


@inline
def _exit_sign(leg: Analysis, number: int) -> int:
    """A junction's sign is for those who leave the main road there, unless it has one for each side."""
    intersection, manoeuvre = leg.intersections[number], leg.manoeuvres[number]
    if manoeuvre.kind not in (OFF_RAMP, ON_RAMP, FORK):
        return NO_SIGN
    after = road_out(leg, number)
    leaves = manoeuvre.kind != FORK or intersection.left_sign != intersection.right_sign
    if not leaves and manoeuvre.competitor != NO_ROAD:
        competitor = leg.roads[manoeuvre.competitor]
        bends_more = abs(after.angle) > abs(competitor.angle)
        leaves = bends_more if after.continues == competitor.continues else competitor.continues
    if not leaves:
        return NO_SIGN
    is_left = (manoeuvre.side or side_of(manoeuvre.angle)) == LEFT_SIDE
    return int(intersection.left_sign if is_left else intersection.right_sign)


@inline
def _write_destination_of_lanes(signs: Signs, manoeuvre: Record, cue: Record) -> None:
    """That of the outermost valid lane. One further in may also serve the other road."""
    is_left = (manoeuvre.side or side_of(manoeuvre.angle)) == LEFT_SIDE
    lanes = signs.lanes[manoeuvre.first_lane : manoeuvre.stop_lane]
    for step in range(len(lanes)):
        place = step if is_left else len(lanes) - 1 - step
        if manoeuvre.valid_lanes >> place & 1:
            has_one_arrow = lanes[place].arrows & (lanes[place].arrows - 1) == 0
            cue.destination = lanes[place].destination * has_one_arrow
            cue.destination_ref = lanes[place].destination_ref * has_one_arrow
            return


@inline
def _roundabout_name(leg: Analysis, signs: Signs, entry: int) -> int:
    """Many bear the name of a street that runs through them, which is not their own."""
    roundabout = road_out(leg, entry)
    at_entry = signs.signs[leg.intersections[entry].right_sign]
    stated = at_entry.junction_name or signs.signs[roundabout.sign].junction_name
    if stated or not is_on_roundabout(roundabout):
        return int(stated)
    stop = min(leg.manoeuvres[entry].end + 1 + _NEARBY_INTERSECTIONS, len(leg.intersections))
    for number in range(max(entry - _NEARBY_INTERSECTIONS, 0), stop):
        for other in roads_at(leg, number):
            if leg.roads[other].name == roundabout.name and not is_on_roundabout(leg.roads[other]):
                return 0
    return int(roundabout.name)
