"""The speed that was observed on each segment of a track.

As in a traffic report, it leaves out the time that the profile gives to turns and signals. Sent as traffic, the speeds
therefore make the route take about as long as the trace did.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, TICKS_PER_SECOND
from roadstar.matching.track import Track
from roadstar.query.graph import QueryGraph
from roadstar.traffic.reports import MAX_KMH

SPEED = record_type(way=np.int64, is_backward=np.int64, from_node=np.int64, to_node=np.int64, kmh=np.float64)
NO_SPEEDS = np.empty(0, SPEED)

# An *interval* joins two places. Were it any shorter than these, the errors of its points would swamp its speed.
_MIN_INTERVAL_S, _MIN_INTERVAL_CM = 10.0, 40 * CM_PER_METRE
# One that takes this much longer than the profile would, and this many times as long, had the vehicle parked.
_PARKED_S, _PARKED_FACTOR = 120.0, 3.0
_MAX_TURNING_SHARE = 0.4  # of an interval's time. The lights may have been green.
_MIN_KMH = 0.1  # 0 would close the road.
_SECONDS, _CENTIMETRES = range(2)


class _Ids(NamedTuple):
    vertex_dart: Array
    edge_way: Array
    way_id: Array
    node_id: Array


def speeds_along(graph: QueryGraph, track: Track, places: Array, times: Array) -> Array:
    """`places` are those of one matching."""
    network, roads = graph.network, graph.roads
    ids = _Ids(network.vertices.dart, network.edges.way, roads.ways.id, roads.points.node_id)
    count = places[-1]["segment"] + 1 - places[0]["segment"]
    speeds = np.empty(count, SPEED)
    return speeds[: _measure(ids, track, places, times, np.zeros((count, 2)), speeds)]


@kernel
def _measure(ids: _Ids, track: Track, places: Array, times: Array, driven: Array, speeds: Array) -> int:
    """`driven` is room for the time and the distance on each segment."""
    first_segment, last = places[0].segment, places[len(places) - 1]
    start = places[0]
    for end in places[1:]:
        leaves_enough = _is_long_enough(times, end, last)
        if end.point == last.point or (leaves_enough and _is_long_enough(times, start, end)):
            _share_out(track, times, start, end, driven[start.segment - first_segment :])
            start = end

    count = 0
    for number, segment in enumerate(track.segments[first_segment : last.segment + 1]):
        if not driven[number, _SECONDS]:
            continue
        dart = ids.vertex_dart[track.passages[segment.passage].vertex]
        kmh = driven[number, _CENTIMETRES] / driven[number, _SECONDS] * KMH_PER_MPS / CM_PER_METRE
        speed = speeds[count]
        speed.way = ids.way_id[ids.edge_way[dart // 2]]
        speed.is_backward = dart & 1
        speed.from_node, speed.to_node = ids.node_id[segment.tail], ids.node_id[segment.head]
        speed.kmh = min(max(np.rint(kmh * 10) / 10, _MIN_KMH), MAX_KMH)
        count += 1
    return count


@inline
def _is_long_enough(times: Array, start: Record, end: Record) -> bool:
    seconds = times[end.point] - times[start.point]
    return bool(seconds >= _MIN_INTERVAL_S and end.reading - start.reading >= _MIN_INTERVAL_CM)


@inline
def _share_out(track: Track, times: Array, start: Record, end: Record, driven: Array) -> None:
    """An interval's time, evenly among its segments."""
    seconds, distance = times[end.point] - times[start.point], end.reading - start.reading
    expected_s = (end.duration - start.duration) / TICKS_PER_SECOND
    if not distance or seconds > max(expected_s + _PARKED_S, expected_s * _PARKED_FACTOR):
        return
    segments = track.segments[start.segment : end.segment + 1]
    turning = track.passages[segments[len(segments) - 1].passage].turning - track.passages[segments[0].passage].turning
    seconds -= min(turning / TICKS_PER_SECOND, seconds * _MAX_TURNING_SHARE)
    for number, segment in enumerate(segments):
        part = min(segment.stop, end.reading) - max(segment.start, start.reading)
        driven[number, _CENTIMETRES] += part
        driven[number, _SECONDS] += seconds * part / distance
