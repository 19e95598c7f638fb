"""What some reports make of the time that each road takes, and what they close.

A *pace* is in ticks for each centimetre.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, offsets
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, MAX_EDGE_TICKS, TICKS_PER_SECOND
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.sections import sections, sort_keys, united
from roadstar.graph.segment_times import BREAKPOINT, EVEN_SPEEDS, SegmentTimes
from roadstar.spatial.rtree import RTree
from roadstar.traffic.matching import match_segments, match_ways

_MIN_KMH = 0.1  # Any slower, and a long jam would cost as much as a closure.
_TICK_TOLERANCE = 1e-4  # So that a whole number of ticks, computed inexactly, is not rounded the wrong way.
_NO_REPORT = -1


class LiveDurations(NamedTuple):
    ticks: Array  # [vertex]
    segment_times: SegmentTimes
    closed_vertices: Array
    closed_sections: Array


class _Darts(NamedTuple):
    """Each has a value for every dart."""

    length: Array
    pace: Array  # where no segment has its own
    ticks: Array


def live_durations(roads: Roads, network: Network, rtree: RTree, reports: Array) -> LiveDurations:
    edges, vertices = network.edges, network.vertices
    dart_count = len(edges.dart_point)
    length = np.zeros(dart_count, np.int32)  # It stays 0 against a one-way.
    length[vertices.dart] = vertices.length
    pace = np.zeros(dart_count)
    pace[vertices.dart] = vertices.duration / vertices.length
    is_closed = np.zeros(dart_count, np.bool_)

    closes = reports["kmh"] == 0
    reported_pace = KMH_PER_MPS * TICKS_PER_SECOND / CM_PER_METRE / np.maximum(reports["kmh"], _MIN_KMH)

    # A report on a way sets the pace of its darts.
    ways = match_ways(roads, edges, reports)
    way_report = np.full(dart_count, _NO_REPORT)
    way_report[ways.dart] = ways.report
    is_closed[ways.dart] = closes[ways.report]
    pace[ways.dart] = np.where(closes[ways.report], pace[ways.dart], reported_pace[ways.report])

    # A later one on a segment closes that segment, or gives it a pace of its own.
    matches = match_segments(roads, edges, rtree, reports)
    segments = sections(matches.dart, matches.start, matches.stop)
    holds = (matches.report > way_report[matches.dart]) & (length[matches.dart] > 0)
    is_timed = holds & ~closes[matches.report]
    timed = segments[is_timed]
    delays = (timed["stop"] - timed["start"]) * (reported_pace[matches.report[is_timed]] - pace[timed["dart"]])

    ticks = pace * length + np.bincount(timed["dart"], delays, dart_count)
    ticks = np.ceil(ticks - _TICK_TOLERANCE).clip(1, MAX_EDGE_TICKS).astype(np.int32)
    return LiveDurations(
        ticks=frozen(ticks[vertices.dart]),
        segment_times=_segment_times(_Darts(length, pace, ticks), timed, delays),
        closed_vertices=np.flatnonzero(is_closed[vertices.dart]),
        closed_sections=united(segments[holds & closes[matches.report]]),
    )


def _segment_times(darts: _Darts, segments: Array, delays: Array) -> SegmentTimes:
    """A breakpoint at both ends of each segment, unless that is an end of its dart or has one already."""
    order = np.argsort(sort_keys(segments["dart"], segments["start"]))
    dart, start, stop = (segments[field][order] for field in ("dart", "start", "stop"))
    delays = delays[order]
    delay_before = np.cumsum(delays) - delays
    delay_before -= delay_before[np.searchsorted(dart, dart)]  # Only that on its own dart counts.

    follows_on = (dart == np.roll(dart, 1)) & (start == np.roll(stop, 1))
    is_needed = np.column_stack([(start > 0) & ~follows_on, stop < darts.length[dart]]).ravel()
    if not is_needed.any():
        return EVEN_SPEEDS
    dart = dart.repeat(2)[is_needed]
    distance = np.column_stack([start, stop]).ravel()[is_needed]
    delay = np.column_stack([delay_before, delay_before + delays]).ravel()[is_needed]

    breakpoints = np.empty(len(dart), BREAKPOINT)
    breakpoints["distance"] = distance
    breakpoints["duration"] = np.clip(darts.pace[dart] * distance + delay + _TICK_TOLERANCE, 0, darts.ticks[dart])
    return frozen(SegmentTimes(offsets(np.bincount(dart, minlength=len(darts.length))), breakpoints))
