"""The arrays of a hierarchy. Within them, vertices go by their rank."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64
from roadstar.graph.network import Turns

ROOT = -1  # The parent of a rank with nothing above it.
UP, DOWN = 0, 1  # The direction of travel on an arc between a rank and a higher one.

SHORTCUT_ARC = record_type(head=np.uint32, cost=np.int32)  # `head` is the higher rank, whichever way the arc runs.
# The first of the two shortcuts that make up a shortcut, and how far before it the second lies: both are in the runs
# of one rank. For a single turn: ~ the vertex that it enters, and its place among the turns that do.
HALVES = np.dtype([("first", np.int32), ("offset", np.uint16)])


class EliminationTree(NamedTuple):
    """A rank's parent is its lowest higher neighbour. All its higher neighbours are then among its ancestors."""

    rank: Array  # uint32 [vertex]
    vertex: Array  # uint32 [rank]
    parent: Array  # int32 [rank]


class Topology(NamedTuple):
    """What all metrics share."""

    tree: EliminationTree
    cells: Array  # uint32 [cell, (first rank, stop)]: ranges that no arc joins, for threads to share out


class Shortcuts(NamedTuple):
    """The arcs that one metric needs. Run `2 * rank + direction` joins a rank to higher ones, in rising order."""

    first: Array  # uint32 [run + 1]
    stop: Array  # uint32 [run]: where the next begins, until partial customisation moves some runs to the end
    arcs: Array  # SHORTCUT_ARC
    halves: Array  # HALVES


class Hierarchy(NamedTuple):
    """A customised hierarchy: all that a query reads."""

    tree: EliminationTree
    shortcuts: Shortcuts


def in_consecutive_runs(first: Array, arcs: Array, halves: Array) -> Shortcuts:
    return Shortcuts(first, first[1:], arcs, halves)


@inline
def shortcuts_at(shortcuts: Shortcuts, rank: int, direction: int) -> range:
    run = 2 * rank + direction
    return range(shortcuts.first[run], shortcuts.stop[run])


@inline
def is_single_turn(halves: Record) -> bool:
    return bool(halves.first < 0)


@inline
def second_half(halves: Record) -> int:
    return int64(halves.first) - int64(halves.offset)


@inline
def write_single_turn(halves: Record, turns: Turns, tail: int, head: int) -> None:
    halves.first = ~int64(head)
    halves.offset = 0
    while turns.in_tail[turns.first_in[head] + halves.offset] != tail:
        halves.offset += 1
