"""Closing parts of a network. It only raises costs, so every lower bound still holds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, members
from roadstar.core.units import INFINITY
from roadstar.graph.metric import Metric
from roadstar.graph.network import SIZE_NAMES, SIZE_SCALE, Network

NOTHING = np.empty(0, np.int64)


class Closure(NamedTuple):
    """What may not be used. The arcs include all that leave the vertices."""

    vertices: Array
    arcs: Array


class Obstacles(NamedTuple):
    """The vertices and the arcs whose own size limits stop a vehicle."""

    vertices: Array
    arcs: Array


def closure_of(network: Network, vertices: Array, arcs: Array = NOTHING) -> Closure:
    return Closure(vertices, np.concatenate([members(network.turns.first_out, vertices), arcs]))


def obstacles_to(network: Network, vehicle: Mapping[str, float]) -> Obstacles:
    limits = network.size_limits
    sizes = np.rint([vehicle.get(name, 0) * SIZE_SCALE for name in SIZE_NAMES])
    return Obstacles(
        vertices=limits.vertex[(limits.vertex_limit < sizes).any(axis=1)],
        arcs=limits.arc[(limits.arc_limit < sizes).any(axis=1)],
    )


def closure_for(network: Network, vehicle: Mapping[str, float]) -> Closure:
    obstacles = obstacles_to(network, vehicle)
    return closure_of(network, obstacles.vertices, obstacles.arcs)


def with_closed(metric: Metric, *closures: Closure) -> Metric:
    vertex_cost = metric.vertex_cost.copy()
    arc_cost = metric.arc_cost.copy()
    for closure in closures:
        vertex_cost[closure.vertices] = INFINITY
        arc_cost[closure.arcs] = INFINITY
    return frozen(Metric(vertex_cost, arc_cost, metric.vertex_duration))
