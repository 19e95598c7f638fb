"""Costs: what a search minimises, derived from a network's times, lengths and preferences."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from roadstar.core.arrays import Array, frozen, members
from roadstar.core.units import INFINITY
from roadstar.graph.network import Network, Turns, Vertices, is_contraflow

MetricName = Literal["time", "distance"]
METRIC_NAMES: tuple[MetricName, ...] = get_args(MetricName)

CONTRAFLOW_DISTANCE_FACTOR = 3  # Else the shortest route would push against every one-way.


class Metric(NamedTuple):
    """A label is the cost to *enter* a vertex, so an arc costs its tail's whole edge plus the turn."""

    vertex_cost: Array  # int32: INFINITY where closed
    arc_cost: Array  # int32: INFINITY where closed
    vertex_duration: Array  # int32: ticks, as reported


class Costs(NamedTuple):
    """What a graph stores of a metric. Its durations are the network's."""

    vertex_cost: Array
    arc_cost: Array

    @classmethod
    def of(cls, metric: Metric) -> "Costs":
        return cls(metric.vertex_cost, metric.arc_cost)


class WeightedGraph(NamedTuple):
    """The turn graph under one metric: all that it takes to measure a path."""

    turns: Turns
    vertices: Vertices
    metric: Metric


class ArcCosts(NamedTuple):
    arcs: Array
    costs: Array


def time_costs(durations: Array, preferences: Array) -> Array:
    costs: Array = np.ceil(durations * preferences.astype(np.float64))
    return costs.clip(1, INFINITY)


def _distance_costs(network: Network) -> Array:
    vertices = network.vertices
    is_pushed = is_contraflow(network.edges.flags, vertices.dart)
    costs = vertices.length.copy()
    costs[is_pushed] = np.minimum(CONTRAFLOW_DISTANCE_FACTOR * costs[is_pushed].astype(np.int64), INFINITY)
    return costs


def build_metric(network: Network, name: MetricName, durations: Array) -> Metric:
    """The metric for the given travel time of each vertex, with nothing closed."""
    vertex_cost = time_costs(durations, network.vertices.preference) if name == "time" else _distance_costs(network)
    arc_cost = np.repeat(vertex_cost.astype(np.int64), np.diff(network.turns.first_out))
    penalties = network.penalties
    if name == "time":
        arc_cost += network.turns.duration
        arc_cost[penalties.arc] += penalties.time
    else:
        arc_cost[penalties.arc] += penalties.distance
    arc_cost = np.minimum(arc_cost, INFINITY)
    return frozen(Metric(vertex_cost.astype(np.int32), arc_cost.astype(np.int32), durations))


def with_durations(network: Network, metric: Metric, vertices: Array, durations: Array) -> Metric:
    """A writable copy of a time metric, in which these vertices take so long. What is closed stays closed."""
    changed = Metric._make(array.copy() for array in metric)
    changed.vertex_duration[vertices] = durations

    old_cost = metric.vertex_cost[vertices]
    new_cost = time_costs(durations, network.vertices.preference[vertices])
    changed.vertex_cost[vertices] = np.where(old_cost < INFINITY, new_cost, INFINITY)

    exits, change = on_exits(network.turns, vertices, new_cost - old_cost)
    exit_cost = np.minimum(metric.arc_cost[exits] + change, INFINITY)
    changed.arc_cost[exits] = np.where(metric.arc_cost[exits] < INFINITY, exit_cost, INFINITY)
    return changed


def on_exits(turns: Turns, vertices: Array, costs: Array) -> ArcCosts:
    """The arcs that leave these vertices, each with the cost of its own."""
    exit_counts = turns.first_out[vertices + 1] - turns.first_out[vertices]
    return ArcCosts(members(turns.first_out, vertices), costs.repeat(exit_counts))


def with_dearer_arcs(metric: Metric, arcs: Array, extra_costs: Array | int) -> Metric:
    """No arc may be named twice."""
    arc_cost = metric.arc_cost.copy()
    arc_cost[arcs] = np.minimum(arc_cost[arcs].astype(np.int64) + extra_costs, INFINITY)
    return metric._replace(arc_cost=frozen(arc_cost))
