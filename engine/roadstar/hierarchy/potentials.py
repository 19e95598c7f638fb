"""The exact cost between any vertex and some fixed ends, worked out on demand (CH-Potentials, Strasser and Zeitz)."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, int64
from roadstar.hierarchy.climbing import Climb, climb_from, new_climb
from roadstar.hierarchy.structure import ROOT, Shortcuts, Tree
from roadstar.units import INFINITY


class Potentials(NamedTuple):
    climb: Climb
    known: Array  # uint32 [rank]: 1 + the cost, so that zeroed memory means unknown
    touched: Array
    touched_count: Array


def new_potentials(size: int) -> Potentials:
    return Potentials(new_climb(size), np.zeros(size, np.uint32), np.zeros(size, np.uint32), np.zeros(1, np.int64))


@inline
def aim(tree: Tree, shortcuts: Shortcuts, direction: int, ends: Array, potentials: Potentials) -> None:
    """Prepare for costs to the ends (direction UP, as a path leaves a vertex) or from them (DOWN)."""
    for position in range(potentials.touched_count[0]):
        potentials.known[potentials.touched[position]] = 0
    potentials.touched_count[0] = 0
    climb_from(tree, shortcuts, 1 - direction, ends, potentials.climb)


@inline
def exact_cost(tree: Tree, shortcuts: Shortcuts, direction: int, vertex: int, potentials: Potentials) -> int:
    known, touched = potentials.known, potentials.touched
    first = stop = potentials.touched_count[0]
    rank = int64(tree.rank[vertex])
    while rank != ROOT and not known[rank]:
        touched[stop] = rank
        rank, stop = tree.parent[rank], stop + 1
    potentials.touched_count[0] = stop
    # A best path either descends from here, or first takes a shortcut to an ancestor.
    for position in range(stop - 1, first - 1, -1):
        rank = touched[position]
        step = potentials.climb.steps[rank]
        best = 1 + (step.cost if step.is_listed else INFINITY)
        for shortcut in range(shortcuts.first[2 * rank + direction], shortcuts.first[2 * rank + direction + 1]):
            best = min(best, shortcuts.link[shortcut].cost + known[shortcuts.link[shortcut].head])
        known[rank] = best
    return int(known[tree.rank[vertex]] - 1)
