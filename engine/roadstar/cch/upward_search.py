"""The upward search of a hierarchy. It visits the ancestors of its ends in the elimination tree, so it needs no queue.

Every shortcut leads from a rank to one of its ancestors. So a label is final once all the listed descendants of its
rank have been relaxed, and any order that puts children before their parents will do.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.structure import ROOT, EliminationTree, Hierarchy, Shortcuts, shortcuts_at
from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.units import INFINITY

NO_PREDECESSOR = -1
# The best path to a rank comes from the lower rank `predecessor`, by `shortcut`. Only an ancestor's label is valid.
_UPWARD_LABEL = record_type(cost=np.int32, predecessor=np.int32, shortcut=np.int32, is_ancestor=np.int32)


class UpwardSearch(NamedTuple):
    """The ancestors of some ends, and the best way up to each."""

    labels: Array  # [rank]
    ranks: Array  # The ancestors fill its end, each before its parent.
    first: Array  # one number: where in `ranks` they start


def new_upward_search(size: int) -> UpwardSearch:
    return UpwardSearch(np.zeros(size, _UPWARD_LABEL), np.zeros(size, np.uint32), np.array([size]))


@subroutine
def search_upward(hierarchy: Hierarchy, direction: int, ends: Array, search: UpwardSearch) -> None:
    """The least cost from the ends up to each ancestor (UP), or from each down to the ends (DOWN)."""
    list_ancestors(hierarchy.tree, ends, search)
    prefetch_shortcuts(hierarchy.shortcuts, direction, search)
    for rank in search.ranks[search.first[0] :]:
        if search.labels[rank].cost < INFINITY:
            relax_shortcuts(hierarchy.shortcuts, direction, rank, search)


@subroutine
def list_ancestors(tree: EliminationTree, ends: Array, search: UpwardSearch) -> None:
    """Forget the previous search, list the ancestors of these ends, and label the ends themselves."""
    labels, ranks = search.labels, search.ranks
    for rank in ranks[search.first[0] :]:
        labels[rank].is_ancestor = False

    first = len(ranks)
    for end in ends:
        # Walk up until the branch runs into an earlier one, noting it in the free front of the list.
        rank = int64(tree.rank[end.vertex])
        length = 0
        while rank != ROOT and not labels[rank].is_ancestor:
            labels[rank].is_ancestor = True
            labels[rank].cost = INFINITY
            ranks[length] = rank
            length += 1
            rank = tree.parent[rank]
        # None of it is an ancestor of what was listed earlier, so it may go in front of all that.
        for position in range(length - 1, -1, -1):
            first -= 1
            ranks[first] = ranks[position]

        label = labels[tree.rank[end.vertex]]
        label.cost = min(label.cost, end.cost)
        label.predecessor = NO_PREDECESSOR
    search.first[0] = first


@inline
def ancestor_count(search: UpwardSearch) -> int:
    return int(len(search.ranks) - search.first[0])


@inline
def prefetch_shortcuts(shortcuts: Shortcuts, direction: int, search: UpwardSearch) -> None:
    """Have memory fetch them all at once, and not one by one as the search gets to them."""
    for rank in search.ranks[search.first[0] :]:
        prefetch(shortcuts.arcs[shortcuts.first[2 * rank + direction] :])


@inline
def relax_shortcuts(shortcuts: Shortcuts, direction: int, rank: int, search: UpwardSearch) -> None:
    cost = search.labels[rank].cost
    for shortcut in shortcuts_at(shortcuts, rank, direction):
        arc = shortcuts.arcs[shortcut]
        label = search.labels[arc.head]
        # No processor could predict this branch, so each field is chosen without one.
        is_better = cost + arc.cost < label.cost
        predecessor, best_shortcut = label.predecessor, label.shortcut
        label.cost = min(label.cost, cost + arc.cost)
        label.predecessor = np.int32(rank) if is_better else predecessor
        label.shortcut = np.int32(shortcut) if is_better else best_shortcut
