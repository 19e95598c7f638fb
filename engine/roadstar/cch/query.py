"""The `ch` search: search upward from both ends, meet at the best common ancestor, and unpack the shortcuts."""

from typing import NamedTuple

from roadstar.cch.structure import DOWN, UP, Hierarchy, is_single_turn, second_half
from roadstar.cch.upward_search import (
    NO_PREDECESSOR,
    UpwardSearch,
    ancestor_count,
    list_ancestors,
    prefetch_shortcuts,
    relax_shortcuts,
    search_upward,
)
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds
from roadstar.graph.network import NO_VERTEX
from roadstar.graph.paths import SearchResult


class HierarchyScratch(NamedTuple):
    forward: UpwardSearch
    backward: UpwardSearch
    path: Array


@subroutine
def search_hierarchy(hierarchy: Hierarchy, ends: SearchEnds, scratch: HierarchyScratch) -> SearchResult:
    """Some best path only rises in rank and then only falls. Its meeting vertex is an ancestor of both its ends."""
    forward, backward = scratch.forward, scratch.backward
    list_ancestors(hierarchy.tree, ends.goals, backward)
    prefetch_shortcuts(hierarchy.shortcuts, DOWN, backward)  # They arrive while the forward search runs.
    search_upward(hierarchy, UP, ends.seeds, forward)

    best = ends.bound
    meeting = NO_VERTEX
    for rank in backward.ranks[backward.first[0] :]:
        cost = backward.labels[rank].cost
        if cost >= best:  # No path through here can win.
            continue
        opposite = forward.labels[rank]
        if opposite.is_ancestor and cost + opposite.cost < best:
            best = cost + opposite.cost
            meeting = int64(rank)
        relax_shortcuts(hierarchy.shortcuts, DOWN, rank, backward)

    path_length = 0 if meeting == NO_VERTEX else _unpack(hierarchy, meeting, scratch)
    return SearchResult(best, path_length, ancestor_count(forward) + ancestor_count(backward))


@subroutine
def join_searches(hierarchy: Hierarchy, scratch: HierarchyScratch) -> SearchResult:
    """The best path through two upward searches that are both complete."""
    forward, backward = scratch.forward, scratch.backward
    best, meeting = INFINITY, NO_VERTEX
    for rank in backward.ranks[backward.first[0] :]:
        cost = forward.labels[rank].cost + backward.labels[rank].cost
        if forward.labels[rank].is_ancestor and cost < best:
            best, meeting = cost, int64(rank)
    return SearchResult(best, 0 if meeting == NO_VERTEX else _unpack(hierarchy, meeting, scratch), 0)


@inline
def _unpack(hierarchy: Hierarchy, meeting: int, scratch: HierarchyScratch) -> int:
    """Write the vertices of the path, and give their number.

    The shortcuts still to unpack are a stack at the far end of `path`. Each adds a vertex, so the two never meet.
    """
    halves = hierarchy.shortcuts.halves
    forward, backward, path = scratch.forward.labels, scratch.backward.labels, scratch.path

    # The way up is known from its end, so all of it goes on the stack first.
    top = len(path)
    rank = meeting
    while forward[rank].predecessor != NO_PREDECESSOR:
        top -= 1
        path[top] = forward[rank].shortcut
        prefetch(halves[path[top] :])
        rank = forward[rank].predecessor
    path[0] = hierarchy.tree.vertex[rank]

    length = 1
    rank = meeting
    while top < len(path) or backward[rank].predecessor != NO_PREDECESSOR:
        if top < len(path):
            shortcut = path[top]
            top += 1
        else:
            shortcut = backward[rank].shortcut
            rank = backward[rank].predecessor
        while not is_single_turn(halves[shortcut]):
            top -= 1
            path[top] = second_half(halves[shortcut])
            prefetch(halves[path[top] :])
            shortcut = halves[shortcut].first
        path[length] = ~halves[shortcut].first
        length += 1
    return length
