"""A *plateau* is a stretch that lies both on a best path from the start and on a best path to the end.

They are sought from the hierarchy's separators along the best route, which any way round must cross.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.potentials import Potentials, exact_cost, set_targets
from roadstar.cch.structure import DOWN, UP, Hierarchy
from roadstar.cch.upward_search import UpwardSearch, list_ancestors
from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.ends import PathProblem, initialise_search
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import NO_VERTEX
from roadstar.query.context import Context

VIA_CANDIDATE = record_type(via=np.int64, cost=np.int64)


class ExactCosts(NamedTuple):
    """Exact costs from the start and to the end, for any vertex."""

    hierarchy: Hierarchy
    to_end: Potentials
    from_start: Potentials


class PlateauQuery(NamedTuple):
    best: Array  # the vertices of the best route
    max_cost: int
    min_length: int


def exact_costs_in(context: Context) -> ExactCosts:
    forward, backward = context.workspace.forward, context.workspace.backward
    return ExactCosts(context.graph.hierarchy, to_end=forward.potentials, from_start=backward.potentials)


@kernel
def set_both_targets(problem: PathProblem, costs: ExactCosts) -> int:
    """Gives the number of seeds and goals, which it leaves in the problem's room for them."""
    ends = initialise_search(problem).ends
    set_targets(costs.hierarchy, UP, ends.goals, costs.to_end)
    set_targets(costs.hierarchy, DOWN, ends.seeds, costs.from_start)
    return len(ends.seeds) + len(ends.goals)


@kernel
def list_candidates(costs: ExactCosts, query: PlateauQuery, probes: Array, search: UpwardSearch, found: Array) -> int:
    """The ancestors of the probes that are off the best route, and cheap enough. Gives their number."""
    tree = costs.hierarchy.tree
    list_ancestors(tree, probes, search)
    for vertex in query.best:
        search.labels[tree.rank[vertex]].is_ancestor = False

    count = 0
    for rank in search.ranks[search.first[0] :]:
        via = int64(tree.vertex[rank])
        if search.labels[rank].is_ancestor and count < len(found):
            cost = _cost_from_start(costs, via)
            if cost <= query.max_cost:
                found[count].via, found[count].cost = via, cost + _cost_to_end(costs, via)
                count += found[count].cost <= query.max_cost
    return count


@kernel
def next_plateau(graph: WeightedGraph, costs: ExactCosts, query: PlateauQuery, candidates: Array) -> int:
    """The cheapest candidate that lies on a long one, or NO_VERTEX. Those that it has tried are struck out."""
    while True:
        via, cost = NO_VERTEX, INFINITY
        for candidate in candidates:
            if candidate.cost < cost:
                via, cost = candidate.via, candidate.cost
        if via == NO_VERTEX:
            return NO_VERTEX
        for candidate in candidates:  # All vertices of a plateau have the same cost.
            candidate.cost = INFINITY if candidate.cost == cost else candidate.cost
        if _is_on_long_plateau(graph, costs, via, query.min_length):
            return via


@subroutine
def _cost_from_start(costs: ExactCosts, vertex: int) -> int:
    return exact_cost(costs.hierarchy, DOWN, vertex, costs.from_start)


@subroutine
def _cost_to_end(costs: ExactCosts, vertex: int) -> int:
    return exact_cost(costs.hierarchy, UP, vertex, costs.to_end)


@inline
def _is_on_long_plateau(graph: WeightedGraph, costs: ExactCosts, via: int, min_length: int) -> bool:
    length = int64(graph.vertices.length[via])
    for is_forward in (False, True):
        vertex = via
        while length < min_length and vertex != NO_VERTEX:
            vertex = _next_on_plateau(graph, costs, is_forward, vertex)
            length += 0 if vertex == NO_VERTEX else graph.vertices.length[vertex]
    return length >= min_length


@inline
def _next_on_plateau(graph: WeightedGraph, costs: ExactCosts, is_forward: bool, vertex: int) -> int:
    """The neighbour whose costs from the start and to the end both differ by just the arc between, or NO_VERTEX."""
    turns, arc_cost = graph.turns, graph.metric.arc_cost
    behind, ahead = _cost_from_start(costs, vertex), _cost_to_end(costs, vertex)
    first = turns.first_out if is_forward else turns.first_in
    neighbours = turns.head if is_forward else turns.in_tail
    for entry in range(first[vertex], first[vertex + 1]):
        neighbour = int64(neighbours[entry])
        step = int64(arc_cost[entry]) if is_forward else -int64(arc_cost[turns.in_arc[entry]])
        if _cost_to_end(costs, neighbour) == ahead - step and _cost_from_start(costs, neighbour) == behind + step:
            return neighbour
    return NO_VERTEX
