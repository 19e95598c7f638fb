"""The place on one segment that could stand for a coordinate, and how good it is."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.core.sphere import METRES_PER_UNIT, bearing_between, nearest_share, turn_angle, wrapped
from roadstar.graph.network import BACKWARD, BOTH_DIRECTIONS, FERRY, FORWARD, OTHER_SIDE, TUNNEL, Edges
from roadstar.graph.sections import rows_of
from roadstar.spatial.open_roads import OpenRoads, is_built, open_directions
from roadstar.spatial.snaps import ANY_SIDE, ANY_SPREAD, NO_EDGE, SnapGraph, SnapPolicy

_ON_THE_ROAD_M = 0.1  # So near, a point is on neither side.
# Nobody stands in a tunnel or on a ferry route, unless there is nothing else for far around.
_COVERED_FACTOR, _COVERED_M = 10.0, 30.0
_NO_SLOT = -1


class Probe(NamedTuple):
    """One coordinate, in fixed point, and a plane that touches the globe there."""

    lon: float
    lat: float
    east_scale: float  # metres for each unit of longitude
    constraint: Record
    policy: SnapPolicy
    best: Array  # its snaps so far
    best_closed: Array


class _Segment(NamedTuple):
    """In a probe's plane, with its start as the origin."""

    edge: int
    point: int
    probe_x: float
    probe_y: float
    end_x: float
    end_y: float


class _Place(NamedTuple):
    share: float  # of the segment
    offset: int  # from the start of the edge
    distance_m: float


@inline
def forget(probe: Probe) -> None:
    for snaps in probe.best, probe.best_closed:
        for snap in snaps:
            snap.edge = NO_EDGE
            snap.score = np.inf


@inline
def consider(graph: SnapGraph, roads: OpenRoads, probe: Probe, leaf: int) -> None:
    """Put a segment's nearest open place among the best, if it belongs there."""
    segment = _in_plane(graph, probe, leaf)
    share = _nearest_share(segment)
    distance_m = _distance_at(segment, share)
    if not _may_win(probe, distance_m):
        return

    start, stop = _offsets_of(graph, roads.edges, segment)
    place = _Place(share, int(np.rint(start + share * (stop - start))), distance_m)
    directions = _usable(graph, roads.edges, probe, segment, open_directions(roads, segment.edge, place.offset))
    if directions:
        _offer(graph, roads.edges, probe, segment, place, directions, probe.best)
    else:
        _consider_closed(graph, roads, probe, segment, place)


@subroutine
def _consider_closed(graph: SnapGraph, roads: OpenRoads, probe: Probe, segment: _Segment, closed: _Place) -> None:
    """Note the place if only a closure is against it. The nearest open one then lies at an end of a closed section."""
    edges, edge = roads.edges, segment.edge
    built = FORWARD * is_built(edges, 2 * edge) + BACKWARD * is_built(edges, 2 * edge + 1)
    directions = _usable(graph, edges, probe, segment, built)
    if not directions:
        return
    _offer(graph, edges, probe, segment, closed, directions, probe.best_closed)

    start, stop = _offsets_of(graph, edges, segment)
    length = roads.vertex_length[edges.dart_first_vertex[2 * edge]]
    for dart in (2 * edge, 2 * edge + 1):
        for row in rows_of(roads.closed_sections, dart):
            section = roads.closed_sections[row]
            for along in (section.start, section.stop):
                offset = int64(length - along if dart & 1 else along)
                if not start <= offset <= stop:
                    continue
                share = (offset - start) / (stop - start)
                place = _Place(share, offset, _distance_at(segment, share))
                directions = _usable(graph, edges, probe, segment, open_directions(roads, edge, offset))
                if directions and _may_win(probe, place.distance_m):
                    _offer(graph, edges, probe, segment, place, directions, probe.best)


@inline
def _in_plane(graph: SnapGraph, probe: Probe, leaf: int) -> _Segment:
    point = int64(graph.rtree.point[leaf])
    start, end = graph.points.location[point], graph.points.location[point + 1]
    return _Segment(
        edge=int64(graph.rtree.edge[leaf]),
        point=point,
        probe_x=wrapped(probe.lon - start[0]) * probe.east_scale,
        probe_y=(probe.lat - start[1]) * METRES_PER_UNIT,
        end_x=wrapped(end[0] - start[0]) * probe.east_scale,
        end_y=(end[1] - start[1]) * METRES_PER_UNIT,
    )


@inline
def _nearest_share(segment: _Segment) -> float:
    return nearest_share(segment.probe_x, segment.probe_y, segment.end_x, segment.end_y)


@inline
def _distance_at(segment: _Segment, share: float) -> float:
    east = segment.probe_x - share * segment.end_x
    north = segment.probe_y - share * segment.end_y
    return float(np.sqrt(east * east + north * north))


@inline
def _may_win(probe: Probe, distance_m: float) -> bool:
    is_in_range = probe.policy.min_distance_m <= distance_m <= probe.constraint.radius_m
    return bool(is_in_range and distance_m < probe.best[-1].score)


@inline
def _offsets_of(graph: SnapGraph, edges: Edges, segment: _Segment) -> tuple[int, int]:
    """Of its two ends, from the start of its edge."""
    offset = graph.points.offset
    edge_start = offset[edges.dart_point[2 * segment.edge]]
    return offset[segment.point] - edge_start, offset[segment.point + 1] - edge_start


@inline
def _usable(graph: SnapGraph, edges: Edges, probe: Probe, segment: _Segment, directions: int) -> int:
    """Those of the directions that meet the probe's constraint."""
    constraint = probe.constraint
    has_sides = directions == BOTH_DIRECTIONS and constraint.side != ANY_SIDE
    if has_sides and _distance_at(segment, _nearest_share(segment)) > _ON_THE_ROAD_M:
        rightwards = segment.probe_x * segment.end_y - segment.probe_y * segment.end_x
        side = -constraint.side if edges.flags[segment.edge] & OTHER_SIDE else constraint.side
        directions = FORWARD if rightwards * side > 0 else BACKWARD
    if constraint.spread < ANY_SPREAD:
        start, end = graph.points.location[segment.point], graph.points.location[segment.point + 1]
        deviation = abs(turn_angle(constraint.bearing, bearing_between(start[0], start[1], end[0], end[1])))
        directions &= FORWARD * (deviation <= constraint.spread) + BACKWARD * (180 - deviation <= constraint.spread)
    return directions


@inline
def _offer(
    graph: SnapGraph, edges: Edges, probe: Probe, segment: _Segment, place: _Place, directions: int, best: Array
) -> None:
    score = _score(probe.policy, edges, segment.edge, place.distance_m)
    slot = _make_room(best, segment.edge, score)
    if slot == _NO_SLOT:
        return
    snap = best[slot]
    snap.edge = segment.edge
    snap.point = segment.point
    snap.offset = place.offset
    snap.directions = directions
    snap.score = score
    start, end = graph.points.location[segment.point], graph.points.location[segment.point + 1]
    snap.lon = np.rint(wrapped(start[0] + place.share * wrapped(end[0] - start[0])))
    snap.lat = np.rint(start[1] + place.share * (end[1] - start[1]))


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
