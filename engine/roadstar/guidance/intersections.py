"""What a traveller sees at each intersection of a path."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.bisection import first_row
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.sphere import turn_angle
from roadstar.graph.network import CLOSED, NO_BEARING, ROUNDABOUT, SizeLimits, Turns
from roadstar.guidance.classification import (
    AHEAD_ANGLE,
    ENTER_ROUNDABOUT,
    EXIT_ROUNDABOUT,
    NO_COMPETITOR,
    NO_DART,
    PASS,
    Choice,
    RoadTags,
    classify,
    competes,
    is_noticed,
)

INTERSECTION = record_type(
    position=np.int32,  # It lies between `path[position - 1]` and `path[position]`.
    row=np.int32,  # in the shape
    kind=np.int32,
    angle=np.int32,  # to the right
    competitor_angle=np.int32,
    bearing_before=np.int32,
    bearing_after=np.int32,
    exit=np.int32,  # on entering or leaving a roundabout, the number of the exit taken
    first_road=np.int32,  # Its roads lie from here to `stop_road` in the list of all roads, sorted by bearing.
    stop_road=np.int32,
    road_in=np.int32,
    road_out=np.int32,
)
ROAD = record_type(bearing=np.int16, may_enter=np.bool_)
_NO_ENTRY = -1


class Travel(NamedTuple):
    """A path, and the network that it runs on."""

    tags: RoadTags
    turns: Turns
    vertex_dart: Array
    limits: SizeLimits
    path: Array
    shape: Array


class Analysis(NamedTuple):
    """The intersections that have a side road or need an instruction, and all their roads."""

    intersections: Array
    roads: Array


class _SideRoads(NamedTuple):
    competitor: int
    has_road_ahead: bool
    has_roundabout_exit: bool


def analyse_intersections(travel: Travel, max_roads: int) -> Analysis:
    room = Analysis(np.empty(len(travel.path), INTERSECTION), np.empty(len(travel.path) * max_roads, ROAD))
    return Analysis(room.intersections[: _analyse(travel, room)], room.roads)


@kernel
def _analyse(travel: Travel, found: Analysis) -> int:
    """Gives the number of intersections."""
    edges, path, shape = travel.tags.edges, travel.path, travel.shape
    count = road_count = row = 0
    before = int64(travel.vertex_dart[path[0]])  # the latest dart that has a length
    heading = 0
    roundabout_entry = _NO_ENTRY
    exits_passed = 0
    for position in range(1, len(path)):
        arriving = int64(travel.vertex_dart[path[position - 1]])
        after = int64(travel.vertex_dart[path[position]])
        if edges.dart_bearing[arriving] != NO_BEARING:
            before = arriving
            heading = reversed_bearing(edges.dart_bearing[arriving ^ 1])
        if edges.dart_bearing[after] == NO_BEARING:  # An edge of no length is part of the intersection after it.
            continue
        while row + 2 < len(shape) and shape[row + 1].position < position:
            row += 1

        intersection = found.intersections[count]
        intersection.position = position
        intersection.row = row
        intersection.bearing_before = heading
        intersection.bearing_after = edges.dart_bearing[after]
        intersection.angle = turn_angle(heading, edges.dart_bearing[after])
        intersection.exit = 0
        intersection.first_road = road_count
        side_roads = _list_roads(travel, intersection, before, found.roads)

        was_on_roundabout = edges.flags[before // 2] & ROUNDABOUT
        is_on_roundabout = edges.flags[after // 2] & ROUNDABOUT
        if was_on_roundabout and is_on_roundabout:
            intersection.kind = PASS
            exits_passed += side_roads.has_roundabout_exit
        elif is_on_roundabout:
            intersection.kind = ENTER_ROUNDABOUT
            roundabout_entry = count
            exits_passed = 0
        elif was_on_roundabout:
            intersection.kind = EXIT_ROUNDABOUT
            intersection.exit = exits_passed + 1
        else:
            choice = Choice(before, after, side_roads.competitor, side_roads.has_road_ahead)
            intersection.kind = classify(travel.tags, intersection, choice)
        if (was_on_roundabout or is_on_roundabout) and roundabout_entry != _NO_ENTRY:
            found.intersections[roundabout_entry].exit = exits_passed + 1  # A path that ends on it names the next exit.

        if intersection.kind != PASS or intersection.stop_road - road_count > 2:
            count += 1
            road_count = intersection.stop_road
    return count


@inline
def _list_roads(travel: Travel, intersection: Record, before: int, roads: Array) -> _SideRoads:
    """Add an intersection's roads to the list, and weigh those by which the path neither comes nor goes."""
    tags, edges = travel.tags, travel.tags.edges
    vertex = travel.path[intersection.position - 1]
    back = int64(travel.vertex_dart[vertex]) ^ 1
    after = int64(travel.vertex_dart[travel.path[intersection.position]])
    junction = edges.dart_junction[after]

    intersection.stop_road = intersection.first_road
    intersection.road_in = intersection.road_out = 0
    intersection.competitor_angle = NO_COMPETITOR
    competitor = NO_DART
    has_road_ahead = has_roundabout_exit = False
    for dart in edges.junction_dart[edges.junction_first_dart[junction] : edges.junction_first_dart[junction + 1]]:
        bearing = reversed_bearing(intersection.bearing_before) if dart == back else edges.dart_bearing[dart]
        if bearing == NO_BEARING:
            continue
        may_enter = dart == after or _may_enter(travel, vertex, dart)
        if not (may_enter or dart == back or _is_open(travel, dart) or _is_open(travel, int64(dart) ^ 1)):
            continue
        number = _insert_road(intersection, roads, bearing, may_enter)
        if dart == back:
            intersection.road_in = number
        if dart == after:
            intersection.road_out = number
        if dart in (back, after):
            continue

        angle = turn_angle(intersection.bearing_before, bearing)
        has_road_ahead |= abs(angle) < AHEAD_ANGLE
        if may_enter:
            has_roundabout_exit |= is_noticed(tags, dart) and not edges.flags[dart // 2] & ROUNDABOUT
            if abs(angle) < abs(intersection.competitor_angle) and competes(tags, dart, before, after):
                competitor = int64(dart)
                intersection.competitor_angle = angle
    return _SideRoads(competitor, has_road_ahead, has_roundabout_exit)


@inline
def reversed_bearing(bearing: int) -> int:
    return (bearing + 180) % 360


@inline
def _may_enter(travel: Travel, vertex: int, dart: int) -> bool:
    for arc in range(travel.turns.first_out[vertex], travel.turns.first_out[vertex + 1]):
        if travel.vertex_dart[travel.turns.head[arc]] == dart:
            return _is_open(travel, dart)
    return False


@inline
def _is_open(travel: Travel, dart: int) -> bool:
    """A road that opens only at certain times is closed in the network of a request without one."""
    first_vertex, limits = travel.tags.edges.dart_first_vertex, travel.limits
    vertex = int64(first_vertex[dart])
    if vertex == first_vertex[dart + 1]:
        return False
    row = first_row(limits.vertex, vertex)
    return bool(row == len(limits.vertex) or limits.vertex[row] != vertex or limits.vertex_limit[row, 0] != CLOSED)


@inline
def _insert_road(intersection: Record, roads: Array, bearing: int, may_enter: bool) -> int:
    """In the order of bearings. Gives its number within the intersection, and renumbers the roads that it displaces."""
    slot = intersection.stop_road
    while slot > intersection.first_road and roads[slot - 1].bearing > bearing:
        roads[slot] = roads[slot - 1]
        slot -= 1
    roads[slot].bearing = bearing
    roads[slot].may_enter = may_enter

    number = slot - intersection.first_road
    if intersection.stop_road > intersection.first_road:
        intersection.road_in += intersection.road_in >= number
        intersection.road_out += intersection.road_out >= number
    intersection.stop_road += 1
    return int(number)
