"""What a leg is made of, by way and by segment."""

import math
from itertools import pairwise
from typing import get_args

import numpy as np

from roadstar.api.results import Annotations, Congestion, Stretch
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.graph.network import CLASS_FLAGS
from roadstar.graph.paths import Path
from roadstar.graph.roads import ROAD_CLASSES
from roadstar.graph.segment_times import duration_along
from roadstar.graph.top_speed import ticks_at_top_speed
from roadstar.query.graph import LineGraph, QueryGraph

_CONGESTION = np.array(get_args(Congestion), object)
_CONGESTED_SHARES = (0.8, 0.6, 0.4)  # Below each of these shares of the built speed, it is a level worse.
_ROUNDING_TICKS = 2


def stretches(
    graph: QueryGraph, path: Path, shape: Array, first_index: int, timed: Array | None = None
) -> list[Stretch]:
    """`first_index` is where the leg starts in the route's whole line. `timed` is as in a `DrawnPath`."""
    network, ways = graph.network, graph.roads.ways
    darts = network.vertices.dart[path.vertices[shape["position"][1:]]]  # of each segment
    directed_ways = network.edges.way[darts // 2].astype(np.int64) * 2 + darts % 2
    rows = np.flatnonzero(np.diff(directed_ways, prepend=-1, append=-1))
    found = []
    for first, last in pairwise(rows.tolist()):
        edge, is_backward = divmod(darts.item(first), 2)
        way = network.edges.way[edge]
        flags = network.edges.flags.item(edge)
        timed_limit = 0 if timed is None else timed["speed_limit"].item(first)
        limit = timed_limit or ways.speed_limit.item(way, is_backward)
        found.append(
            Stretch(
                way_id=ways.id.item(way),
                direction="backward" if is_backward else "forward",
                name=graph.roads.texts.read(ways.name[way]),
                road_class=ROAD_CLASSES[ways.road_class[way]],
                classes=[name for name, flag in CLASS_FLAGS.items() if flags & flag],
                speed_limit_kmh=round(limit, 1) if 0 < limit < math.inf else None,
                duration_s=int(shape["duration"][last] - shape["duration"][first]) / TICKS_PER_SECOND,
                distance_m=int(shape["distance"][last] - shape["distance"][first]) / CM_PER_METRE,
                from_index=first_index + first,
                to_index=first_index + last,
            )
        )
    return found


def annotations(graph: QueryGraph, path: Path, shape: Array, timed: Array | None = None) -> Annotations:
    node_ids, columns = np.empty(len(shape), np.int64), np.empty((3, len(shape) - 1))
    _annotate(graph.line_graph, path, shape, node_ids, columns)
    if timed is not None:
        driving = timed["duration"]
        columns[0], columns[2] = driving / TICKS_PER_SECOND, (np.diff(shape["duration"]) - driving) / TICKS_PER_SECOND
    durations_s, distances_m, turn_durations_s = columns.tolist()
    return Annotations(node_ids.tolist(), durations_s, distances_m, turn_durations_s)


def speed_annotations(graph: QueryGraph, path: Path, shape: Array, timed: Array | None = None) -> Annotations:
    """Congestion is unknown where no traffic has changed the speed with which a road was built."""
    segments = annotations(graph, path, shape, timed)
    vertices, vertex = graph.network.vertices, path.vertices[shape["position"][1:]]
    edge, is_backward = divmod(vertices.dart[vertex], 2)
    limits = graph.roads.ways.speed_limit[graph.network.edges.way[edge], is_backward].astype(float)
    unhindered = vertices.duration[vertex]
    if graph.top_pace:
        at_top_speed = ticks_at_top_speed(graph.network, graph.top_pace, vertices.dart[vertex], vertices.length[vertex])
        unhindered = np.maximum(unhindered, at_top_speed)
    built = np.diff(shape["distance"]) * (unhindered / vertices.length[vertex])
    actual = np.array(segments.durations_s) * TICKS_PER_SECOND
    is_known = graph.metric.vertex_duration[vertex] != unhindered
    if timed is not None:
        is_known = (np.abs(actual - built) > _ROUNDING_TICKS) & (timed["speed_limit"] == 0)
        limits = np.where(timed["speed_limit"] > 0, timed["speed_limit"], limits)
    level = 1 + sum(built < share * (actual - _ROUNDING_TICKS) for share in _CONGESTED_SHARES)
    segments.speed_limits_kmh = [limit or None for limit in limits.round(1).tolist()]
    segments.congestion = _CONGESTION[level * is_known].tolist()
    return segments


@kernel
def _annotate(roads: LineGraph, path: Path, shape: Array, node_ids: Array, columns: Array) -> None:
    """A segment's duration leaves out the turn onto it, so its speed means what a traffic report's does."""
    _, vertices, metric = roads.graph
    durations_s, distances_m, turn_durations_s = columns[0], columns[1], columns[2]
    node_ids[0] = roads.points.node_id[shape[0].point]
    position, entered_at = 0, -path.skipped_distance
    for segment in range(len(shape) - 1):
        start, end = shape[segment], shape[segment + 1]
        while position < end.position:
            entered_at += vertices.length[path.vertices[position]]
            position += 1
        vertex = path.vertices[position]
        dart, length, whole_duration = vertices.dart[vertex], vertices.length[vertex], metric.vertex_duration[vertex]
        duration = duration_along(roads.times, dart, end.distance - entered_at, length, whole_duration)
        duration -= duration_along(roads.times, dart, start.distance - entered_at, length, whole_duration)

        node_ids[segment + 1] = roads.points.node_id[end.point]
        durations_s[segment] = duration / TICKS_PER_SECOND
        distances_m[segment] = (end.distance - start.distance) / CM_PER_METRE
        turn_durations_s[segment] = (end.duration - start.duration - duration) / TICKS_PER_SECOND
