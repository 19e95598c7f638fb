"""The records that the stages share. Angles are degrees to the right of straight on, and distances centimetres."""

from typing import Any, NamedTuple, get_args

import numpy as np

from roadstar.api.results import ManeuverType
from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline

TRAVEL_MODES = ("driving", "cycling", "walking")
DRIVING, CYCLING, WALKING = range(len(TRAVEL_MODES))

# In OSRM's words. Passing an intersection is none of these.
KINDS: tuple[Any, ...] = ("", *get_args(ManeuverType))
PASS, TURN, CONTINUE, NEW_NAME, END_OF_ROAD, FORK, MERGE, ON_RAMP, OFF_RAMP, NOTIFICATION = range(10)
ENTER_ROUNDABOUT, EXIT_ROUNDABOUT, DEPART, ARRIVE = range(10, len(KINDS))

LEFT_SIDE, NO_SIDE, RIGHT_SIDE = -1, 0, 1  # as the sign of an angle
NO_ROAD = -1

# A turn of more degrees than each of these is slight, plain or sharp.
SLIGHT_ANGLE, PLAIN_ANGLE, SHARP_ANGLE = 20, 44, 128
U_TURN = 180  # Only a true U-turn has this angle.
SHARPEST_TURN = U_TURN - 1

# One of an intersection's roads, as it leads away. The one that is left behind is described as it was travelled.
ROAD = record_type(
    way=np.uint32,
    name=np.uint32,  # a text, like the next
    ref=np.uint32,
    sign=np.uint32,
    bearing=np.int16,
    angle=np.int16,
    flags=np.uint16,
    road_class=np.uint8,
    feature=np.uint8,
    may_enter=np.bool_,
    is_one_way=np.bool_,
    is_backward=np.bool_,  # against its way
    continues=np.bool_,  # It is the same road as the one that is left behind.
)
INTERSECTION = record_type(
    row=np.int32,  # in the shape
    distance=np.int32,  # from the start
    bearing_before=np.int32,
    first_road=np.int32,  # Its roads lie from here to `stop_road`, sorted by bearing.
    stop_road=np.int32,
    road_in=np.int32,
    road_out=np.int32,
    left_sign=np.int32,  # the junction's own, as in a MARK
    right_sign=np.int32,
)
MANOEUVRE = record_type(
    kind=np.int32,
    angle=np.int32,  # as it feels, from the start to the `end`
    side=np.int32,  # to which one keeps, where roads part at a narrow angle
    end=np.int32,  # the intersection at which it is complete
    competitor=np.int32,  # the road that one would most likely take by mistake
    exit=np.int32,  # of a roundabout
    feature=np.int32,
    crossed=np.int32,  # the road, at a crossing
    named=np.int32,  # the road that gives the step its name
    first_lane=np.int32,  # those on the approach, among the graph's
    stop_lane=np.int32,
    valid_lanes=np.int32,  # a bit for each, from the left
)


class GuidedTraveller(NamedTuple):
    mode: int
    keeps_left: bool  # on most of the map
    hears_roundabout_exits: bool


class Analysis(NamedTuple):
    """The first intersection is the departure and the last the arrival. Each has a manoeuvre, if only to pass it."""

    traveller: GuidedTraveller
    shape: Array
    intersections: Array
    manoeuvres: Array
    roads: Array


@inline
def road_in(leg: Analysis, number: int) -> Record:
    return leg.roads[leg.intersections[number].road_in]


@inline
def road_out(leg: Analysis, number: int) -> Record:
    return leg.roads[leg.intersections[number].road_out]


@inline
def roads_at(leg: Analysis, number: int) -> range:
    """Their positions in `leg.roads`."""
    return range(leg.intersections[number].first_road, leg.intersections[number].stop_road)


@inline
def is_side_road(leg: Analysis, number: int, road: int) -> bool:
    intersection = leg.intersections[number]
    return bool(road != intersection.road_in and road != intersection.road_out)


@inline
def road_count(leg: Analysis, number: int) -> int:
    return int(leg.intersections[number].stop_road - leg.intersections[number].first_road)


@inline
def distance_between(leg: Analysis, first: int, second: int) -> int:
    return int(leg.intersections[second].distance - leg.intersections[first].distance)


@inline
def next_manoeuvre(leg: Analysis, number: int) -> int:
    """The arrival is always one."""
    following = number + 1
    while leg.manoeuvres[following].kind == PASS:
        following += 1
    return following


@inline
def side_of(angle: int) -> int:
    return int(angle > 0) - int(angle < 0)
