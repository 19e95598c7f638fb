"""A *plateau* is a stretch that lies both on a best path from the start and on a best path to the end.

They are sought from the hierarchy's separators along the best route, which any way round must cross.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.potentials import Potentials, exact_cost, set_targets
from roadstar.cch.structure import DOWN, UP, Hierarchy
from roadstar.cch.upward_search import ancestor_count, list_ancestors
from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.graph.ends import SearchEnds
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import NO_VERTEX

PLATEAU = record_type(via=np.int64, cost=np.int64, length=np.int64)


class ExactCosts(NamedTuple):
    """Exact costs from the start and to the end, for any vertex."""

    hierarchy: Hierarchy
    to_end: Potentials
    from_start: Potentials


class PlateauQuery(NamedTuple):
    ends: SearchEnds
    probes: Array  # ends along the best route, whose ancestors are the separators
    min_length: int


class _ViaCosts(NamedTuple):
    behind: int
    ahead: int


@kernel
def find_plateaus(graph: WeightedGraph, costs: ExactCosts, query: PlateauQuery, scratch: Array, plateaus: Array) -> int:
    """Gives their number."""
    separators = scratch[: _list_separators(costs, query.probes, scratch)]
    set_targets(costs.hierarchy, UP, query.ends.goals, costs.to_end)
    set_targets(costs.hierarchy, DOWN, query.ends.seeds, costs.from_start)

    count = 0
    for via in separators:
        behind, ahead = _via_costs(costs, int64(via))
        cost = behind + ahead
        is_new = cost < query.ends.bound and count < len(plateaus)
        for plateau in plateaus[:count]:  # All vertices of a plateau have the same cost.
            is_new &= plateau.cost != cost
        if not is_new:
            continue
        length = _plateau_length(graph, costs, int64(via))
        if length >= query.min_length:
            plateaus[count].via = via
            plateaus[count].cost = cost
            plateaus[count].length = length
            count += 1
    return count


@inline
def _list_separators(costs: ExactCosts, probes: Array, vertices: Array) -> int:
    search = costs.to_end.search
    list_ancestors(costs.hierarchy.tree, probes, search)
    for position, rank in enumerate(search.ranks[search.first[0] :]):
        vertices[position] = costs.hierarchy.tree.vertex[rank]
    return ancestor_count(search)


@subroutine
def _via_costs(costs: ExactCosts, vertex: int) -> _ViaCosts:
    behind = exact_cost(costs.hierarchy, DOWN, vertex, costs.from_start)
    ahead = exact_cost(costs.hierarchy, UP, vertex, costs.to_end)
    return _ViaCosts(behind, ahead)


@inline
def _plateau_length(graph: WeightedGraph, costs: ExactCosts, via: int) -> int:
    length = -int64(graph.vertices.length[via])  # Both walks count it.
    for is_forward in (False, True):
        vertex = via
        while vertex != NO_VERTEX:
            length += graph.vertices.length[vertex]
            vertex = _next_on_plateau(graph, costs, is_forward, vertex)
    return length


@inline
def _next_on_plateau(graph: WeightedGraph, costs: ExactCosts, is_forward: bool, vertex: int) -> int:
    """The neighbour whose costs from the start and to the end both differ by just the arc between, or NO_VERTEX."""
    turns, arc_cost = graph.turns, graph.metric.arc_cost
    here = _via_costs(costs, vertex)
    first = turns.first_out if is_forward else turns.first_in
    neighbours = turns.head if is_forward else turns.in_tail
    for entry in range(first[vertex], first[vertex + 1]):
        step = int64(arc_cost[entry]) if is_forward else -int64(arc_cost[turns.in_arc[entry]])
        there = _via_costs(costs, int64(neighbours[entry]))
        if there.behind == here.behind + step and there.ahead == here.ahead - step:
            return int64(neighbours[entry])
    return NO_VERTEX
