"""The time metric under some reports."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from roadstar.cch.customisation import customise
from roadstar.cch.structure import Shortcuts, Topology
from roadstar.core.arrays import Array, frozen
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS, MAX_EDGE_TICKS, TICKS_PER_SECOND
from roadstar.graph.closures import closure_of, with_closed
from roadstar.graph.metric import Metric, time_costs
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.vehicles import obstacles_to, vehicle_metric
from roadstar.spatial.rtree import RTree
from roadstar.traffic.matching import match_segments, match_ways

_MIN_KMH = 0.1  # Any slower, and a long jam would cost as much as a closure.
_SHARE_MARGIN = 1 - 1e-9  # So that rounding cannot lift a scaled bound above a cost.
_TICK_TOLERANCE = 1e-4  # So that a whole number of ticks, computed inexactly, is not rounded up.
_NO_REPORT = -1


class IndexedNetwork(Protocol):
    """What traffic needs of a profile's graph."""

    @property
    def network(self) -> Network: ...
    @property
    def rtree(self) -> RTree: ...
    @property
    def topology(self) -> Topology: ...
    @property
    def vehicle(self) -> Mapping[str, float]: ...


class Traffic(NamedTuple):
    """The distance metric borrows its durations and closures."""

    metric: Metric
    shortcuts: Shortcuts
    closed_vertices: Array
    cheapest_share: Array  # one number: the least ratio of a cost to what was built, or 1


class _LiveDurations(NamedTuple):
    ticks: Array  # [vertex]
    closed_vertices: Array


def apply_reports(roads: Roads, profile: IndexedNetwork, reports: Array) -> Traffic:
    network = profile.network
    live = _live_durations(roads, profile, reports)
    cost_ratios = time_costs(network, live.ticks) / time_costs(network, network.vertices.duration)
    cheapest_share = min(1.0, float(cost_ratios.min())) * _SHARE_MARGIN

    metric = vehicle_metric(network, "time", frozen(live.ticks), obstacles_to(network, profile.vehicle))
    metric = with_closed(metric, closure_of(network, live.closed_vertices))
    shortcuts = customise(profile.topology, network, metric)
    return frozen(Traffic(metric, shortcuts, live.closed_vertices, np.array([cheapest_share])))


def _live_durations(roads: Roads, profile: IndexedNetwork, reports: Array) -> _LiveDurations:
    """Worked out for each dart. A *pace* is in ticks for each centimetre."""
    edges, vertices = profile.network.edges, profile.network.vertices
    dart_count = len(edges.dart_point)
    length = np.ones(dart_count)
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
    ticks = pace * length

    # A later one on a segment closes its dart, or corrects that segment's share of the time.
    segments = match_segments(roads, profile.rtree, reports)
    is_later = segments.report > way_report[segments.dart]
    is_closed[segments.dart[is_later & closes[segments.report]]] = True
    corrects = is_later & ~closes[segments.report]
    darts = segments.dart[corrects]
    pace_change = reported_pace[segments.report[corrects]] - pace[darts]
    np.add.at(ticks, darts, segments.length[corrects] * pace_change)

    whole_ticks = np.ceil(ticks[vertices.dart] - _TICK_TOLERANCE).clip(1, MAX_EDGE_TICKS)
    return _LiveDurations(whole_ticks.astype(np.int32), np.flatnonzero(is_closed[vertices.dart]))
