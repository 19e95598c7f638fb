"""The exact cost between any vertex and some fixed targets, on demand (CH-Potentials, Strasser and Zeitz).

Invariant: where a rank's cost is known, so are those of all its ancestors.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.structure import ROOT, Hierarchy, shortcuts_at
from roadstar.cch.upward_search import UpwardSearch, new_upward_search, search_upward
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import INFINITY


class Potentials(NamedTuple):
    search: UpwardSearch  # from the targets
    known: Array  # uint32 [rank]: 1 + the cost, so that zeroed memory means unknown
    touched: Array  # the ranks that are known
    touched_count: Array  # one number


def new_potentials(size: int) -> Potentials:
    return Potentials(
        search=new_upward_search(size),
        known=np.zeros(size, np.uint32),
        touched=np.zeros(size, np.uint32),
        touched_count=np.zeros(1, np.int64),
    )


@inline
def set_targets(hierarchy: Hierarchy, direction: int, targets: Array, potentials: Potentials) -> None:
    """Prepare for costs to the targets (direction UP, as a path leaves a vertex) or from them (DOWN)."""
    for position in range(potentials.touched_count[0]):
        potentials.known[potentials.touched[position]] = 0
    potentials.touched_count[0] = 0
    search_upward(hierarchy, 1 - direction, targets, potentials.search)


@inline
def exact_cost(hierarchy: Hierarchy, direction: int, vertex: int, potentials: Potentials) -> int:
    tree, shortcuts = hierarchy
    known, touched = potentials.known, potentials.touched

    first = stop = potentials.touched_count[0]
    rank = int64(tree.rank[vertex])
    while rank != ROOT and not known[rank]:
        touched[stop] = rank
        stop += 1
        rank = tree.parent[rank]
    potentials.touched_count[0] = stop

    # From the top down: a best path either descends from here, or first takes a shortcut to an ancestor.
    for position in range(stop - 1, first - 1, -1):
        rank = touched[position]
        label = potentials.search.labels[rank]
        best = 1 + (label.cost if label.is_ancestor else INFINITY)
        for shortcut in shortcuts_at(shortcuts, rank, direction):
            arc = shortcuts.arcs[shortcut]
            best = min(best, arc.cost + known[arc.head])
        known[rank] = best
    return int(known[tree.rank[vertex]] - 1)
