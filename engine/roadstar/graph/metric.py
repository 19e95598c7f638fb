"""Costs: what a search minimises, derived from a network's times, lengths and preferences."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from roadstar.arrays import Array, frozen, members
from roadstar.graph.network import SIZE_NAMES, SIZE_SCALE, Network
from roadstar.units import INFINITY

MetricName = Literal["time", "distance"]
METRIC_NAMES: tuple[MetricName, ...] = get_args(MetricName)


class Metric(NamedTuple):
    """A label is the cost to *enter* a vertex, so an arc costs its tail's whole edge plus the turn."""

    vertex_cost: Array  # int32: INFINITY where closed
    arc_cost: Array  # int32: INFINITY where closed
    vertex_duration: Array  # int32: ticks, as reported


class Closure(NamedTuple):
    """What may not be used. The arcs include all that leave the vertices."""

    vertices: Array
    arcs: Array


def time_costs(network: Network, durations: Array) -> Array:
    costs: Array = np.clip(np.ceil(durations * network.vertices.preference.astype(np.float64)), 1, INFINITY)
    return costs


def price(network: Network, name: MetricName, durations: Array) -> Metric:
    """The metric for the given travel time of each vertex, with nothing closed."""
    turns, penalties = network.turns, network.penalties
    vertex_cost = time_costs(network, durations) if name == "time" else network.vertices.length
    arc_cost = np.repeat(vertex_cost.astype(np.int64), np.diff(turns.first_out))
    if name == "time":
        arc_cost += turns.duration
    arc_cost[penalties.arc] += getattr(penalties, name)
    return frozen(Metric(vertex_cost.astype(np.int32), np.minimum(arc_cost, INFINITY).astype(np.int32), durations))


def closure_of(network: Network, vertices: Array, *arcs: Array) -> Closure:
    return Closure(vertices, np.concatenate([members(network.turns.first_out, vertices), *arcs]))


def too_small_for(network: Network, sizes: dict[str, float]) -> tuple[Array, Array]:
    """The vertices and the arcs that a vehicle of these sizes cannot pass."""
    vertex, vertex_limit, arc, arc_limit = network.size_limits
    scaled = np.rint([sizes.get(name, 0) * SIZE_SCALE for name in SIZE_NAMES])
    return vertex[(vertex_limit < scaled).any(axis=1)], arc[(arc_limit < scaled).any(axis=1)]


def closure_for(network: Network, sizes: dict[str, float]) -> Closure:
    return closure_of(network, *too_small_for(network, sizes))


def with_closed(metric: Metric, *closures: Closure) -> Metric:
    vertex_cost, arc_cost = metric.vertex_cost.copy(), metric.arc_cost.copy()
    for closure in closures:
        vertex_cost[closure.vertices] = arc_cost[closure.arcs] = INFINITY
    return frozen(Metric(vertex_cost, arc_cost, metric.vertex_duration))
