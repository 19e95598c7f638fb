"""Bidirectional A* with averaged potentials (Ikeda and others).

Each side orders by g + (h ahead - h behind) / 2. The two potentials then add up to zero, so both
sides see the same reduced costs, and bidirectional Dijkstra's stopping rule applies. Keys are
doubled to stay whole.
"""

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds
from roadstar.graph.network import NO_VERTEX
from roadstar.graph.paths import OUT_OF_WORK, SearchResult
from roadstar.search.frontier import UNSEEN, Frontier, clear, is_empty, least_key, pop, reach, write_path_to
from roadstar.search.heuristics import FROM_SEEDS, TO_GOALS, Heuristic, Targets, estimate, prepare_estimates
from roadstar.search.inputs import SearchGraph, SearchScratch

_FORWARD_SIDE, _BACKWARD_SIDE = 0, 1


@subroutine
def bidirectional(graph: SearchGraph, heuristic: Heuristic, ends: SearchEnds, scratch: SearchScratch) -> SearchResult:
    turns = graph.turns
    forward, backward = scratch.forward.frontier, scratch.backward.frontier
    frontiers = (forward, backward)
    targets = (
        Targets(TO_GOALS, ends.goals, scratch.forward.potentials),
        Targets(FROM_SEEDS, ends.seeds, scratch.backward.potentials),
    )

    def relax(side: int, vertex: int, cost: int, parent: int) -> int:
        """Gives the cost of a whole path through the vertex, if there is a new one."""
        label = frontiers[side].labels[vertex]
        if cost >= (INFINITY if label.slot == UNSEEN else label.cost):
            return INFINITY
        if label.slot == UNSEEN:
            label.estimate = 0
            for either in (side, 1 - side):
                h = estimate(heuristic, targets[either], vertex)
                if h == INFINITY:
                    return INFINITY
                label.estimate += h if either == side else -h
        reach(frontiers[side], vertex, cost, parent, 2 * cost + label.estimate)
        opposite = frontiers[1 - side].labels[vertex]
        return INFINITY if opposite.slot == UNSEEN else int(cost + opposite.cost)

    for side in range(2):
        clear(frontiers[side])
        prepare_estimates(heuristic, targets[side])

    best = ends.bound
    meeting = NO_VERTEX
    for side in range(2):
        for end in targets[1 - side].ends:  # Each side starts from the targets of the other.
            whole = relax(side, int64(end.vertex), int64(end.cost), NO_VERTEX)
            if whole < best:
                best = whole
                meeting = end.vertex

    settled = 0
    while not is_empty(forward) and not is_empty(backward) and least_key(forward) + least_key(backward) < 2 * best:
        if settled == len(scratch.settled):
            return SearchResult(INFINITY, OUT_OF_WORK, settled)
        side = _FORWARD_SIDE if settled % 2 == 0 else _BACKWARD_SIDE
        vertex = pop(frontiers[side])
        scratch.settled[settled] = vertex
        settled += 1

        cost = frontiers[side].labels[vertex].cost
        first = turns.first_out if side == _FORWARD_SIDE else turns.first_in
        neighbours = turns.head if side == _FORWARD_SIDE else turns.in_tail
        for entry in range(first[vertex], first[vertex + 1]):
            arc = int64(entry if side == _FORWARD_SIDE else turns.in_arc[entry])
            if graph.closed_arcs[arc]:
                continue
            neighbour = int64(neighbours[entry])
            whole = relax(side, neighbour, cost + graph.arc_cost[arc], vertex)
            if whole < best:
                best = whole
                meeting = neighbour
    return SearchResult(best, _write_path_through(forward, backward, meeting, scratch.path), settled)


@inline
def _write_path_through(forward: Frontier, backward: Frontier, meeting: int, path: Array) -> int:
    if meeting == NO_VERTEX:
        return 0
    length = write_path_to(forward, meeting, path)
    vertex = backward.labels[meeting].parent
    while vertex != NO_VERTEX:
        path[length] = vertex
        length += 1
        vertex = backward.labels[vertex].parent
    return length
