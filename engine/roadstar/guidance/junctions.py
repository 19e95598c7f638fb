"""What a traveller sees at each junction of a path."""

import numpy as np

from roadstar.arrays import Array, Record, record_type
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import (
    NO_BEARING,
    ROUNDABOUT,
    Edges,
    Network,
    Turns,
)
from roadstar.graph.roads import Ways
from roadstar.guidance.classification import ENTER_RING, LEAVE_RING, NO_RIVAL, PASS, classify, competes, is_noticed
from roadstar.sphere import turn_angle

# A junction, between `path[position - 1]` and `path[position]`.
PASSAGE = record_type(
    position=np.int32,
    row=np.int32,  # in the shape
    kind=np.int32,
    angle=np.int32,  # to the right
    rival_angle=np.int32,  # of the straightest other road that one might take for the way on
    bearing_before=np.int32,
    bearing_after=np.int32,
    ring_exits=np.int32,  # on entering or leaving a roundabout, the number of the exit taken
    first_road=np.int32,  # Its roads lie from here to `stop_road` in the list of all roads, sorted by bearing.
    stop_road=np.int32,
    road_in=np.int32,
    road_out=np.int32,
)


def survey(ways: Ways, network: Network, path: Array, shape: Array, most_roads: int) -> tuple[Array, Array, Array]:
    """The junctions that have a side road or need a word; then each road's bearing, and whether it may be entered."""
    passages = np.empty(len(path), PASSAGE)
    bearings, is_open = np.empty(len(path) * most_roads, np.int32), np.empty(len(path) * most_roads, np.bool_)
    graph = ways, network.edges, network.turns, network.vertices.dart
    count, roads = _survey(*graph, path, shape, passages, bearings, is_open)
    return passages[:count], bearings[:roads], is_open[:roads]


@kernel
def _survey(
    ways: Ways,
    edges: Edges,
    turns: Turns,
    vertex_dart: Array,
    path: Array,
    shape: Array,
    passages: Array,
    bearings: Array,
    is_open: Array,
) -> tuple[int, int]:
    count = roads = ring_exits = heading = row = 0
    ring_entry, before = -1, int64(vertex_dart[path[0]])
    for position in range(1, len(path)):
        arriving, after = int64(vertex_dart[path[position - 1]]), int64(vertex_dart[path[position]])
        if edges.dart_bearing[arriving] != NO_BEARING:
            before, heading = arriving, (edges.dart_bearing[arriving ^ 1] + 180) % 360
        if edges.dart_bearing[after] == NO_BEARING:  # An edge of no length is part of the junction after it.
            continue
        while row + 2 < len(shape) and shape[row + 1].position < position:
            row += 1
        passage = passages[count]
        passage.row = row
        passage.position, passage.bearing_before, passage.bearing_after = position, heading, edges.dart_bearing[after]
        passage.angle, passage.rival_angle = turn_angle(heading, edges.dart_bearing[after]), NO_RIVAL
        passage.first_road = passage.stop_road = roads
        passage.road_in = passage.road_out = passage.ring_exits = 0

        junction, rival, has_ring_exit, has_road_ahead = edges.dart_junction[after], -1, False, False
        for dart in edges.junction_dart[edges.junction_first_dart[junction] : edges.junction_first_dart[junction + 1]]:
            bearing = (heading + 180) % 360 if dart == arriving ^ 1 else edges.dart_bearing[dart]
            if bearing == NO_BEARING:
                continue
            may_enter, angle = _may_enter(turns, vertex_dart, path[position - 1], dart), turn_angle(heading, bearing)
            _insert_road(passage, bearings, is_open, bearing, may_enter, dart == arriving ^ 1, dart == after)
            if dart != after and dart != arriving ^ 1:
                has_road_ahead |= abs(angle) < 45
                is_off_ring = not edges.flags[dart // 2] & ROUNDABOUT
                has_ring_exit |= may_enter and is_off_ring and is_noticed(ways, edges, dart)
                if may_enter and abs(angle) < abs(passage.rival_angle) and competes(ways, edges, dart, before, after):
                    rival, passage.rival_angle = int64(dart), angle

        was_in_ring, is_in_ring = edges.flags[before // 2] & ROUNDABOUT, edges.flags[after // 2] & ROUNDABOUT
        if was_in_ring and is_in_ring:
            passage.kind, ring_exits = PASS, ring_exits + has_ring_exit
        elif is_in_ring:
            passage.kind, ring_entry, ring_exits = ENTER_RING, count, 0
        elif was_in_ring:
            passage.kind, passage.ring_exits = LEAVE_RING, ring_exits + 1
        else:
            passage.kind = classify(ways, edges, passage, before, after, rival, has_road_ahead)
        if (was_in_ring or is_in_ring) and ring_entry >= 0:  # A path that ends in the ring names the next exit.
            passages[ring_entry].ring_exits = ring_exits + 1
        if passage.kind != PASS or passage.stop_road - roads > 2:
            count, roads = count + 1, passage.stop_road
    return count, roads


@inline
def _may_enter(turns: Turns, vertex_dart: Array, vertex: int, dart: int) -> bool:
    for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
        if vertex_dart[turns.head[arc]] == dart:
            return True
    return False


@inline
def _insert_road(
    passage: Record, bearings: Array, is_open: Array, bearing: int, may_enter: bool, is_in: bool, is_out: bool
) -> None:
    slot = passage.stop_road
    while slot > passage.first_road and bearings[slot - 1] > bearing:
        bearings[slot], is_open[slot], slot = bearings[slot - 1], is_open[slot - 1], slot - 1
    bearings[slot], is_open[slot], number = bearing, may_enter, slot - passage.first_road
    had_roads = passage.stop_road > passage.first_road
    passage.road_in = number if is_in else passage.road_in + (had_roads and passage.road_in >= number)
    passage.road_out = number if is_out else passage.road_out + (had_roads and passage.road_out >= number)
    passage.stop_road += 1
