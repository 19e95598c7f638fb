"""A traveller's top speed. As a *top pace* it is the fewest ticks that a centimetre takes. A ferry keeps its own."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, members, owners
from roadstar.core.units import MAX_EDGE_TICKS, PACE_AT_1_KMH, TICK_TOLERANCE
from roadstar.graph.network import FERRY, Network
from roadstar.graph.segment_times import SegmentTimes

ANY_PACE = 0.0


class Durations(NamedTuple):
    whole: Array  # [vertex]
    times: SegmentTimes


def top_pace(top_speed_kmh: float | None) -> float:
    return PACE_AT_1_KMH / top_speed_kmh if top_speed_kmh else ANY_PACE


def ticks_at_top_speed(network: Network, pace: float, darts: Array, distances: Array) -> Array:
    ticks = np.ceil(distances * pace - TICK_TOLERANCE).clip(max=MAX_EDGE_TICKS).astype(np.int32)
    return np.where(network.edges.flags[darts // 2] & FERRY, 0, ticks)


def slowed(network: Network, durations: Durations, pace: float) -> Durations:
    """Each part that has a speed of its own is slowed by itself. Time lost in a jam is not made up for after it."""
    vertices, (first, breakpoints) = network.vertices, durations.times
    whole = np.maximum(durations.whole, ticks_at_top_speed(network, pace, vertices.dart, vertices.length))
    if not len(breakpoints):
        return frozen(Durations(whole, durations.times))

    dart = owners(first)
    follows_another = np.append(False, dart[1:] == dart[:-1])
    distance, duration = (np.diff(breakpoints[field], prepend=0) for field in ("distance", "duration"))
    distance = np.where(follows_another, distance, breakpoints["distance"])
    duration = np.where(follows_another, duration, breakpoints["duration"])
    duration = np.maximum(duration, ticks_at_top_speed(network, pace, dart, distance))
    running = np.append(0, np.cumsum(duration))
    later = breakpoints.copy()
    later["duration"] = np.minimum(running[1:] - running[first[dart]], MAX_EDGE_TICKS)

    uneven = members(network.edges.dart_first_vertex, dart[~follows_another])
    last = first[vertices.dart[uneven] + 1] - 1
    rest = vertices.length[uneven] - breakpoints["distance"][last]
    rest_ticks = durations.whole[uneven] - breakpoints["duration"][last]
    rest_ticks = np.maximum(rest_ticks, ticks_at_top_speed(network, pace, vertices.dart[uneven], rest))
    whole[uneven] = np.minimum(later["duration"][last] + rest_ticks, MAX_EDGE_TICKS)
    return frozen(Durations(whole, SegmentTimes(first, later)))
