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

CANDIDATE = record_type(via=np.int64, cost=np.int64)


class ExactCosts(NamedTuple):
    """Exact costs from the start and to the end, for any vertex."""

    hierarchy: Hierarchy
    to_end: Potentials
    from_start: Potentials


class PlateauQuery(NamedTuple):
    best: Array  # the vertices of the best route
    max_cost: int
    min_length: int


class _ViaCosts(NamedTuple):
    behind: int
    ahead: int


@kernel
def aim_at(problem: PathProblem, costs: ExactCosts) -> None:
    ends = initialise_search(problem).ends
    set_targets(costs.hierarchy, UP, ends.goals, costs.to_end)
    set_targets(costs.hierarchy, DOWN, ends.seeds, costs.from_start)


@kernel
def list_candidates(costs: ExactCosts, query: PlateauQuery, probes: Array, search: UpwardSearch, found: Array) -> int:
    """The ancestors of the probes that are cheap enough, and not on the best route. Gives their number."""
    tree = costs.hierarchy.tree
    list_ancestors(tree, probes, search)
    for vertex in query.best:
        search.labels[tree.rank[vertex]].is_ancestor = False

    count = 0
    for rank in search.ranks[search.first[0] :]:
        via = int64(tree.vertex[rank])
        if search.labels[rank].is_ancestor and count < len(found):
            behind, ahead = _via_costs(costs, via)
            found[count].via, found[count].cost = via, behind + ahead
            count += behind + ahead <= query.max_cost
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
        is_long = _is_on_long_plateau(graph, costs, via, query.min_length)
        for candidate in candidates:  # All vertices of a plateau have the same cost.
            if candidate.via == via or (is_long and candidate.cost == cost):
                candidate.cost = INFINITY
        if is_long:
            return via


@subroutine
def _via_costs(costs: ExactCosts, vertex: int) -> _ViaCosts:
    behind = exact_cost(costs.hierarchy, DOWN, vertex, costs.from_start)
    ahead = exact_cost(costs.hierarchy, UP, vertex, costs.to_end)
    return _ViaCosts(behind, ahead)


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
    here = _via_costs(costs, vertex)
    first = turns.first_out if is_forward else turns.first_in
    neighbours = turns.head if is_forward else turns.in_tail
    for entry in range(first[vertex], first[vertex + 1]):
        step = int64(arc_cost[entry]) if is_forward else -int64(arc_cost[turns.in_arc[entry]])
        there = _via_costs(costs, int64(neighbours[entry]))
        if there.behind == here.behind + step and there.ahead == here.ahead - step:
            return int64(neighbours[entry])
    return NO_VERTEX
