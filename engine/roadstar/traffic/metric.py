"""The time metric under some reports."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from roadstar.cch.customisation import customise
from roadstar.cch.structure import Shortcuts, Topology
from roadstar.core.arrays import Array, frozen
from roadstar.graph.closures import Closure, through_costs, with_closed
from roadstar.graph.metric import Metric, time_costs
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.segment_times import SegmentTimes
from roadstar.graph.vehicles import obstacles_to, vehicle_metric
from roadstar.spatial.rtree import RTree
from roadstar.traffic.durations import live_durations

_SHARE_MARGIN = 1 - 1e-9  # So that rounding cannot lift a scaled bound above a cost.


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
    through_cost: Array  # empty where they are the metric's own
    shortcuts: Shortcuts
    segment_times: SegmentTimes
    closed_vertices: Array
    closed_sections: Array
    cheapest_share: Array  # one number: the least ratio of a cost to what was built, or 1

    @property
    def closure(self) -> Closure:
        return Closure(self.closed_vertices, sections=self.closed_sections)


def apply_reports(roads: Roads, profile: IndexedNetwork, reports: Array) -> Traffic:
    network = profile.network
    live = live_durations(roads, network, profile.rtree, reports)
    cost_ratios = time_costs(network, live.ticks) / time_costs(network, network.vertices.duration)
    cheapest_share = min(1.0, float(cost_ratios.min())) * _SHARE_MARGIN

    metric = vehicle_metric(network, "time", live.ticks, obstacles_to(network, profile.vehicle))
    metric = with_closed(network, metric, live.closed_vertices)
    through_cost = through_costs(network, metric, live.closed_sections)
    traffic = Traffic(
        metric=metric,
        through_cost=through_cost if len(live.closed_sections) else through_cost[:0],
        shortcuts=customise(profile.topology, network, through_cost),
        segment_times=live.segment_times,
        closed_vertices=live.closed_vertices,
        closed_sections=live.closed_sections,
        cheapest_share=np.array([cheapest_share]),
    )
    return frozen(traffic)
