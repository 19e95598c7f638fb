"""Noticing that a search has been turned away at every entrance to its finish.

Its heuristic cannot know of roads that only the clock has closed, so the search would go on over the whole map.
"""

from roadstar.core.compiling.decorators import int64, subroutine
from roadstar.graph.network import NO_VERTEX, Turns
from roadstar.search.frontier import SETTLED, UNSEEN, Frontier, clear, is_empty, pop, reach
from roadstar.search.heuristics import TO_GOALS, Targets


@subroutine
def is_enclosed(turns: Turns, targets: Targets, searched: Frontier, flood: Frontier, max_work: int) -> bool:
    """Flood from the finish, up to settled vertices. They have made all their moves, so only a queued one is a hope."""
    is_forward = targets.direction == TO_GOALS
    first, neighbours = (turns.first_in, turns.in_tail) if is_forward else (turns.first_out, turns.head)

    def wet(vertex: int) -> None:
        if flood.labels[vertex].slot == UNSEEN:
            reach(flood, vertex, 0, NO_VERTEX, 0)

    clear(flood)
    for end in targets.ends:
        wet(int64(end.vertex))
    for _ in range(max_work):
        if is_empty(flood):
            return True
        vertex = pop(flood)
        if searched.labels[vertex].slot > UNSEEN:
            return False
        for neighbour in neighbours[first[vertex] : first[vertex + 1]]:
            if searched.labels[neighbour].slot != SETTLED:
                wet(int64(neighbour))
    return False
