"""Closing parts of a network. It only raises costs, so every lower bound still holds.

No path runs through a vertex that has a closed section, so to a search it is closed like any other. But a trip may
start or end on what is left of it. So a metric keeps its costs, and searches get *through costs*, which lack them.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, distinct, frozen, members
from roadstar.core.units import INFINITY
from roadstar.graph.metric import ArcCosts, Metric
from roadstar.graph.network import Network
from roadstar.graph.sections import NO_SECTIONS, united

NOTHING = np.empty(0, np.int64)
# How an overlay marks an arc. A departure in mid-edge may lie beyond what closes its tail.
OPEN, TAIL_CLOSED, TURN_CLOSED = range(3)


class Closure(NamedTuple):
    """What may not be used."""

    vertices: Array = NOTHING
    arcs: Array = NOTHING
    sections: Array = NO_SECTIONS

    @property
    def size(self) -> int:
        return len(self.vertices) + len(self.arcs) + len(self.sections)

    @property
    def key(self) -> tuple[bytes, ...]:
        return tuple(array.tobytes() for array in self)


def combined(*closures: Closure) -> Closure:
    closures = tuple(closure for closure in closures if closure.size) or (Closure(),)
    if len(closures) == 1:
        return closures[0]
    vertices, arcs, sections = zip(*closures, strict=True)
    return Closure(np.concatenate(vertices), np.concatenate(arcs), united(*sections))


class Overlay(NamedTuple):
    """What one request closes or makes dearer, on top of a shared metric."""

    closure: Closure
    exits: Array  # the arcs that leave its vertices, and those of its sections
    dearer: ArcCosts | None = None  # what they cost more


def overlay_of(network: Network, closure: Closure) -> Overlay:
    vertices = np.concatenate([closure.vertices, vertices_with(network, closure.sections)])
    return Overlay(closure, members(network.turns.first_out, vertices))


def vertices_with(network: Network, sections: Array) -> Array:
    return members(network.edges.dart_first_vertex, distinct(sections["dart"])) if len(sections) else NOTHING


def entries_to(network: Network, vertices: Array, inside: Array) -> Array:
    """The arcs that lead to these vertices, other than from those `inside`."""
    turns = network.turns
    incoming = members(turns.first_in, vertices)
    arcs: Array = turns.in_arc[incoming[~np.isin(turns.in_tail[incoming], inside)]]
    return arcs


def with_closed(network: Network, metric: Metric, vertices: Array, arcs: Array = NOTHING) -> Metric:
    vertex_cost = metric.vertex_cost.copy()
    vertex_cost[vertices] = INFINITY
    arc_cost = metric.arc_cost.copy()
    arc_cost[members(network.turns.first_out, vertices)] = INFINITY
    arc_cost[arcs] = INFINITY
    return frozen(Metric(vertex_cost, arc_cost, metric.vertex_duration))


def through_costs(network: Network, metric: Metric, closed_sections: Array) -> Array:
    if not len(closed_sections):
        return metric.arc_cost
    arc_cost = metric.arc_cost.copy()
    arc_cost[members(network.turns.first_out, vertices_with(network, closed_sections))] = INFINITY
    return frozen(arc_cost)
