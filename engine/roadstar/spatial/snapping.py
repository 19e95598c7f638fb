"""Finding the nearest places on open roads, by branch and bound in the R-tree.

A score is never less than the distance, so a box further off than the worst score so far holds nothing better.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, kernel, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, metres_between, wrapped
from roadstar.core.units import CM_PER_METRE, DEGREE
from roadstar.graph.network import BOTH_DIRECTIONS
from roadstar.spatial.open_roads import OpenRoads, open_directions
from roadstar.spatial.rtree import EAST, NORTH, SOUTH, WEST, children, prefetch_children, root_level
from roadstar.spatial.snap_candidates import Probe, consider, forget
from roadstar.spatial.snap_ends import list_ends
from roadstar.spatial.snaps import ANY_SIDE, ANY_SPREAD, NO_EDGE, NO_JUNCTION, SnapGraph, Snapped, SnapRequest

PENDING_BOX = record_type(level=np.int32, box=np.int32, distance_m=np.float64)

_AT_JUNCTION_CM = 10  # Coordinates with six decimals miss a junction by up to 8 cm.
_MOVED_M = 0.1  # A point whose snap is no worse than this for a closure has not been moved.
# A usual snap opens fewer boxes than this, so the limits on points bound those. Each further box is as much work as
# settling a few vertices.
_FREE_BOXES, _WORK_PER_BOX = 64, 4


class _Walk(NamedTuple):
    stack: Array
    max_boxes: int


@kernel
def find_snaps(graph: SnapGraph, roads: OpenRoads, request: SnapRequest, stack: Array, found: Snapped) -> int:
    """`snap_points`, for Python to call."""
    return snap_points(graph, roads, request, stack, found)


@subroutine
def snap_points(graph: SnapGraph, roads: OpenRoads, request: SnapRequest, stack: Array, found: Snapped) -> int:
    """Gives how many points it snapped within the request's work limit. Only if that is all is `found` complete."""
    work = 0
    for row, coordinate in enumerate(request.coordinates):
        lon, lat = coordinate[0] * DEGREE, coordinate[1] * DEGREE
        east_scale = np.cos(lat * RADIANS_PER_UNIT) * METRES_PER_UNIT
        constraint = request.constraints[row % len(request.constraints)]
        probe = Probe(lon, lat, east_scale, constraint, request.policy, found.snaps[row], found.closed_snaps[row])
        max_boxes = _FREE_BOXES + (request.work_limit - work) // _WORK_PER_BOX
        boxes = _search(graph, roads, probe, _Walk(stack, max_boxes))
        if boxes > max_boxes:
            return row
        work += max(0, boxes - _FREE_BOXES) * _WORK_PER_BOX
        for snap in probe.best:
            snap.is_moved = probe.best_closed[0].score + _MOVED_M < snap.score
            if snap.edge != NO_EDGE:
                _complete(graph, roads, probe, snap)
    list_ends(graph, roads, found)
    return len(request.coordinates)


@kernel
def reopen(graph: SnapGraph, roads: OpenRoads, constraint: Array, found: Snapped) -> None:
    """List the ends of one snap again. It may have been found with more closed, or under a stricter constraint."""
    snap = found.snaps[0, 0]
    if constraint[0].side == ANY_SIDE and constraint[0].spread >= ANY_SPREAD:
        snap.directions = open_directions(roads, snap.edge, snap.offset)
    list_ends(graph, roads, found)


@inline
def _search(graph: SnapGraph, roads: OpenRoads, probe: Probe, walk: _Walk) -> int:
    """Gives the number of boxes opened, which exceeds the limit if it gave up."""
    rtree, stack = graph.rtree, walk.stack
    forget(probe)
    _push(stack[:1], root_level(rtree), len(rtree.box) - 1, 0.0)
    size = 1
    opened = 0
    while size and opened <= walk.max_boxes:
        size -= 1
        reach_m = min(probe.constraint.radius_m, probe.best[-1].score)
        if stack[size].distance_m > reach_m:
            continue
        opened += 1
        level, box = stack[size].level, stack[size].box
        if level == 0:
            for segment in children(rtree, level, box):
                prefetch(graph.points.location[rtree.point[segment]])
                prefetch(roads.edges.dart_first_vertex[2 * rtree.edge[segment] :])
            for segment in children(rtree, level, box):
                consider(graph, roads, probe, segment)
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
def _distance_to_box(probe: Probe, box: Array) -> float:
    off_centre = abs(wrapped(probe.lon - (box[WEST] + box[EAST]) / 2))
    east = max(0.0, off_centre - (box[EAST] - box[WEST]) / 2) * probe.east_scale
    north = max(0.0, box[SOUTH] - probe.lat, probe.lat - box[NORTH]) * METRES_PER_UNIT
    return float(np.sqrt(east * east + north * north))


@inline
def _complete(graph: SnapGraph, roads: OpenRoads, probe: Probe, snap: Record) -> None:
    """Name a snap's road, pull it onto a junction that it all but touches, and measure its true distance."""
    points, edges = graph.points, roads.edges
    snap.component = edges.component[snap.edge]
    snap.name = graph.way_name[edges.way[snap.edge]]
    snap.junction = NO_JUNCTION

    start = points.offset[edges.dart_point[2 * snap.edge]]
    length = points.offset[edges.dart_point[2 * snap.edge + 1]] - start
    is_at_far_end = 2 * snap.offset > length
    end_offset = length if is_at_far_end else 0
    is_at_end = abs(snap.offset - end_offset) <= _AT_JUNCTION_CM
    if is_at_end and open_directions(roads, snap.edge, end_offset) & snap.directions == snap.directions:
        dart = 2 * snap.edge + is_at_far_end
        point = edges.dart_point[dart]
        snap.offset = end_offset
        snap.lon, snap.lat = points.location[point, 0], points.location[point, 1]
        has_free_side = probe.constraint.side == ANY_SIDE or snap.directions == BOTH_DIRECTIONS
        if probe.constraint.spread >= ANY_SPREAD and has_free_side:
            snap.junction = edges.dart_junction[dart]

    metres = metres_between(probe.lon, probe.lat, 1.0 * snap.lon, 1.0 * snap.lat)
    snap.distance_m = np.rint(metres * CM_PER_METRE) / CM_PER_METRE
