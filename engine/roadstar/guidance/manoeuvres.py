"""Cutting a leg at its manoeuvres. Intersections that a traveller takes in one go make one manoeuvre."""

from typing import NamedTuple, get_args

import numpy as np

from roadstar.api.results import Modifier
from roadstar.core.arrays import Array, Record, record_reader, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.sphere import bearing_between
from roadstar.graph.network import OTHER_SIDE
from roadstar.guidance.classification import (
    AHEAD_ANGLE,
    ARRIVE,
    CONTINUE,
    DEPART,
    END_OF_ROAD,
    ENTER_ROUNDABOUT,
    FORK,
    MERGE,
    NEW_NAME,
    NO_COMPETITOR,
    NOTIFICATION,
    OFF_RAMP,
    PASS,
    SIDE_ANGLE,
    TURN,
)
from roadstar.guidance.intersections import Travel

MODIFIERS = (*get_args(Modifier), None)
_SLIGHT_LEFT, _STRAIGHT, _SLIGHT_RIGHT = 2, 3, 4
_U_TURN, _NO_MODIFIER = 7, 8

# A turn of more degrees than each of these is slight, plain, sharp, or a U-turn.
_SLIGHT_ANGLE, _PLAIN_ANGLE, _SHARP_ANGLE, _U_TURN_ANGLE = 20, 40, 125, 170
_TWO_PART_U_TURN_ANGLE = 150
_ONE_MANOEUVRE_CM = 2000  # Crossing a central reservation, or a staggered junction.


class Manoeuvre(NamedTuple):
    kind: int
    modifier: int
    bearing_before: int
    bearing_after: int
    angle: int
    exit: int
    intersection: int  # the first of its step
    position: int  # in the path
    row: int  # in the shape, whose next four fields these are
    lon: int
    lat: int
    duration: int
    distance: int
    name: int  # of the road that follows, like the rest
    ref: int
    destination: int
    flags: int


MANOEUVRE = record_type(**dict.fromkeys(Manoeuvre._fields, np.int32))
read_manoeuvres = record_reader(Manoeuvre, MANOEUVRE)


def find_manoeuvres(travel: Travel, intersections: Array, *, left_hand_traffic: bool) -> Array:
    """From the departure to the arrival, each with the road that follows it."""
    found = np.zeros(len(intersections) + 2, MANOEUVRE)
    return found[: _find(travel, intersections, left_hand_traffic, found)]


@kernel
def _find(travel: Travel, intersections: Array, left_hand_traffic: bool, found: Array) -> int:
    shape = travel.shape
    departure = found[0]
    _place(departure, DEPART, travel, 0, 0)
    departure.bearing_after = _bearing(shape[0], shape[1])

    count = 1
    for number, intersection in enumerate(intersections):
        if intersection.kind == PASS:
            continue
        earlier, new = found[count - 1], found[count]
        _place(new, intersection.kind, travel, intersection.position, intersection.row)
        new.intersection = number
        new.bearing_before = intersection.bearing_before
        new.bearing_after = intersection.bearing_after
        new.angle = intersection.angle
        new.exit = intersection.exit
        new.modifier = _modifier(intersection, left_hand_traffic != bool(new.flags & OTHER_SIDE))
        if new.kind == NEW_NAME and new.name == earlier.name and new.ref == earlier.ref:  # It came back after a gap.
            continue
        if count > 1 and new.distance - earlier.distance < _ONE_MANOEUVRE_CM and _absorb(earlier, new):
            _name(earlier, travel, new.position)
        else:
            count += 1

    arrival = found[count]
    _place(arrival, ARRIVE, travel, len(travel.path) - 1, len(shape) - 1)
    arrival.intersection = len(intersections)
    arrival.bearing_before = _bearing(shape[-2], shape[-1])

    for number in range(count):
        if found[number].kind == ENTER_ROUNDABOUT:  # It is named after the road by which one leaves.
            _name(found[number], travel, found[number + 1].position)
    return count + 1


@inline
def _place(new: Record, kind: int, travel: Travel, position: int, row: int) -> None:
    """Start a manoeuvre with no direction, at a position of the path and a row of its shape."""
    new.kind = kind
    new.modifier = _NO_MODIFIER
    new.bearing_before = new.bearing_after = new.exit = 0
    new.position = position
    new.row = row
    point = travel.shape[row]
    new.lon, new.lat = point.lon, point.lat
    new.duration, new.distance = point.duration, point.distance
    _name(new, travel, position)


@inline
def _name(manoeuvre: Record, travel: Travel, position: int) -> None:
    ways, edges = travel.tags
    edge = travel.vertex_dart[travel.path[position]] // 2
    way = edges.way[edge]
    manoeuvre.name = ways.name[way]
    manoeuvre.ref = ways.ref[way]
    manoeuvre.destination = ways.destination[way]
    manoeuvre.flags = edges.flags[edge]


@inline
def _bearing(start: Record, end: Record) -> int:
    return int64(bearing_between(start.lon, start.lat, end.lon, end.lat))


@inline
def _absorb(first: Record, second: Record) -> bool:
    """Make the first stand for both, if they feel like one."""
    if second.kind == NEW_NAME:
        return bool(first.kind != NOTIFICATION)
    if first.kind not in (TURN, END_OF_ROAD, CONTINUE) or second.kind not in (TURN, END_OF_ROAD, CONTINUE):
        return False
    angle = first.angle + second.angle
    if abs(angle) > _TWO_PART_U_TURN_ANGLE:
        first.kind = CONTINUE
        angle = 180
    elif min(abs(first.angle), abs(second.angle)) >= AHEAD_ANGLE:
        return False
    first.angle = angle
    first.bearing_after = second.bearing_after
    first.modifier = _direction(angle)
    return True


@inline
def _modifier(intersection: Record, left_hand_traffic: bool) -> int:
    if intersection.kind == MERGE:  # One joins from the kerb, and so moves towards the middle.
        return _SLIGHT_RIGHT if left_hand_traffic else _SLIGHT_LEFT
    if intersection.kind in (FORK, OFF_RAMP) and abs(intersection.angle) < SIDE_ANGLE:
        other_angle = 0 if intersection.competitor_angle == NO_COMPETITOR else intersection.competitor_angle
        return _SLIGHT_RIGHT if intersection.angle > other_angle else _SLIGHT_LEFT
    return _direction(intersection.angle)


@inline
def _direction(angle: int) -> int:
    bend = abs(angle)
    if bend > _U_TURN_ANGLE:
        return _U_TURN
    sharpness = int(bend > _SLIGHT_ANGLE) + int(bend > _PLAIN_ANGLE) + int(bend > _SHARP_ANGLE)
    return _STRAIGHT + (sharpness if angle > 0 else -sharpness)
