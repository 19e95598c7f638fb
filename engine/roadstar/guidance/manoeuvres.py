"""Cutting a leg at its manoeuvres. Junctions that a traveller takes in one go make one manoeuvre."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, Record, record_reader, record_type
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import Edges
from roadstar.graph.roads import Ways
from roadstar.guidance.classification import (
    ARRIVE,
    CONTINUE,
    DEPART,
    END_OF_ROAD,
    ENTER_RING,
    FORK,
    MERGE,
    NEW_NAME,
    NOTIFICATION,
    OFF_RAMP,
    PASS,
    TURN,
)
from roadstar.sphere import bearing_between

# From left to right, so that a direction's place in the list is its distance from straight on.
MODIFIERS = ("sharp left", "left", "slight left", "straight", "slight right", "right", "sharp right", "uturn", None)
_STRAIGHT, _U_TURN, _NO_MODIFIER = 3, 7, 8
_ONE_MANOEUVRE_CM = 2000  # Crossing a central reservation, or a staggered junction.


class Manoeuvre(NamedTuple):
    kind: int
    modifier: int
    bearing_before: int
    bearing_after: int
    angle: int
    exit: int
    passage: int  # the first of its step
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


@kernel
def find_manoeuvres(
    ways: Ways,
    edges: Edges,
    vertex_dart: Array,
    path: Array,
    shape: Array,
    passages: Array,
    keeps_left: bool,
    found: Array,
) -> int:
    """From the departure to the arrival, each with the road that follows it. Gives their number."""
    _start(found[0], DEPART, 0, 0, shape, 0, 0, _bearing(shape[0], shape[1]))
    _name(found[0], ways, edges, vertex_dart[path[0]])
    count = 1
    for number, passage in enumerate(passages):
        if passage.kind == PASS:
            continue
        earlier, new = found[count - 1], found[count]
        bearings = passage.bearing_before, passage.bearing_after
        _start(new, passage.kind, number, passage.position, shape, passage.row, bearings[0], bearings[1])
        _name(new, ways, edges, vertex_dart[path[passage.position]])
        new.angle, new.exit = passage.angle, passage.ring_exits
        new.modifier = _modifier(passage.kind, passage.angle, passage.rival_angle, keeps_left)
        if new.kind == NEW_NAME and new.name == earlier.name and new.ref == earlier.ref:  # It came back after a gap.
            continue
        is_absorbed = count > 1 and new.distance - earlier.distance < _ONE_MANOEUVRE_CM and _absorb(earlier, new)
        if is_absorbed:
            _name(earlier, ways, edges, vertex_dart[path[passage.position]])
        count += not is_absorbed
    _start(found[count], ARRIVE, len(passages), len(path) - 1, shape, len(shape) - 1, _bearing(shape[-2], shape[-1]), 0)
    _name(found[count], ways, edges, vertex_dart[path[-1]])
    for number in range(count):
        if found[number].kind == ENTER_RING:  # It is named after the road by which one leaves.
            _name(found[number], ways, edges, vertex_dart[path[found[number + 1].position]])
    return count + 1


@inline
def _start(
    new: Record, kind: int, passage: int, position: int, shape: Array, row: int, before: int, after: int
) -> None:
    new.kind, new.modifier, new.exit, new.passage, new.position = kind, _NO_MODIFIER, 0, passage, position
    new.bearing_before, new.bearing_after, new.row = before, after, row
    new.lon, new.lat = shape[row].lon, shape[row].lat
    new.duration, new.distance = shape[row].duration, shape[row].distance


@inline
def _name(manoeuvre: Record, ways: Ways, edges: Edges, dart: int) -> None:
    way, manoeuvre.flags = edges.way[dart // 2], edges.flags[dart // 2]
    manoeuvre.name, manoeuvre.ref, manoeuvre.destination = ways.name[way], ways.ref[way], ways.destination[way]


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
    if abs(angle) > 150:
        first.kind, angle = CONTINUE, 180
    elif min(abs(first.angle), abs(second.angle)) >= 45:
        return False
    first.angle, first.bearing_after, first.modifier = angle, second.bearing_after, _direction(angle)
    return True


@inline
def _modifier(kind: int, angle: int, rival_angle: int, keeps_left: bool) -> int:
    if kind == MERGE:  # One joins from the kerb, and so moves towards the middle.
        return _STRAIGHT + (1 if keeps_left else -1)
    if kind in (FORK, OFF_RAMP) and abs(angle) < 60:
        return _STRAIGHT + (1 if angle > (rival_angle if abs(rival_angle) <= 180 else 0) else -1)
    return _direction(angle)


@inline
def _direction(angle: int) -> int:
    if abs(angle) > 170:
        return _U_TURN
    sharpness = int(abs(angle) > 20) + int(abs(angle) > 40) + int(abs(angle) > 125)
    return _STRAIGHT + (sharpness if angle > 0 else -sharpness)
