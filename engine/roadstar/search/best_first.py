"""Dijkstra, A*, weighted A* and greedy search: one loop, ordered by f = g_weight * g + h_weight * h."""

from typing import NamedTuple

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.compiling.prefetching import prefetch
from roadstar.graph.network import Turns
from roadstar.hierarchy.potentials import Potentials
from roadstar.search.frontier import SETTLED, UNSEEN, Frontier, clear, is_empty, least_key, pop, reach
from roadstar.search.heuristics import LANDMARKS, TO_GOALS, Heuristics, estimate, prepare
from roadstar.units import INFINITY

NO_PARENT = -1
OUT_OF_WORK = -1  # In place of a path's length.


class Arcs(NamedTuple):
    turns: Turns
    cost: Array
    closed: Array  # for this request only


class Order(NamedTuple):
    heuristic: int
    g_weight: float
    h_weight: float


@kernel
def best_first(
    arcs: Arcs,
    heuristics: Heuristics,
    order: Order,
    seeds: Array,
    goals: Array,
    bound: int,
    frontier: Frontier,
    potentials: Potentials,
    settled: Array,
    path: Array,
) -> tuple[int, int, int]:
    """A cost below `bound`, the length of its path (0 if none), and how many vertices were settled.

    `settled` receives them in order, and the search gives up when it is full.
    """
    turns, labels = arcs.turns, frontier.labels
    # Reopening keeps A* exact if h is merely admissible. With a consistent h, weighted A* can do without.
    reopens = order.g_weight == order.h_weight

    def relax(vertex: int, cost: int, parent: int) -> None:
        label = labels[vertex]
        if label.slot == UNSEEN:
            label.estimate = estimate(heuristics, order.heuristic, TO_GOALS, goals, potentials, vertex)
        elif cost >= label.cost or (label.slot == SETTLED and not reopens):
            return
        if cost + label.estimate < INFINITY:
            reach(frontier, vertex, cost, parent, _key(order, cost, label.estimate))
            if order.heuristic == LANDMARKS:  # Waiting for their rows would be a quarter of the search.
                for onward in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
                    prefetch(heuristics.landmarks.table[turns.head[onward]])

    clear(frontier)
    prepare(heuristics, order.heuristic, TO_GOALS, goals, potentials)
    for seed in seeds:
        relax(int64(seed.vertex), int64(seed.cost), NO_PARENT)

    # The true goal lies a little way into a goal vertex. It waits beside the queue until it is next.
    best, last, count = bound, NO_PARENT, 0
    while not is_empty(frontier) and (best == INFINITY or least_key(frontier) < _key(order, best, 0)):
        if count == len(settled):
            return INFINITY, OUT_OF_WORK, count
        vertex = settled[count] = pop(frontier)
        count += 1
        cost = labels[vertex].cost
        for goal in goals:
            if goal.vertex == vertex and cost + goal.cost < best:
                best, last = cost + goal.cost, vertex
        if last == vertex and best <= cost + labels[vertex].estimate:
            break
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            if not arcs.closed[arc]:
                relax(int64(turns.head[arc]), cost + arcs.cost[arc], vertex)
    return best, write_path_to(frontier, last, path), count


@inline
def _key(order: Order, cost: int, remaining: int) -> int:
    """f, with ties going to the smaller h. Capping f keeps it above the key of any goal."""
    return min(int(order.g_weight * cost + order.h_weight * remaining), 2 * INFINITY) << 31 | remaining


@inline
def write_path_to(frontier: Frontier, last: int, path: Array) -> int:
    length, vertex = 0, last
    while vertex != NO_PARENT:
        length, vertex = length + 1, frontier.labels[vertex].parent
    for position in range(length - 1, -1, -1):
        path[position], last = last, frontier.labels[last].parent
    return length
