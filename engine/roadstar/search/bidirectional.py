"""Bidirectional A* with averaged potentials (Ikeda and others).

Each side orders by g + (h ahead - h behind) / 2. The two potentials then add up to zero, so both
sides see the same reduced costs, and bidirectional Dijkstra's stopping rule applies. Keys are
doubled to stay whole.
"""

from roadstar.arrays import Array
from roadstar.compiling.decorators import int64, kernel
from roadstar.hierarchy.potentials import Potentials
from roadstar.search.best_first import NO_PARENT, OUT_OF_WORK, Arcs, write_path_to
from roadstar.search.frontier import UNSEEN, Frontier, clear, is_empty, least_key, pop, reach
from roadstar.search.heuristics import FROM_SEEDS, TO_GOALS, Heuristics, estimate, prepare
from roadstar.units import INFINITY


@kernel
def bidirectional(
    arcs: Arcs,
    heuristics: Heuristics,
    kind: int,
    seeds: Array,
    goals: Array,
    bound: int,
    frontiers: tuple[Frontier, Frontier],
    potentials: tuple[Potentials, Potentials],
    settled: Array,
    path: Array,
) -> tuple[int, int, int]:
    """As `best_first`. Pairs are indexed by TO_GOALS, for the forward side, and FROM_SEEDS."""
    turns, aims = arcs.turns, (goals, seeds)
    forward, backward = frontiers

    def relax(side: int, vertex: int, cost: int, parent: int) -> int:
        """The cost of a whole path through the vertex, if it is new."""
        label, other = frontiers[side].labels[vertex], frontiers[1 - side].labels[vertex]
        if cost >= (INFINITY if label.slot == UNSEEN else label.cost):
            return INFINITY
        if label.slot == UNSEEN:
            label.estimate = 0
            for sense in (side, 1 - side):
                remaining = estimate(heuristics, kind, sense, aims[sense], potentials[sense], vertex)
                if remaining == INFINITY:
                    return INFINITY
                label.estimate += remaining if sense == side else -remaining
        reach(frontiers[side], vertex, cost, parent, 2 * cost + label.estimate)
        return INFINITY if other.slot == UNSEEN else int(cost + other.cost)

    best, meeting, count = bound, NO_PARENT, 0
    for side in range(2):
        clear(frontiers[side])
        prepare(heuristics, kind, side, aims[side], potentials[side])
    for side in range(2):
        for end in aims[1 - side]:
            whole = relax(side, int64(end.vertex), int64(end.cost), NO_PARENT)
            if whole < best:
                best, meeting = whole, end.vertex

    while not is_empty(forward) and not is_empty(backward) and least_key(forward) + least_key(backward) < 2 * best:
        if count == len(settled):
            return INFINITY, OUT_OF_WORK, count
        side = TO_GOALS if count % 2 == 0 else FROM_SEEDS
        vertex = settled[count] = pop(frontiers[side])
        count += 1
        cost = frontiers[side].labels[vertex].cost
        first, neighbours = (turns.first_out, turns.head) if side == TO_GOALS else (turns.first_in, turns.in_tail)
        for entry in range(first[vertex], first[vertex + 1]):
            arc, neighbour = int64(entry if side == TO_GOALS else turns.in_arc[entry]), int64(neighbours[entry])
            whole = INFINITY if arcs.closed[arc] else relax(side, neighbour, cost + arcs.cost[arc], vertex)
            if whole < best:
                best, meeting = whole, neighbour

    length = write_path_to(forward, meeting, path)
    while meeting != NO_PARENT and backward.labels[meeting].parent != NO_PARENT:
        meeting = path[length] = backward.labels[meeting].parent
        length += 1
    return best, length, count
