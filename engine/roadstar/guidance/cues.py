"""A *cue* is all that is known of one step before it has words: numbers, and the positions of texts."""

from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from roadstar.api.results import Modifier
from roadstar.core.arrays import Array, Record, record_reader, record_type
from roadstar.core.compiling.decorators import inline, portable, subroutine
from roadstar.core.units import TICKS_PER_SECOND
from roadstar.graph.network import FERRY, PUSHED
from roadstar.graph.signs import Signs
from roadstar.guidance.analysis import (
    ARRIVE,
    CONTINUE,
    DEPART,
    ENTER_ROUNDABOUT,
    LEFT_SIDE,
    NO_ROAD,
    NO_SIDE,
    NOTIFICATION,
    OFF_RAMP,
    ON_RAMP,
    PASS,
    PLAIN_ANGLE,
    SHARP_ANGLE,
    SLIGHT_ANGLE,
    TRAVEL_MODES,
    TURN,
    U_TURN,
    Analysis,
    distance_between,
    is_side_road,
    next_manoeuvre,
    road_in,
    road_out,
    roads_at,
    side_of,
)
from roadstar.guidance.naming import stays_on_its_road
from roadstar.guidance.roads import has_same_label, is_link, is_minor, is_on_roundabout, kerb_side
from roadstar.guidance.signposts import write_signs

MODIFIERS: tuple[Any, ...] = (*get_args(Modifier), None)
MODES = (*TRAVEL_MODES, "ferry", "pushing bike")
DRIVING_SIDES: tuple[Literal["right", "left"], ...] = ("right", "left")
BY_FERRY, PUSHING = range(len(TRAVEL_MODES), len(MODES))
_STRAIGHT, _U_TURN, _NO_MODIFIER = map(MODIFIERS.index, ("straight", "uturn", None))
_PLAIN = 2  # so many places from straight on
_COMPASS_POINTS = 8
_DEGREES_PER_POINT = 360 // _COMPASS_POINTS
_RAMP_REACH_CM = 300_000
_APPROACH_CM, _FAR_BACK_CM = 15_000, 35_000


class Cue(NamedTuple):
    kind: int
    modifier: int
    angle: int  # of the whole manoeuvre
    side: int
    exit: int
    feature: int
    bearing_before: int
    bearing_after: int
    lon: int
    lat: int
    row: int  # The step runs from this one of the shape to the next.
    end_row: int
    duration: int
    distance: int
    mode: int
    driving_side: int
    length: int  # of the manoeuvre itself
    has_length: int
    approach_speed: int  # centimetres a second
    clear_distance: int  # back to the last road that one could take for this turn
    compass: int  # on setting out, also from a ferry: eighths of a circle from north
    mode_before: int
    class_before: int
    road_class: int  # of the road that follows, like the next two
    name: int
    ref: int
    stays: int  # whether that is the road of the step before
    ends_its_road: int  # whether the step before kept to its road until here
    is_signed: int  # whether it has any of the next five texts
    destination: int
    destination_ref: int
    exit_number: int
    exit_name: int
    roundabout_name: int
    landmark_name: int  # of the street that is crossed, or of the road to which a ramp leads
    landmark_ref: int
    has_lanes: int
    ends_on_roundabout: int


CUE = record_type(**dict.fromkeys(Cue._fields, np.int32))
read_cues = record_reader(Cue, CUE)


@subroutine
def write_cues(leg: Analysis, signs: Signs, cues: Array) -> int:
    count = latest = 0
    for number in range(len(leg.intersections)):
        if leg.manoeuvres[number].kind == PASS:
            continue
        cue = cues[count]
        _write_turn(leg, number, cue)
        _write_place(leg, number, cue)
        _write_road(leg, number, cue)
        cue.stays = number > 0 and stays_on_its_road(leg, latest, number)
        cue.ends_its_road = has_same_label(leg.roads[leg.manoeuvres[latest].named], road_in(leg, number))
        write_signs(leg, signs, number, cue)
        count, latest = count + 1, number
    return count


@portable
def direction_of(angle: int) -> int:
    """A position in MODIFIERS."""
    if angle == U_TURN:
        return _U_TURN
    bend = abs(angle)
    sharpness = int(bend > SLIGHT_ANGLE) + int(bend > PLAIN_ANGLE) + int(bend > SHARP_ANGLE)
    return _STRAIGHT + (sharpness if angle > 0 else -sharpness)


@inline
def _write_turn(leg: Analysis, number: int, cue: Record) -> None:
    manoeuvre = leg.manoeuvres[number]
    is_roundabout = manoeuvre.kind == ENTER_ROUNDABOUT
    cue.kind = manoeuvre.kind
    cue.angle = manoeuvre.angle
    cue.side = manoeuvre.side
    cue.exit = manoeuvre.exit
    cue.feature = manoeuvre.feature
    cue.has_lanes = manoeuvre.valid_lanes != 0
    cue.ends_on_roundabout = is_roundabout and manoeuvre.end + 1 == len(leg.intersections)
    cue.bearing_before = leg.intersections[number].bearing_before
    last_turn = number if is_roundabout or manoeuvre.feature else manoeuvre.end
    cue.bearing_after = 0 if manoeuvre.kind == ARRIVE else road_out(leg, last_turn).bearing
    cue.compass = _compass_point(cue.bearing_after) if manoeuvre.kind in (DEPART, NOTIFICATION) else 0
    if manoeuvre.kind in (DEPART, ARRIVE):
        cue.modifier = _NO_MODIFIER
    elif is_roundabout:  # As in OSRM, it is that of the entry.
        cue.modifier = direction_of(road_out(leg, number).angle)
    elif manoeuvre.side != NO_SIDE:
        cue.modifier = _STRAIGHT + manoeuvre.side
    else:
        cue.modifier = _distinct_direction(leg, number)


@inline
def _compass_point(bearing: int) -> int:
    return (bearing + _DEGREES_PER_POINT // 2) // _DEGREES_PER_POINT % _COMPASS_POINTS


@inline
def _distinct_direction(leg: Analysis, number: int) -> int:
    """Of two roads on the right, one is a slight or a sharp right."""
    manoeuvre = leg.manoeuvres[number]
    direction = direction_of(manoeuvre.angle)
    if abs(direction - _STRAIGHT) != _PLAIN or manoeuvre.end != number:
        return direction
    has_gentler = has_sharper = False
    for other in roads_at(leg, number):
        road = leg.roads[other]
        if is_side_road(leg, number, other) and road.may_enter and direction_of(road.angle) == direction:
            is_alike = road.road_class <= road_out(leg, number).road_class
            has_gentler |= is_alike and abs(road.angle) < abs(manoeuvre.angle)
            has_sharper |= is_alike and abs(road.angle) > abs(manoeuvre.angle)
    return direction + side_of(manoeuvre.angle) * (int(has_gentler) - int(has_sharper))


@inline
def _write_place(leg: Analysis, number: int, cue: Record) -> None:
    following = number if leg.manoeuvres[number].kind == ARRIVE else next_manoeuvre(leg, number)
    cue.row, cue.end_row = leg.intersections[number].row, leg.intersections[following].row
    start, end = leg.shape[cue.row], leg.shape[cue.end_row]
    cue.lon, cue.lat = start.lon, start.lat
    cue.duration = end.duration - start.duration
    cue.distance = end.distance - start.distance
    cue.length = distance_between(leg, number, leg.manoeuvres[number].end)
    cue.has_length = cue.length > 0
    cue.approach_speed = _approach_speed(leg.shape, int(cue.row))
    cue.clear_distance = _clear_distance(leg, number)


@inline
def _clear_distance(leg: Analysis, number: int) -> int:
    manoeuvre, earlier = leg.manoeuvres[number], number - 1
    side = manoeuvre.side or side_of(manoeuvre.angle)
    is_turn = manoeuvre.kind in (TURN, CONTINUE, ON_RAMP, OFF_RAMP)
    while is_turn and leg.manoeuvres[earlier].kind == PASS and distance_between(leg, earlier, number) < _FAR_BACK_CM:
        for other in roads_at(leg, earlier):
            road = leg.roads[other]
            is_alike = road.may_enter and is_minor(road) <= is_minor(road_out(leg, number))
            if is_alike and is_side_road(leg, earlier, other) and side_of(road.angle) == side:
                return distance_between(leg, earlier, number)
        earlier -= 1
    return _FAR_BACK_CM


@inline
def _approach_speed(shape: Array, row: int) -> int:
    """That of the fastest segment shortly before. The time of others includes waiting at junctions."""
    speed, at = 0, row
    while at > 0 and shape[row].distance - shape[at].distance < _APPROACH_CM:
        start, end = shape[at - 1], shape[at]
        speed = max(speed, (end.distance - start.distance) * TICKS_PER_SECOND // (end.duration - start.duration + 1))
        at -= 1
    return speed


@inline
def _write_road(leg: Analysis, number: int, cue: Record) -> None:
    manoeuvre = leg.manoeuvres[number]
    named = leg.roads[manoeuvre.named]
    cue.class_before = road_in(leg, number).road_class
    cue.mode_before = _mode_on(leg, road_in(leg, number))
    cue.mode = _mode_on(leg, road_out(leg, number))
    cue.driving_side = kerb_side(leg.traveller, road_out(leg, number)) == LEFT_SIDE
    cue.road_class = named.road_class
    cue.name, cue.ref = named.name, named.ref
    landmark = int(manoeuvre.crossed)
    if is_link(named) and not manoeuvre.feature and manoeuvre.kind not in (DEPART, ARRIVE):
        landmark = _end_of_ramp(leg, int(manoeuvre.end))
    cue.landmark_name = 0 if landmark == NO_ROAD else leg.roads[landmark].name
    cue.landmark_ref = 0 if landmark == NO_ROAD else leg.roads[landmark].ref


@inline
def _mode_on(leg: Analysis, road: Record) -> int:
    return BY_FERRY if road.flags & FERRY else PUSHING if road.flags & PUSHED else leg.traveller.mode


@inline
def _end_of_ramp(leg: Analysis, start: int) -> int:
    """The road to which the path's links lead from here, beyond any roundabout at their end. Else NO_ROAD."""
    for number in range(start + 1, len(leg.intersections) - 1):
        road = road_out(leg, number)
        if distance_between(leg, start, number) > _RAMP_REACH_CM:
            break
        if not (is_link(road) or is_on_roundabout(road)):
            return int(leg.intersections[number].road_out)
    return NO_ROAD
