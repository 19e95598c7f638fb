"""Closing parts of a network. It only raises costs, so every lower bound still holds."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, members
from roadstar.core.units import INFINITY
from roadstar.graph.metric import Metric
from roadstar.graph.network import Network

NOTHING = np.empty(0, np.int64)


class Closure(NamedTuple):
    """What may not be used. The arcs include all that leave the vertices."""

    vertices: Array
    arcs: Array


def closure_of(network: Network, vertices: Array, arcs: Array = NOTHING) -> Closure:
    return Closure(vertices, np.concatenate([members(network.turns.first_out, vertices), arcs]))


def entries_to(network: Network, vertices: Array) -> Array:
    """The arcs that lead to these vertices from any others."""
    turns = network.turns
    incoming = members(turns.first_in, vertices)
    arcs: Array = turns.in_arc[incoming[~np.isin(turns.in_tail[incoming], vertices)]]
    return arcs


def with_closed(metric: Metric, *closures: Closure) -> Metric:
    vertex_cost = metric.vertex_cost.copy()
    arc_cost = metric.arc_cost.copy()
    for closure in closures:
        vertex_cost[closure.vertices] = INFINITY
        arc_cost[closure.arcs] = INFINITY
    return frozen(Metric(vertex_cost, arc_cost, metric.vertex_duration))
