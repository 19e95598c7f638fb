"""The time metric under some reports. But for a few copies, the work grows with the reports and not with the map."""

from typing import NamedTuple, Protocol

from roadstar.cch.customisation import Customiser
from roadstar.cch.structure import Shortcuts
from roadstar.core.arrays import Array, frozen, members
from roadstar.core.units import INFINITY
from roadstar.graph.closures import Closure, through_costs
from roadstar.graph.metric import Metric, with_durations
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.segment_times import SegmentTimes
from roadstar.traffic.durations import LiveDurations, live_durations


class IndexedNetwork(Protocol):
    """What traffic needs of a profile's graph."""

    @property
    def network(self) -> Network: ...
    @property
    def time_metric(self) -> Metric: ...
    @property
    def customiser(self) -> Customiser: ...


class LiveCosts(NamedTuple):
    """The distance metric borrows their durations and closures."""

    metric: Metric
    own_through_cost: Array  # empty where they are the metric's arc costs
    segment_times: SegmentTimes
    closed_vertices: Array
    closed_sections: Array
    faster_vertices: Array  # than they were built

    @property
    def through_cost(self) -> Array:
        return self.own_through_cost if len(self.closed_sections) else self.metric.arc_cost

    @property
    def closure(self) -> Closure:
        return Closure(self.closed_vertices, sections=self.closed_sections)


class Traffic(NamedTuple):
    costs: LiveCosts
    shortcuts: Shortcuts
    reports: Array  # those that it was made from


def apply_reports(roads: Roads, profile: IndexedNetwork, reports: Array) -> Traffic:
    costs = live_costs(roads, profile, reports)
    return Traffic(costs, profile.customiser.shortcuts_for("time", costs.through_cost), reports)


def live_costs(roads: Roads, profile: IndexedNetwork, reports: Array) -> LiveCosts:
    network = profile.network
    live = live_durations(roads, network, reports)
    metric = _retimed(network, profile.time_metric, live)
    through_cost = through_costs(network, metric, live.closed_sections)
    costs = LiveCosts(
        metric=metric,
        own_through_cost=through_cost if len(live.closed_sections) else through_cost[:0],
        segment_times=live.segment_times,
        closed_vertices=live.closed_vertices,
        closed_sections=live.closed_sections,
        faster_vertices=live.vertices[live.ticks < network.vertices.duration[live.vertices]],
    )
    return frozen(costs)


def _retimed(network: Network, built: Metric, live: LiveDurations) -> Metric:
    metric = with_durations(network, built, live.vertices, live.ticks)
    metric.vertex_cost[live.closed_vertices] = INFINITY
    metric.arc_cost[members(network.turns.first_out, live.closed_vertices)] = INFINITY
    return frozen(metric)
