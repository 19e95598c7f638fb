"""Finding the nearest spots on usable roads, by branch and bound in the segment index."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, Record, record_reader, record_type
from roadstar.compiling.decorators import inline, kernel
from roadstar.graph.network import FERRY, TUNNEL, Edges
from roadstar.graph.roads import Points
from roadstar.snapping.index import SegmentIndex, children
from roadstar.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, bearing_between, metres_between, turn_angle, wrapped
from roadstar.units import CM_PER_METRE, DEGREE, INFINITY

NO_EDGE = NO_JUNCTION = -1
FORWARD, BACKWARD = 1, 2
ANY_SIDE, ON_THE_RIGHT, ON_THE_LEFT = 0, 1, -1
# What a request asks of one point, as the columns of a float array. A spread of 180 allows any bearing.
RADIUS, BEARING, SPREAD, SIDE = range(4)

_AT_JUNCTION_CM = 10  # Coordinates with six decimals miss a junction by up to 8 cm.
# Nobody stands in a tunnel or on a ferry route, unless there is nothing else for far around.
_COVERED_FACTOR, _COVERED_M = 10.0, 30.0


class Spot(NamedTuple):
    edge: int
    point: int  # where its segment starts
    offset: int  # centimetres from the start of the edge
    junction: int  # set where any road of a junction will do
    directions: int
    component: int
    name: int  # a text
    lon: int
    lat: int
    distance_m: float
    score: float


SPOT = record_type(**dict.fromkeys(Spot._fields[:-2], np.int32), distance_m=np.float64, score=np.float64)
read_spots = record_reader(Spot, SPOT)
PENDING_BOX = record_type(level=np.int32, box=np.int32, distance_m=np.float64)


class Usable(NamedTuple):
    vertex_cost: Array
    closed_vertices: Array


class Preferences(NamedTuple):
    connected: bool  # Pass over scraps of road that lead nowhere.
    open_air: bool  # Pass over tunnels and ferries.
    least_distance_m: float


@inline
def is_usable(edges: Edges, usable: Usable, dart: int) -> bool:
    vertex = edges.dart_first_vertex[dart]
    if vertex == edges.dart_first_vertex[dart + 1]:
        return False
    return bool(usable.vertex_cost[vertex] < INFINITY and not usable.closed_vertices[vertex])


@kernel
def find_spots(
    points: Points,
    way_name: Array,
    edges: Edges,
    index: SegmentIndex,
    usable: Usable,
    coordinates: Array,
    wishes: Array,
    preferences: Preferences,
    stack: Array,
    spots: Array,
) -> None:
    """Fill each coordinate's row of `spots` with the best on different edges, then with NO_EDGE."""
    top_level = len(index.level_first_box) - 2
    for row in range(len(coordinates)):
        lon, lat = coordinates[row, 0] * DEGREE, coordinates[row, 1] * DEGREE
        east_scale = np.cos(lat * RADIANS_PER_UNIT) * METRES_PER_UNIT
        wish, found = wishes[row % len(wishes)], spots[row]
        for spot in found:
            spot.edge, spot.score = NO_EDGE, np.inf
        size = _push(stack, 0, 0, top_level, len(index.box) - 1, 0.0)
        while size:
            size -= 1
            reach_m = min(wish[RADIUS], found[-1].score)
            if stack[size].distance_m > reach_m:
                continue
            level, siblings = stack[size].level, size
            first, stop = children(index, level, stack[size].box)
            for child in range(first, stop):
                if level:
                    distance_m = _box_distance(index.box[child], lon, lat, east_scale)
                    if distance_m <= reach_m:
                        size = _push(stack, siblings, size, level - 1, child, distance_m)
                else:
                    edge, point = index.edge[child], index.point[child]
                    _consider(points, edges, usable, edge, point, lon, lat, east_scale, wish, preferences, found)
        for spot in found:
            if spot.edge != NO_EDGE:
                spot.component, spot.name = edges.component[spot.edge], way_name[edges.way[spot.edge]]
                _settle(points, edges, spot, lon, lat, wish)


@inline
def _push(stack: Array, siblings: int, size: int, level: int, box: int, distance_m: float) -> int:
    """Add a box among its siblings, so that the nearest is on top."""
    slot = size
    while slot > siblings and stack[slot - 1].distance_m < distance_m:
        stack[slot] = stack[slot - 1]
        slot -= 1
    stack[slot].level, stack[slot].box, stack[slot].distance_m = level, box, distance_m
    return size + 1


@inline
def _box_distance(box: Array, lon: float, lat: float, east_scale: float) -> float:
    east = max(0.0, abs(wrapped(lon - (box[0] + box[2]) / 2)) - (box[2] - box[0]) / 2) * east_scale
    north = max(0.0, box[1] - lat, lat - box[3]) * METRES_PER_UNIT
    return float(np.sqrt(east * east + north * north))


@inline
def _consider(
    points: Points,
    edges: Edges,
    usable: Usable,
    edge: int,
    point: int,
    lon: float,
    lat: float,
    east_scale: float,
    wish: Array,
    preferences: Preferences,
    found: Array,
) -> None:
    """Project the coordinate onto one segment, on a plane that touches the globe at the coordinate."""
    start_lon, start_lat = points.location[point, 0], points.location[point, 1]
    end_lon, end_lat = points.location[point + 1, 0], points.location[point + 1, 1]
    x, y = wrapped(lon - start_lon) * east_scale, (lat - start_lat) * METRES_PER_UNIT
    along_x, along_y = wrapped(end_lon - start_lon) * east_scale, (end_lat - start_lat) * METRES_PER_UNIT
    share = min(1.0, max(0.0, (x * along_x + y * along_y) / max(along_x * along_x + along_y * along_y, 1e-12)))
    score = distance = np.sqrt((x - share * along_x) ** 2 + (y - share * along_y) ** 2)
    if distance >= found[-1].score or not preferences.least_distance_m <= distance <= wish[RADIUS]:
        return
    if preferences.open_air and edges.flags[edge] & (TUNNEL | FERRY):
        score = score * _COVERED_FACTOR + _COVERED_M
    if preferences.connected:
        score += edges.isolation[edge]

    directions = FORWARD * is_usable(edges, usable, 2 * edge) + BACKWARD * is_usable(edges, usable, 2 * edge + 1)
    rightwards = x * along_y - y * along_x
    if directions == FORWARD | BACKWARD and wish[SIDE] != ANY_SIDE and distance > 0.1:
        directions = FORWARD if rightwards * wish[SIDE] > 0 else BACKWARD
    if wish[SPREAD] < 180:
        deviation = abs(turn_angle(wish[BEARING], bearing_between(start_lon, start_lat, end_lon, end_lat)))
        directions &= FORWARD * (deviation <= wish[SPREAD]) + BACKWARD * (180 - deviation <= wish[SPREAD])
    slot = _make_room(found, edge, score) if directions else -1
    if slot >= 0:
        spot = found[slot]
        spot.edge, spot.point, spot.directions, spot.score = edge, point, directions, score
        spot.lon = np.rint(wrapped(start_lon + share * wrapped(end_lon - start_lon)))
        spot.lat = np.rint(start_lat + share * (end_lat - start_lat))
        offset = points.offset[point] + share * (points.offset[point + 1] - points.offset[point])
        spot.offset = np.rint(offset) - points.offset[edges.dart_point[2 * edge]]


@inline
def _make_room(found: Array, edge: int, score: float) -> int:
    """The slot for a new spot, which displaces its edge's earlier one or else the worst; -1 if it is no better."""
    slot = 0
    while slot < len(found) - 1 and found[slot].edge != edge:
        slot += 1
    if score >= found[slot].score:
        return -1
    while slot and found[slot - 1].score > score:
        found[slot] = found[slot - 1]
        slot -= 1
    return slot


@inline
def _settle(points: Points, edges: Edges, spot: Record, lon: float, lat: float, wish: Array) -> None:
    """Pull a spot onto a junction that it all but touches, and measure its true distance."""
    spot.junction = NO_JUNCTION
    start = points.offset[edges.dart_point[2 * spot.edge]]
    length = points.offset[edges.dart_point[2 * spot.edge + 1]] - start
    if min(spot.offset, length - spot.offset) <= _AT_JUNCTION_CM:
        dart = 2 * spot.edge + (2 * spot.offset > length)
        point = edges.dart_point[dart]
        spot.offset = points.offset[point] - start
        spot.lon, spot.lat = points.location[point, 0], points.location[point, 1]
        if wish[SPREAD] >= 180 and (wish[SIDE] == ANY_SIDE or spot.directions == FORWARD | BACKWARD):
            spot.junction = edges.dart_junction[dart]
    spot.distance_m = np.rint(metres_between(lon, lat, 1.0 * spot.lon, 1.0 * spot.lat) * CM_PER_METRE) / CM_PER_METRE
