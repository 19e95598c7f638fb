"""The line of a matching, with a point at each stop, how far it runs on each class of road, and its climb."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.graph.classes import ClassDistances
from roadstar.graph.heights import Climb, with_rise
from roadstar.graph.network import CLASS_FLAGS
from roadstar.graph.shapes import SHAPE
from roadstar.matching.track import Track, location_at
from roadstar.query.context import Context
from roadstar.routes.simplification import write_simplified

_FLAGS = tuple(CLASS_FLAGS.values())
_NO_HEIGHTS = frozen(np.empty(0, np.float32))


class _Roads(NamedTuple):
    location: Array
    vertex_dart: Array
    edge_flags: Array
    height: Array  # empty where the graph has none


class MatchingOutline(NamedTuple):
    line: Array  # a shape, with only its locations and points filled
    stop_rows: list[int]
    class_distances: ClassDistances
    climb: Climb


class _Room(NamedTuple):
    rows: Array
    stop_rows: Array
    class_distances: Array
    simplifying: Array


def outline_of(context: Context, track: Track, stops: Array, *, simplifies: bool) -> MatchingOutline:
    network, simplifying = context.graph.network, context.workspace.route_scratch.simplifying
    height = context.graph.relief.height if context.graph.relief else _NO_HEIGHTS
    roads = _Roads(context.graph.roads.points.location, network.vertices.dart, network.edges.flags, height)
    rows = np.zeros(_max_rows(stops), SHAPE)
    room = _Room(rows, np.empty(len(stops), np.int64), np.zeros(len(_FLAGS), np.int64), simplifying)
    climb = _outline(roads, track, stops, simplifies, room)
    stop_rows = room.stop_rows.tolist()
    return MatchingOutline(rows[: stop_rows[-1] + 1], stop_rows, tuple(room.class_distances.tolist()), climb)


def _max_rows(stops: Array) -> int:
    segments = stops["segment"]
    return int(segments.item(-1) - segments.item(0) + len(stops))


@kernel
def _outline(roads: _Roads, track: Track, stops: Array, simplifies: bool, room: _Room) -> Climb:
    rows, climb = room.rows, Climb(0.0, 0.0)
    rows[0].lon, rows[0].lat = stops[0].lon, stops[0].lat
    rows[0].point = track.segments[stops[0].segment].head
    room.stop_rows[0] = 0
    for leg in range(len(stops) - 1):
        start, end = stops[leg], stops[leg + 1]
        first = room.stop_rows[leg]
        count = first + 1
        for segment in track.segments[start.segment : end.segment + 1]:
            distance = min(segment.stop, end.reading) - max(segment.start, start.reading)
            flags = roads.edge_flags[roads.vertex_dart[track.passages[segment.passage].vertex] // 2]
            for column, flag in enumerate(_FLAGS):
                room.class_distances[column] += distance if flags & flag else 0
            if len(roads.height):
                rise = roads.height[segment.head] - roads.height[segment.tail]
                climb = with_rise(climb, rise * distance / (segment.head_reading - segment.tail_reading))
            if distance and segment.stop < end.reading:
                rows[count].lon, rows[count].lat = location_at(roads.location, segment, segment.stop)
                rows[count].point = segment.head
                count += 1
        rows[count].lon, rows[count].lat = end.lon, end.lat
        rows[count].point = track.segments[end.segment].head
        count += 1
        if simplifies:
            count = first + _simplify_in_place(rows[first:count], room.simplifying)
        room.stop_rows[leg + 1] = count - 1
    return climb


@inline
def _simplify_in_place(line: Array, scratch: Array) -> int:
    """A part at a time, since a trace that goes round and round would take quadratic time as a whole."""
    part = scratch.shape[1] - 1
    count = 1
    for first in range(0, len(line) - 1, part):
        count += write_simplified(line[first : first + part + 1], scratch, line[count - 1 :]) - 1
    return count
