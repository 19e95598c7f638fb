"""The *track* is all that was travelled by the chosen states' account: each *passage* along a vertex, and its segments.

A *reading* is a distance along the track, as an odometer would show it. It counts on from one matching to the next.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.sphere import wrapped
from roadstar.graph.network import arc_between
from roadstar.graph.segment_times import duration_along
from roadstar.matching.decoding import Decoding
from roadstar.matching.states import AFRESH, ONWARD, TURNED_ROUND
from roadstar.query.graph import LineGraph, QueryGraph

PASSAGE = record_type(
    vertex=np.int32,
    start=np.int32,  # along the vertex
    stop=np.int32,
    link=np.int32,  # how it follows the passage before
    # These count to the start of the vertex, as if the passage had begun there.
    reading=np.int64,
    duration=np.int64,
    turning=np.int64,  # the part of the duration that is spent on turns
    cost=np.int64,
)
TRACK_SEGMENT = record_type(
    passage=np.int32,
    tail=np.int32,  # points of the roads
    head=np.int32,
    start=np.int64,  # the readings between which it is travelled
    stop=np.int64,
    tail_reading=np.int64,  # those that its two points would have
    head_reading=np.int64,
)
ANCHOR = record_type(passage=np.int64, reading=np.int64)  # where a state lies
_NO_SEGMENTS = np.empty(0, TRACK_SEGMENT)


class Track(NamedTuple):
    passages: Array
    segments: Array
    anchors: Array  # one for each chosen state


class Totals(NamedTuple):
    """From the start of the track."""

    reading: int
    duration: int
    cost: int


def track_of(graph: QueryGraph, decoding: Decoding) -> Track:
    roads, chosen, trail = graph.line_graph, decoding.chosen, decoding.trellis.trail
    room = Track(np.empty(len(chosen) + trail.size.item(), PASSAGE), _NO_SEGMENTS, np.empty(len(chosen), ANCHOR))
    count, max_segments = _list_passages(roads, graph.network.edges.dart_first_vertex, chosen, trail.vertices, room)
    passages, segments = room.passages[:count], np.empty(max_segments, TRACK_SEGMENT)
    return Track(passages, segments[: _list_segments(roads, passages, segments)], room.anchors)


@kernel
def _list_passages(roads: LineGraph, first_vertex: Array, chosen: Array, trail: Array, room: Track) -> tuple[int, int]:
    """Gives their number, and that of the segments of their vertices."""
    vertices, passages, anchors = roads.graph.vertices, room.passages, room.anchors
    count = 0
    for number, state in enumerate(chosen):
        if state.link == AFRESH:
            count += 1
            _resume(roads, passages[:count], state.vertex, state.along)
        elif state.link == TURNED_ROUND:
            turning = passages[count - 1]
            reverse = first_vertex[vertices.dart[turning.vertex] ^ 1]
            count += 1
            _resume(roads, passages[:count], reverse, vertices.length[reverse] - turning.stop)
        if state.link != ONWARD:
            passages[count - 1].link = state.link
        for turn in range(state.stop_turn - 1, state.first_turn - 1, -1):
            _turn_onto(roads, passages[count - 1], passages[count], trail[turn])
            count += 1
        passages[count - 1].stop = state.along
        anchors[number].passage = count - 1
        anchors[number].reading = passages[count - 1].reading + state.along

    max_segments = 0
    for passage in passages[:count]:
        dart = vertices.dart[passage.vertex]
        max_segments += abs(int64(roads.dart_point[dart ^ 1]) - int64(roads.dart_point[dart]))
    return count, max_segments


@subroutine
def _resume(roads: LineGraph, passages: Array, vertex: int, along: int) -> None:
    """Start the last passage in mid-vertex, with the totals at which the one before stops."""
    new = passages[len(passages) - 1]
    new.vertex = vertex
    new.start = new.stop = along
    new.reading = new.duration = new.turning = new.cost = 0
    skipped = totals_at(roads, new, along)
    if len(passages) > 1:
        before = passages[len(passages) - 2]
        new.reading, new.duration, new.cost = totals_at(roads, before, before.stop)
        new.turning = before.turning
    new.reading -= skipped.reading
    new.duration -= skipped.duration
    new.cost -= skipped.cost


@inline
def _turn_onto(roads: LineGraph, before: Record, new: Record, vertex: int) -> None:
    turns, vertices, metric = roads.graph
    arc = arc_between(turns, before.vertex, vertex)
    before.stop = vertices.length[before.vertex]
    new.vertex = vertex
    new.start = 0
    new.link = ONWARD
    new.reading = before.reading + before.stop
    new.duration = before.duration + metric.vertex_duration[before.vertex] + turns.duration[arc]
    new.turning = before.turning + turns.duration[arc]
    new.cost = before.cost + metric.arc_cost[arc]


@subroutine
def totals_at(roads: LineGraph, passage: Record, along: int) -> Totals:
    vertices, metric, vertex = roads.graph.vertices, roads.graph.metric, passage.vertex
    length = vertices.length[vertex]
    duration = duration_along(roads.times, vertices.dart[vertex], along, length, metric.vertex_duration[vertex])
    cost = metric.vertex_cost[vertex] * int64(along) // length
    return Totals(passage.reading + along, passage.duration + duration, passage.cost + cost)


@subroutine
def location_at(location: Array, segment: Record, reading: int) -> tuple[int, int]:
    tail, head = location[segment.tail], location[segment.head]
    share = (reading - segment.tail_reading) / (segment.head_reading - segment.tail_reading)
    lon = wrapped(tail[0] + share * wrapped(1.0 * head[0] - tail[0]))
    return int(np.rint(lon)), int(np.rint(tail[1] + share * (head[1] - tail[1])))


@kernel
def _list_segments(roads: LineGraph, passages: Array, segments: Array) -> int:
    """Each passage has at least one, even if it has no length."""
    offset = roads.points.offset
    count = 0
    for number, passage in enumerate(passages):
        dart = roads.graph.vertices.dart[passage.vertex]
        first, last = int64(roads.dart_point[dart]), int64(roads.dart_point[dart ^ 1])
        step = -1 if dart & 1 else 1
        for tail in range(first, last, step):
            tail_along, head_along = abs(offset[tail] - offset[first]), abs(offset[tail + step] - offset[first])
            if head_along <= passage.start and head_along < passage.stop:
                continue
            segment = segments[count]
            segment.passage = number
            segment.tail, segment.head = tail, tail + step
            segment.tail_reading = passage.reading + tail_along
            segment.head_reading = passage.reading + head_along
            segment.start = passage.reading + max(tail_along, passage.start)
            segment.stop = passage.reading + min(head_along, passage.stop)
            count += 1
            if head_along >= passage.stop:
                break
    return count
