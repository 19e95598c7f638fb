"""Searching upwards through a hierarchy. The elimination tree gives the order, so there is no queue."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, record_type
from roadstar.compiling.decorators import inline, int64, subroutine
from roadstar.compiling.prefetching import prefetch
from roadstar.hierarchy.structure import ROOT, Shortcuts, Tree
from roadstar.units import INFINITY

AT_END = -1
STEP = record_type(cost=np.int32, below=np.int32, shortcut=np.int32, is_listed=np.int32)


class Climb(NamedTuple):
    """The ancestors of some ends, and the best way up to each."""

    steps: Array  # STEP [rank]
    ranks: Array  # The ancestors fill its end, each before its parent.
    first: Array  # where in `ranks` they start


def new_climb(size: int) -> Climb:
    return Climb(np.zeros(size, STEP), np.zeros(size, np.uint32), np.array([size]))


@subroutine
def list_ancestors(tree: Tree, ends: Array, climb: Climb) -> None:
    """Start a new climb from some ends."""
    for rank in climb.ranks[climb.first[0] :]:
        climb.steps[rank].is_listed = False
    top = len(climb.ranks)
    for end in ends:
        # Each new branch runs into an earlier one, so it goes in front of them all.
        rank, length = int64(tree.rank[end.vertex]), 0
        while rank != ROOT and not climb.steps[rank].is_listed:
            climb.steps[rank].is_listed, climb.steps[rank].cost = True, INFINITY
            climb.ranks[length] = rank
            rank, length = tree.parent[rank], length + 1
        for position in range(length - 1, -1, -1):
            top -= 1
            climb.ranks[top] = climb.ranks[position]
        step = climb.steps[tree.rank[end.vertex]]
        step.cost, step.below = min(step.cost, end.cost), AT_END
    climb.first[0] = top


@inline
def prefetch_arcs(shortcuts: Shortcuts, direction: int, climb: Climb) -> None:
    """Have memory fetch them all at once, and not one by one as the climb gets to them."""
    for rank in climb.ranks[climb.first[0] :]:
        prefetch(shortcuts.link[shortcuts.first[2 * rank + direction] :])


@inline
def relax_above(shortcuts: Shortcuts, direction: int, rank: int, climb: Climb) -> None:
    cost = climb.steps[rank].cost
    for shortcut in range(shortcuts.first[2 * rank + direction], shortcuts.first[2 * rank + direction + 1]):
        link = shortcuts.link[shortcut]
        step = climb.steps[link.head]
        if cost + link.cost < step.cost:
            step.cost, step.below, step.shortcut = cost + link.cost, rank, shortcut


@subroutine
def climb_from(tree: Tree, shortcuts: Shortcuts, direction: int, ends: Array, climb: Climb) -> None:
    """The least cost from the ends up to each ancestor (UP), or from each down to the ends (DOWN)."""
    list_ancestors(tree, ends, climb)
    prefetch_arcs(shortcuts, direction, climb)
    for rank in climb.ranks[climb.first[0] :]:
        if climb.steps[rank].cost < INFINITY:
            relax_above(shortcuts, direction, rank, climb)
