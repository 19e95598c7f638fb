"""Finding the nearest places on open roads, by branch and bound in the R-tree.

A score is never less than the distance, so a box further off than the worst score so far holds nothing better.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, bearing_between, metres_between, turn_angle, wrapped
from roadstar.core.units import CM_PER_METRE, DEGREE
from roadstar.graph.network import BACKWARD, BOTH_DIRECTIONS, FERRY, FORWARD, OTHER_SIDE, TUNNEL, Edges
from roadstar.spatial.rtree import EAST, NORTH, SOUTH, WEST, children, prefetch_children, root_level
from roadstar.spatial.snap_ends import list_ends
from roadstar.spatial.snaps import (
    ANY_SIDE,
    ANY_SPREAD,
    NO_EDGE,
    NO_JUNCTION,
    OpenRoads,
    SnapGraph,
    Snapped,
    SnapPolicy,
    SnapRequest,
    is_open,
)

PENDING_BOX = record_type(level=np.int32, box=np.int32, distance_m=np.float64)

_AT_JUNCTION_CM = 10  # Coordinates with six decimals miss a junction by up to 8 cm.
_ON_THE_ROAD_M = 0.1  # So near, a point is on neither side.
# Nobody stands in a tunnel or on a ferry route, unless there is nothing else for far around.
_COVERED_FACTOR, _COVERED_M = 10.0, 30.0
_MIN_SQUARED_LENGTH = 1e-12
_NO_SLOT = -1
# A usual snap opens fewer boxes than this, so the limits on points bound those. Each further box is as much work as
# settling a few vertices.
_FREE_BOXES, _WORK_PER_BOX = 64, 4


class _Probe(NamedTuple):
    """One coordinate, in fixed point, and a plane that touches the globe there."""

    lon: float
    lat: float
    east_scale: float  # metres for each unit of longitude
    constraint: Record
    policy: SnapPolicy


class _Walk(NamedTuple):
    stack: Array
    max_boxes: int


class _Projection(NamedTuple):
    """Where a probe falls on a segment."""

    share: float
    distance_m: float
    rightwards: float  # positive where the probe lies to the right of the way


@kernel
def find_snaps(graph: SnapGraph, roads: OpenRoads, request: SnapRequest, stack: Array, found: Snapped) -> int:
    """Gives how many points it snapped within the request's work limit. Only if that is all is `found` complete."""
    work = 0
    for row, coordinate in enumerate(request.coordinates):
        lon, lat = coordinate[0] * DEGREE, coordinate[1] * DEGREE
        east_scale = np.cos(lat * RADIANS_PER_UNIT) * METRES_PER_UNIT
        probe = _Probe(lon, lat, east_scale, request.constraints[row % len(request.constraints)], request.policy)
        max_boxes = _FREE_BOXES + (request.work_limit - work) // _WORK_PER_BOX
        boxes = _search(graph, roads, probe, _Walk(stack, max_boxes), found.snaps[row])
        if boxes > max_boxes:
            return row
        work += max(0, boxes - _FREE_BOXES) * _WORK_PER_BOX
        for snap in found.snaps[row]:
            if snap.edge != NO_EDGE:
                _complete(graph, roads.edges, probe, snap)
    list_ends(graph, roads, found)
    return len(request.coordinates)


@inline
def _search(graph: SnapGraph, roads: OpenRoads, probe: _Probe, walk: _Walk, best: Array) -> int:
    """Gives the number of boxes opened, which exceeds the limit if it gave up."""
    rtree, stack = graph.rtree, walk.stack
    for snap in best:
        snap.edge = NO_EDGE
        snap.score = np.inf
    _push(stack[:1], root_level(rtree), len(rtree.box) - 1, 0.0)
    size = 1
    opened = 0
    while size and opened <= walk.max_boxes:
        size -= 1
        reach_m = min(probe.constraint.radius_m, best[-1].score)
        if stack[size].distance_m > reach_m:
            continue
        opened += 1
        level, box = stack[size].level, stack[size].box
        if level == 0:
            for segment in children(rtree, level, box):
                prefetch(graph.points.location[rtree.point[segment]])
                prefetch(roads.edges.dart_first_vertex[2 * rtree.edge[segment] :])
            for segment in children(rtree, level, box):
                _consider(graph, roads, probe, segment, best)
            continue

        first_sibling = size
        for child in children(rtree, level, box):
            distance_m = _distance_to_box(probe, rtree.box[child])
            if distance_m <= reach_m:
                size += 1
                _push(stack[first_sibling:size], level - 1, child, distance_m)
                prefetch_children(rtree, level - 1, child)
    return opened


@inline
def _push(siblings: Array, level: int, box: int, distance_m: float) -> None:
    """Add a box to its siblings, whose last place is free, so that the nearest is on top."""
    slot = len(siblings) - 1
    while slot and siblings[slot - 1].distance_m < distance_m:
        siblings[slot] = siblings[slot - 1]
        slot -= 1
    siblings[slot].level = level
    siblings[slot].box = box
    siblings[slot].distance_m = distance_m


@inline
def _distance_to_box(probe: _Probe, box: Array) -> float:
    off_centre = abs(wrapped(probe.lon - (box[WEST] + box[EAST]) / 2))
    east = max(0.0, off_centre - (box[EAST] - box[WEST]) / 2) * probe.east_scale
    north = max(0.0, box[SOUTH] - probe.lat, probe.lat - box[NORTH]) * METRES_PER_UNIT
    return float(np.sqrt(east * east + north * north))


@inline
def _consider(graph: SnapGraph, roads: OpenRoads, probe: _Probe, segment: int, best: Array) -> None:
    """Put a segment's nearest place among the best, if it belongs there."""
    points, edges = graph.points, roads.edges
    edge, point = graph.rtree.edge[segment], graph.rtree.point[segment]
    start, end = points.location[point], points.location[point + 1]
    share, distance_m, rightwards = _project(probe, start, end)
    if distance_m >= best[-1].score or not probe.policy.min_distance_m <= distance_m <= probe.constraint.radius_m:
        return

    directions = FORWARD * is_open(roads, 2 * edge) + BACKWARD * is_open(roads, 2 * edge + 1)
    if directions == BOTH_DIRECTIONS and probe.constraint.side != ANY_SIDE and distance_m > _ON_THE_ROAD_M:
        side = -probe.constraint.side if edges.flags[edge] & OTHER_SIDE else probe.constraint.side
        directions = FORWARD if rightwards * side > 0 else BACKWARD
    if probe.constraint.spread < ANY_SPREAD:
        directions &= _directions_along_bearing(probe.constraint, start, end)
    if not directions:
        return

    score = _score(probe.policy, edges, edge, distance_m)
    slot = _make_room(best, edge, score)
    if slot == _NO_SLOT:
        return
    snap = best[slot]
    snap.edge = edge
    snap.point = point
    snap.directions = directions
    snap.score = score
    snap.lon = np.rint(wrapped(start[0] + share * wrapped(end[0] - start[0])))
    snap.lat = np.rint(start[1] + share * (end[1] - start[1]))
    along_way = points.offset[point] + share * (points.offset[point + 1] - points.offset[point])
    snap.offset = np.rint(along_way) - points.offset[edges.dart_point[2 * edge]]


@inline
def _project(probe: _Probe, start: Array, end: Array) -> _Projection:
    x = wrapped(probe.lon - start[0]) * probe.east_scale
    y = (probe.lat - start[1]) * METRES_PER_UNIT
    along_x = wrapped(end[0] - start[0]) * probe.east_scale
    along_y = (end[1] - start[1]) * METRES_PER_UNIT
    share = (x * along_x + y * along_y) / max(along_x * along_x + along_y * along_y, _MIN_SQUARED_LENGTH)
    share = min(1.0, max(0.0, share))
    distance_m = np.sqrt((x - share * along_x) ** 2 + (y - share * along_y) ** 2)
    return _Projection(share, distance_m, x * along_y - y * along_x)


@inline
def _directions_along_bearing(constraint: Record, start: Array, end: Array) -> int:
    deviation = abs(turn_angle(constraint.bearing, bearing_between(start[0], start[1], end[0], end[1])))
    return int(FORWARD * (deviation <= constraint.spread) + BACKWARD * (180 - deviation <= constraint.spread))


@inline
def _score(policy: SnapPolicy, edges: Edges, edge: int, distance_m: float) -> float:
    score = distance_m
    if policy.prefers_open_air and edges.flags[edge] & (TUNNEL | FERRY):
        score = score * _COVERED_FACTOR + _COVERED_M
    if policy.prefers_connected:
        score += edges.isolation[edge]
    return score


@inline
def _make_room(best: Array, edge: int, score: float) -> int:
    """The slot for a new snap, which displaces its edge's earlier one or else the worst, unless it is no better."""
    slot = 0
    while slot < len(best) - 1 and best[slot].edge != edge:
        slot += 1
    if score >= best[slot].score:
        return _NO_SLOT
    while slot and best[slot - 1].score > score:
        best[slot] = best[slot - 1]
        slot -= 1
    return slot


@inline
def _complete(graph: SnapGraph, edges: Edges, probe: _Probe, snap: Record) -> None:
    """Name a snap's road, pull it onto a junction that it all but touches, and measure its true distance."""
    points = graph.points
    snap.component = edges.component[snap.edge]
    snap.name = graph.way_name[edges.way[snap.edge]]
    snap.junction = NO_JUNCTION

    start = points.offset[edges.dart_point[2 * snap.edge]]
    length = points.offset[edges.dart_point[2 * snap.edge + 1]] - start
    if min(snap.offset, length - snap.offset) <= _AT_JUNCTION_CM:
        is_at_far_end = 2 * snap.offset > length
        dart = 2 * snap.edge + is_at_far_end
        point = edges.dart_point[dart]
        snap.offset = points.offset[point] - start
        snap.lon, snap.lat = points.location[point, 0], points.location[point, 1]
        has_free_side = probe.constraint.side == ANY_SIDE or snap.directions == BOTH_DIRECTIONS
        if probe.constraint.spread >= ANY_SPREAD and has_free_side:
            snap.junction = edges.dart_junction[dart]

    metres = metres_between(probe.lon, probe.lat, 1.0 * snap.lon, 1.0 * snap.lat)
    snap.distance_m = np.rint(metres * CM_PER_METRE) / CM_PER_METRE
