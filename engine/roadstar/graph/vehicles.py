"""Where a vehicle's sizes stop it, and where they let it in for access only."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, distinct
from roadstar.graph.closures import NOTHING, entries_to, with_closed
from roadstar.graph.metric import METRIC_NAMES, Metric, MetricName, build_metric, with_dearer_arcs
from roadstar.graph.network import SIZE_NAMES, SIZE_SCALE, Network, SizeLimits

# Where no axle load is given, the heaviest axle bears this share of the weight, up to the usual legal maximum.
_HEAVIEST_AXLE_SHARE = 2 / 3
_MAX_LEGAL_AXLE_LOAD_T = 11.5


class Obstacles(NamedTuple):
    """The vertices and the arcs whose own limits stop a vehicle, and the arcs into roads that it may use for access."""

    vertices: Array = NOTHING
    arcs: Array = NOTHING
    local_entries: Array = NOTHING


def sizes_of(vehicle: Mapping[str, float]) -> Array:
    """In the order and the scale of a network's limits."""
    sizes = dict(vehicle)
    if weight_t := sizes.get("weight_t"):
        usual_load_t = min(_HEAVIEST_AXLE_SHARE * weight_t, _MAX_LEGAL_AXLE_LOAD_T)
        sizes.setdefault("axle_load_t", usual_load_t)
    return np.rint([sizes.get(name, 0) * SIZE_SCALE for name in SIZE_NAMES])


def obstacles_to(network: Network, vehicle: Mapping[str, float]) -> Obstacles:
    sizes = sizes_of(vehicle)
    obstacles = exceeded(network.size_limits, sizes)
    if network.local_limits is None:
        return obstacles
    local = exceeded(network.local_limits.limits, sizes)
    entries = np.concatenate([entries_to(network, local.vertices, inside=local.vertices), local.arcs])
    entries = entries[~np.isin(entries, network.local_limits.waived_arcs)]
    return obstacles._replace(local_entries=distinct(entries))


def vehicle_metric(network: Network, name: MetricName, durations: Array, obstacles: Obstacles) -> Metric:
    metric = build_metric(network, name, durations)
    if network.local_limits is not None:
        penalty = network.local_limits.penalty[METRIC_NAMES.index(name)]
        metric = with_dearer_arcs(metric, obstacles.local_entries, penalty)
    return with_closed(network, metric, obstacles.vertices, obstacles.arcs)


def least_metric(network: Network, name: MetricName, durations: Array) -> Metric:
    """What bounds the costs of any vehicle: no size limit holds, and only roads that are closed to all are closed.

    To count those as open would blunt the landmarks on every trip that goes round one, such as a bridge under repair.
    """
    metric, closed = build_metric(network, name, durations), exceeded(network.size_limits, sizes_of({}))
    return metric._replace(arc_cost=with_closed(network, metric, closed.vertices, closed.arcs).arc_cost)


def exceeded(limits: SizeLimits, sizes: Array) -> Obstacles:
    sizes = sizes[: limits.vertex_limit.shape[1]]
    return Obstacles(
        vertices=limits.vertex[(limits.vertex_limit < sizes).any(axis=1)],
        arcs=limits.arc[(limits.arc_limit < sizes).any(axis=1)],
    )
