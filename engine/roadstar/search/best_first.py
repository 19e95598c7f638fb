"""Dijkstra, A*, weighted A* and greedy search: one loop, ordered by f = g_weight * g + h_weight * h."""

from typing import NamedTuple

from roadstar.core.compiling.decorators import index, inline, int64, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds
from roadstar.graph.network import NO_VERTEX
from roadstar.graph.paths import OUT_OF_WORK, SearchResult
from roadstar.search.frontier import SETTLED, UNSEEN, clear, is_empty, least_key, pop, reach, write_path_to
from roadstar.search.heuristics import LANDMARKS, TO_GOALS, Heuristic, Targets, estimate, prepare_estimates
from roadstar.search.inputs import SearchGraph, SearchScratch

_MAX_F = 2 * INFINITY  # Capped there, f fits in a key, and stays above that of any goal.
_TIE_BITS = 31


class Priority(NamedTuple):
    g_weight: float
    h_weight: float


GREEDY = Priority(g_weight=0.0, h_weight=1.0)


@subroutine
def best_first(
    graph: SearchGraph, heuristic: Heuristic, priority: Priority, ends: SearchEnds, scratch: SearchScratch
) -> SearchResult:
    turns = graph.turns
    frontier = scratch.forward.frontier
    targets = Targets(TO_GOALS, ends.goals, scratch.forward.potentials)
    # Reopening keeps A* exact if h is merely admissible. With a consistent h, weighted A* can do without.
    reopens = priority.g_weight == priority.h_weight

    def relax(vertex: int, cost: int, parent: int) -> None:
        label = frontier.labels[index(vertex)]
        if label.slot == UNSEEN:
            label.estimate = estimate(heuristic, targets, vertex)
        elif cost >= label.cost or (label.slot == SETTLED and not reopens):
            return
        if cost + label.estimate >= INFINITY:
            return
        reach(frontier, vertex, cost, parent, _key(priority, cost, label.estimate))
        if heuristic.kind == LANDMARKS:  # So narrow a search would otherwise wait for memory at each step.
            first, stop = turns.first_out[index(vertex)], turns.first_out[index(vertex + 1)]
            prefetch(graph.arc_cost[first:])
            prefetch(graph.closed_arcs[first:])
            for onward in range(first, stop):
                head = turns.head[onward]
                prefetch(heuristic.bounds.landmarks.table[head])
                prefetch(frontier.labels[head:])
                prefetch(turns.first_out[head:])

    clear(frontier)
    prepare_estimates(heuristic, targets)
    for seed in ends.seeds:
        relax(int64(seed.vertex), int64(seed.cost), NO_VERTEX)

    # The true goal lies a little way into a goal vertex. It waits beside the queue until it is next.
    best = ends.bound
    last = NO_VERTEX
    settled = 0
    while not is_empty(frontier) and (best == INFINITY or least_key(frontier) < _key(priority, best, 0)):
        if settled == len(scratch.settled):
            return SearchResult(INFINITY, OUT_OF_WORK, settled)
        vertex = pop(frontier)
        scratch.settled[settled] = vertex
        settled += 1

        cost = frontier.labels[vertex].cost
        for goal in ends.goals:
            if goal.vertex == vertex and cost + goal.cost < best:
                best = cost + goal.cost
                last = vertex
        if last == vertex and best <= cost + frontier.labels[vertex].estimate:
            break
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            if not graph.closed_arcs[arc]:
                relax(int64(turns.head[arc]), cost + graph.arc_cost[arc], vertex)
    return SearchResult(best, write_path_to(frontier, last, scratch.path), settled)


@inline
def priority_of(priority: Priority, g: int, h: int) -> int:
    f = g + h if priority.g_weight == priority.h_weight else int(priority.g_weight * g + priority.h_weight * h)
    return min(f, _MAX_F)


@inline
def _key(priority: Priority, g: int, h: int) -> int:
    """Ties go to the smaller h."""
    return priority_of(priority, g, h) << _TIE_BITS | h
