"""The weights of a chordal graph under one metric.

A *triangle* is three ranks low < middle < high that are all neighbours. Each pass visits the ranks as middles, and
leaves an invariant on the arcs from each rank that it has visited to higher ones:

1. Basic, upwards: an arc costs as much as the best path between its ends through *lower* ranks. The highest inner
   rank of that path is the low corner of a triangle, whose other two arcs are final by then.
2. Perfect, downwards: an arc costs as much as the best path of all. The first rank on that path above the arc's
   lower end is the third corner of a triangle, and the path's remainder is an arc that is final by then.

Only the arcs on which those two costs agree are *kept*. Any other has a better way round.
"""

import mmap
from typing import NamedTuple

import numpy as np

from roadstar.cch.cells import Ranks, downwards, upwards
from roadstar.cch.contraction import ChordalGraph, arcs_above, arcs_after, entries_below, lower_arc
from roadstar.cch.structure import DOWN, UP, Topology
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.units import INFINITY
from roadstar.graph.network import Turns

# A basic weight packs a cost above 1 + the low rank of its triangle, or above 0 for a single turn.
# So one `min` keeps both the best cost and how it came about. Three flags lie between them.
COST_SHIFT = 32
IS_KEPT, IS_TOUCHED, IS_STALE = 1 << 31, 1 << 30, 1 << 29  # The last two are set only while reweighing.
LOW_RANK_MASK = IS_STALE - 1
_NO_PATH = INFINITY << COST_SHIFT


class ContractedNetwork(NamedTuple):
    topology: Topology
    turns: Turns
    chordal: ChordalGraph


class Weights(NamedTuple):
    basic: Array  # int64 [arc, direction]: packed
    perfect: Array  # int32 [arc, direction]
    kept_count: Array  # uint32 [rank, direction]


def weigh(network: ContractedNetwork, arc_cost: Array) -> Weights:
    size, arc_count = len(network.topology.tree.rank), len(network.chordal.higher)
    weights = Weights(
        basic=np.empty((arc_count, 2), np.int64),
        perfect=np.empty((arc_count, 2), np.int32),
        kept_count=np.empty((size, 2), np.uint32),
    )
    upwards(network.topology, lambda ranks: _basic_pass(network, arc_cost, weights, ranks, new_row(size)))
    downwards(network.topology, lambda ranks: _perfect_pass(network.chordal, weights, ranks, new_row(size)))
    return weights


def new_row(size: int) -> Array:
    """Room for both directions of one rank's arcs, by their other end.

    Few pages of it are ever touched, so it is not from NumPy, which would ask the system for huge ones.
    """
    memory = mmap.mmap(-1, 2 * size * np.dtype(np.int64).itemsize, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    return np.frombuffer(memory, np.int64).reshape(size, 2)


@inline
def basic_cost(weights: Weights, arc: int, direction: int) -> int:
    return int(weights.basic[arc, direction] >> COST_SHIFT)


@inline
def through(low: int, cost: int) -> int:
    """The basic weight of a path whose highest inner rank is `low`."""
    return min(cost, INFINITY) << COST_SHIFT | low + 1


@inline
def find_basic_weights(
    network: ContractedNetwork, arc_cost: Array, weights: Weights, middle: int, direction: int, best: Array
) -> None:
    """Those of one rank's arcs, into a row."""
    tree, turns, chordal = network.topology.tree, network.turns, network.chordal
    for arc in arcs_above(chordal, middle):
        best[chordal.higher[arc], direction] = _NO_PATH

    # A path with no inner rank is a single turn.
    vertex = tree.vertex[middle]
    if direction == UP:
        for turn in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            best[tree.rank[turns.head[turn]], UP] = int64(arc_cost[turn]) << COST_SHIFT
    else:
        for entry in range(turns.first_in[vertex], turns.first_in[vertex + 1]):
            best[tree.rank[turns.in_tail[entry]], DOWN] = int64(arc_cost[turns.in_arc[entry]]) << COST_SHIFT

    for entry in entries_below(chordal, middle):
        low, to_middle = lower_arc(chordal, entry)
        middle_half = basic_cost(weights, to_middle, 1 - direction)
        if middle_half >= INFINITY:
            continue
        for to_high in arcs_after(chordal, low, to_middle):
            high = chordal.higher[to_high]
            weight = through(low, middle_half + basic_cost(weights, to_high, direction))
            best[high, direction] = min(best[high, direction], weight)


@inline
def mark_kept_arcs(chordal: ChordalGraph, weights: Weights, rank: int) -> bool:
    """Once its perfect weights are final. Gives whether any mark has changed."""
    has_changed = False
    for direction in (UP, DOWN):
        count = 0
        for arc in arcs_above(chordal, rank):
            is_kept = basic_cost(weights, arc, direction) == weights.perfect[arc, direction] < INFINITY
            marked = weights.basic[arc, direction] & ~IS_KEPT | IS_KEPT * is_kept
            has_changed |= marked != weights.basic[arc, direction]
            weights.basic[arc, direction] = marked
            count += is_kept
        weights.kept_count[rank, direction] = count
    return has_changed


@kernel
def _basic_pass(network: ContractedNetwork, arc_cost: Array, weights: Weights, ranks: Ranks, best: Array) -> None:
    for middle in range(ranks.first, ranks.stop):
        for direction in (UP, DOWN):
            find_basic_weights(network, arc_cost, weights, middle, direction, best)
            for arc in arcs_above(network.chordal, middle):
                weights.basic[arc, direction] = best[network.chordal.higher[arc], direction]
                weights.perfect[arc, direction] = basic_cost(weights, arc, direction)


@kernel
def _perfect_pass(chordal: ChordalGraph, weights: Weights, ranks: Ranks, exact: Array) -> None:
    higher, cost = chordal.higher, weights.perfect
    for middle in range(ranks.stop - 1, ranks.first - 1, -1):
        # These arcs are final: only triangles with a higher middle could improve them.
        mark_kept_arcs(chordal, weights, middle)
        for arc in arcs_above(chordal, middle):
            for direction in (UP, DOWN):
                exact[higher[arc], direction] = cost[arc, direction]

        # In each triangle, either arc at the low corner may be beaten by the other two.
        for entry in entries_below(chordal, middle):
            low, to_middle = lower_arc(chordal, entry)
            low_to_middle = least_up = int64(cost[to_middle, UP])
            middle_to_low = least_down = int64(cost[to_middle, DOWN])
            for to_high in arcs_after(chordal, low, to_middle):
                middle_to_high, high_to_middle = exact[higher[to_high], UP], exact[higher[to_high], DOWN]
                low_to_high, high_to_low = cost[to_high, UP], cost[to_high, DOWN]
                least_up = min(least_up, low_to_high + high_to_middle)
                least_down = min(least_down, middle_to_high + high_to_low)
                cost[to_high, UP] = min(low_to_high, low_to_middle + middle_to_high)
                cost[to_high, DOWN] = min(high_to_low, high_to_middle + middle_to_low)
            cost[to_middle, UP] = least_up
            cost[to_middle, DOWN] = least_down
