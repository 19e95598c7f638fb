"""The first stage: what a traveller sees at each intersection of a path. No later one looks at the network."""

from typing import NamedTuple

from roadstar.core.arrays import Array, Record
from roadstar.core.bisection import first_row
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.core.sphere import turn_angle
from roadstar.graph.network import CLOSED, NO_BEARING, PUSHED, SQUARE, Edges, SizeLimits, Turns, is_contraflow
from roadstar.graph.roads import Texts, Ways
from roadstar.graph.signs import NO_SIGN, STAIRS, Signs
from roadstar.guidance.analysis import Analysis
from roadstar.guidance.headings import heading_from, heading_to, reversed_bearing
from roadstar.guidance.roads import STEPS_CLASS, is_same_road

_END_REACH_CM = 1000  # A leg's first segment may be too short to point anywhere.


class Streets(NamedTuple):
    """All that guidance needs of a graph."""

    ways: Ways
    texts: Texts
    signs: Signs
    edges: Edges
    turns: Turns
    vertex_dart: Array
    limits: SizeLimits


class _Turn(NamedTuple):
    vertex: int  # from which it is made
    before: int  # the latest dart that has a length
    after: int


@subroutine
def find_intersections(streets: Streets, path: Array, room: Analysis) -> int:
    """Gives their number, with the departure and the arrival."""
    bearings, shape, intersections = streets.edges.dart_bearing, room.shape, room.intersections
    before = int64(streets.vertex_dart[path[0]])
    _start(intersections[0], shape, 0, 0)
    _add_only_road(streets, intersections[0], before, room.roads)

    count, row, heading = 1, 0, 0
    for position in range(1, len(path)):
        arriving, after = int64(streets.vertex_dart[path[position - 1]]), int64(streets.vertex_dart[path[position]])
        if bearings[arriving] != NO_BEARING:
            before = arriving
            heading = reversed_bearing(bearings[arriving ^ 1])
        if bearings[after] == NO_BEARING:  # An edge of no length is part of the intersection after it.
            continue
        while row + 2 < len(shape) and shape[row + 1].position < position:
            row += 1
        intersection = intersections[count]
        _start(intersection, shape, row, int64(intersections[count - 1].stop_road))
        intersection.bearing_before = heading
        _add_roads(streets, intersection, _Turn(int64(path[position - 1]), before, after), room.roads)
        _add_mark(streets, intersection, after)
        count += 1

    departure, arrival = intersections[0], intersections[count]
    _start(arrival, shape, len(shape) - 1, int64(intersections[count - 1].stop_road))
    _add_only_road(streets, arrival, int64(streets.vertex_dart[path[-1]]), room.roads)
    last_reach = min(arrival.distance - intersections[count - 1].distance, _END_REACH_CM)
    arrival.bearing_before = heading_to(shape, len(shape) - 1, last_reach)
    room.roads[arrival.road_in].bearing = reversed_bearing(arrival.bearing_before)
    room.roads[departure.road_out].bearing = heading_from(shape, 0, min(intersections[1].distance, _END_REACH_CM))
    return count + 1


@inline
def _start(intersection: Record, shape: Array, row: int, first_road: int) -> None:
    intersection.row = row
    intersection.distance = shape[row].distance
    intersection.bearing_before = 0
    intersection.first_road = intersection.stop_road = first_road
    intersection.road_in = intersection.road_out = first_road
    intersection.left_sign = intersection.right_sign = NO_SIGN


@inline
def _add_only_road(streets: Streets, end: Record, dart: int, roads: Array) -> None:
    road = roads[end.first_road]
    _describe(streets, road, dart)
    road.angle = 0
    road.may_enter = road.continues = True
    end.stop_road += 1


@inline
def _add_roads(streets: Streets, intersection: Record, turn: _Turn, roads: Array) -> None:
    edges = streets.edges
    back = int64(streets.vertex_dart[turn.vertex]) ^ 1
    junction = edges.dart_junction[turn.after]
    for listed in edges.junction_dart[edges.junction_first_dart[junction] : edges.junction_first_dart[junction + 1]]:
        dart = int64(listed)
        bearing = reversed_bearing(intersection.bearing_before) if dart == back else edges.dart_bearing[dart]
        may_enter = dart == turn.after or _may_enter(streets, turn.vertex, dart)
        is_in_use = may_enter or dart == back or _is_open(streets, dart) or _is_open(streets, dart ^ 1)
        is_unseen = dart not in (back, turn.after) and _is_unseen(edges, dart, back, turn.after)
        if bearing == NO_BEARING or is_unseen or not is_in_use:
            continue
        slot = _make_room(intersection, roads, bearing)
        _describe(streets, roads[slot], turn.before if dart == back else dart)
        roads[slot].bearing = bearing
        roads[slot].angle = turn_angle(intersection.bearing_before, bearing)
        roads[slot].may_enter = may_enter
        if dart == back:
            intersection.road_in = slot
        if dart == turn.after:
            intersection.road_out = slot

    for road in roads[intersection.first_road : intersection.stop_road]:
        road.continues = is_same_road(streets.texts, roads[intersection.road_in], road)


@inline
def _is_unseen(edges: Edges, dart: int, back: int, after: int) -> bool:
    """A copy of the road taken, or one more line over the square that one is crossing."""
    is_in_square = edges.flags[dart // 2] & edges.flags[back // 2] & edges.flags[after // 2] & SQUARE
    return bool(is_in_square or _overlap(edges, dart, back) or _overlap(edges, dart, after))


@inline
def _overlap(edges: Edges, dart: int, other: int) -> bool:
    """Whether two from one junction are the same road, mapped twice."""
    same_bearing = edges.dart_bearing[dart] == edges.dart_bearing[other]
    return bool(same_bearing and edges.dart_junction[dart ^ 1] == edges.dart_junction[other ^ 1])


@inline
def _make_room(intersection: Record, roads: Array, bearing: int) -> int:
    """In the order of bearings. Gives the free place."""
    slot = int64(intersection.stop_road)
    while slot > intersection.first_road and roads[slot - 1].bearing > bearing:
        roads[slot] = roads[slot - 1]
        slot -= 1
    if slot < intersection.stop_road:
        intersection.road_in += intersection.road_in >= slot
        intersection.road_out += intersection.road_out >= slot
    intersection.stop_road += 1
    return slot


@inline
def _describe(streets: Streets, road: Record, dart: int) -> None:
    ways, edges, signs = streets.ways, streets.edges, streets.signs
    way = edges.way[dart // 2]
    road.way = way
    road.name = ways.name[way]
    road.ref = ways.ref[way]
    road.road_class = ways.road_class[way]
    road.flags = edges.flags[dart // 2] | PUSHED * is_contraflow(edges.flags, dart)
    road.sign = signs.way_sign[way, dart & 1]
    road.feature = signs.signs[road.sign].feature
    if road.road_class == STEPS_CLASS and not road.feature:  # A graph of format 1 has only the class.
        road.feature = STAIRS
    road.is_backward = dart & 1
    has_no_way_back = edges.dart_first_vertex[dart ^ 1] == edges.dart_first_vertex[(dart ^ 1) + 1]
    road.is_one_way = has_no_way_back or is_contraflow(edges.flags, dart ^ 1)


@inline
def _add_mark(streets: Streets, intersection: Record, after: int) -> None:
    signs, way = streets.signs, streets.edges.way[after // 2]
    for mark in signs.marks[signs.way_first_mark[way] : signs.way_first_mark[way + 1]]:
        if mark.point == streets.edges.dart_point[after]:
            intersection.left_sign = mark.left_sign
            intersection.right_sign = mark.right_sign


@inline
def _may_enter(streets: Streets, vertex: int, dart: int) -> bool:
    """As the signs have it. One does not count on pushing past a "no entry"."""
    for arc in range(streets.turns.first_out[vertex], streets.turns.first_out[vertex + 1]):
        if streets.vertex_dart[streets.turns.head[arc]] == dart:
            return _is_open(streets, dart) and not is_contraflow(streets.edges.flags, dart)
    return False


@inline
def _is_open(streets: Streets, dart: int) -> bool:
    """A road that opens only at certain times is closed in the network of a request without one."""
    first_vertex, limits = streets.edges.dart_first_vertex, streets.limits
    vertex = int64(first_vertex[dart])
    if vertex == first_vertex[dart + 1]:
        return False
    row = first_row(limits.vertex, vertex)
    return bool(row == len(limits.vertex) or limits.vertex[row] != vertex or limits.vertex_limit[row, 0] != CLOSED)
