"""What some reports make of the time that each road takes, and what they close.

A *pace* is in ticks for each centimetre.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen, members
from roadstar.core.units import (
    MAX_EDGE_TICKS,
    PACE_AT_1_KMH,
    TICK_TOLERANCE,
)
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.sections import SECTION, sections, sort_keys, united
from roadstar.graph.segment_times import BREAKPOINT, EVEN_SPEEDS, SegmentTimes
from roadstar.traffic.matching import match_segments, match_ways

_MIN_KMH = 0.1  # Any slower, and a long jam would cost as much as a closure.
_NO_REPORT = -1


class LiveDurations(NamedTuple):
    vertices: Array  # those that some report is about
    ticks: Array  # for each of them
    segment_times: SegmentTimes
    closed_vertices: Array
    closed_sections: Array
    has_speed: Array  # for each of `vertices`, whether a report gives it one
    closures: Array  # the sections that reports close, a way's included, each with the report that does
    closing_report: Array


class _Darts(NamedTuple):
    """Each has a value for every dart that some report is about."""

    dart: Array
    length: Array
    pace: Array  # where no segment has its own
    ticks: Array


def live_durations(roads: Roads, network: Network, reports: Array) -> LiveDurations:
    edges, vertices, first_vertex = network.edges, network.vertices, network.edges.dart_first_vertex
    ways, matches = match_ways(roads, edges, reports), match_segments(roads, edges, reports)
    darts = distinct(np.concatenate([ways.dart, matches.dart]))
    way_row, segment_row = np.searchsorted(darts, ways.dart), np.searchsorted(darts, matches.dart)
    vertex_count = first_vertex[darts + 1] - first_vertex[darts]  # There is none against a one-way.
    length = vertices.length.take(first_vertex[darts], mode="clip")
    pace = vertices.duration.take(first_vertex[darts], mode="clip") / length

    closes = reports["kmh"] == 0
    reported_pace = PACE_AT_1_KMH / np.maximum(reports["kmh"], _MIN_KMH)

    # A report on a way sets the pace of its darts.
    way_report = np.full(len(darts), _NO_REPORT)
    way_report[way_row] = ways.report
    is_closed = np.zeros(len(darts), np.bool_)
    is_closed[way_row] = closes[ways.report]
    pace[way_row] = np.where(closes[ways.report], pace[way_row], reported_pace[ways.report])

    # A later one on a segment closes that segment, or gives it a pace of its own.
    segments = sections(matches.dart, matches.start, matches.stop)
    holds = (matches.report > way_report[segment_row]) & (vertex_count[segment_row] > 0)
    is_timed = holds & ~closes[matches.report]
    is_shut = holds & closes[matches.report]
    timed, timed_row = segments[is_timed], segment_row[is_timed]
    delays = (timed["stop"] - timed["start"]) * (reported_pace[matches.report[is_timed]] - pace[timed_row])

    ticks = pace * length + np.bincount(timed_row, delays, len(darts))
    ticks = np.ceil(ticks - TICK_TOLERANCE).clip(1, MAX_EDGE_TICKS).astype(np.int32)
    has_speed = (way_report != _NO_REPORT) & ~is_closed
    has_speed[timed_row] = True
    return LiveDurations(
        vertices=members(first_vertex, darts),
        ticks=ticks.repeat(vertex_count),
        segment_times=_segment_times(_Darts(darts, length, pace, ticks), timed, delays, len(edges.dart_point)),
        closed_vertices=members(first_vertex, darts[is_closed]),
        closed_sections=united(segments[is_shut]),
        has_speed=has_speed.repeat(vertex_count),
        closures=np.concatenate([sections(darts[is_closed], 0, length[is_closed]), segments[is_shut]], dtype=SECTION),
        closing_report=np.concatenate([way_report[is_closed], matches.report[is_shut]]),
    )


def _segment_times(darts: _Darts, segments: Array, delays: Array, dart_count: int) -> SegmentTimes:
    """A breakpoint at both ends of each segment, unless that is an end of its dart or has one already."""
    order = np.argsort(sort_keys(segments["dart"], segments["start"]))
    dart, start, stop = (segments[field][order] for field in ("dart", "start", "stop"))
    delays = delays[order]
    delay_before = np.cumsum(delays) - delays
    delay_before -= delay_before[np.searchsorted(dart, dart)]  # Only that on its own dart counts.

    follows_on = (dart == np.roll(dart, 1)) & (start == np.roll(stop, 1))
    row = np.searchsorted(darts.dart, dart)
    is_needed = np.column_stack([(start > 0) & ~follows_on, stop < darts.length[row]]).ravel()
    if not is_needed.any():
        return EVEN_SPEEDS
    dart, row = dart.repeat(2)[is_needed], row.repeat(2)[is_needed]
    distance = np.column_stack([start, stop]).ravel()[is_needed]
    delay = np.column_stack([delay_before, delay_before + delays]).ravel()[is_needed]

    breakpoints = np.empty(len(dart), BREAKPOINT)
    breakpoints["distance"] = distance
    breakpoints["duration"] = np.clip(darts.pace[row] * distance + delay + TICK_TOLERANCE, 0, darts.ticks[row])
    first = np.arange(len(dart) + 1, dtype=np.uint32).repeat(np.diff(dart, prepend=-1, append=dart_count))
    return frozen(SegmentTimes(first, breakpoints))
