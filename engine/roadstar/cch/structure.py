"""The arrays of a hierarchy. Within them, vertices go by their rank."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline

ROOT = -1  # The parent of a rank with nothing above it.
UP, DOWN = 0, 1  # The direction of travel on an arc between a rank and a higher one.

SHORTCUT_ARC = record_type(head=np.uint32, cost=np.int32)  # `head` is the higher rank, whichever way the arc runs.
# The two shortcuts that make up a shortcut; for a single turn, its vertices as ~tail and head.
HALVES = record_type(first=np.int32, second=np.int32)


class EliminationTree(NamedTuple):
    """A rank's parent is its lowest higher neighbour. All its higher neighbours are then among its ancestors."""

    rank: Array  # uint32 [vertex]
    vertex: Array  # uint32 [rank]
    parent: Array  # int32 [rank]


class Topology(NamedTuple):
    """Every arc that some metric could need. The higher neighbours of a rank are all neighbours of each other."""

    tree: EliminationTree
    first_higher: Array  # uint32 [rank + 1]
    higher: Array  # uint32: rising for each rank
    cells: Array  # uint32 [cell, (first rank, stop)]: ranges that no arc joins, for threads to share out


class Shortcuts(NamedTuple):
    """The arcs that one metric needs. Run `2 * rank + direction` joins a rank to higher ones."""

    first: Array  # uint32 [2 * rank + 1]
    arcs: Array  # SHORTCUT_ARC
    halves: Array  # HALVES


class Hierarchy(NamedTuple):
    """A customised hierarchy: all that a query reads."""

    tree: EliminationTree
    shortcuts: Shortcuts


@inline
def shortcuts_at(shortcuts: Shortcuts, rank: int, direction: int) -> range:
    run = 2 * rank + direction
    return range(shortcuts.first[run], shortcuts.first[run + 1])


@inline
def is_single_turn(halves: Record) -> bool:
    return bool(halves.first < 0)
