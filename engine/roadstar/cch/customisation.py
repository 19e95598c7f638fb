"""Customisation: filling a topology with the costs of one metric, and keeping the arcs that lie on shortest paths.

A *triangle* is three ranks low < middle < high that are all neighbours. Each pass visits the ranks as middles, and
leaves an invariant on the arcs from each rank that it has visited to higher ones:

1. Basic, upwards: an arc costs as much as the best path between its ends through *lower* ranks. The highest inner
   rank of that path is the low corner of a triangle, whose other two arcs are final by then.
2. Perfect, downwards: an arc costs as much as the best path of all. The first rank on that path above the arc's
   lower end is the third corner of a triangle, and the path's remainder is an arc that is final by then.
3. Pruning, upwards: only the arcs on which those two costs agree are kept. Any other has a better way round.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from roadstar.cch.structure import DOWN, HALVES, SHORTCUT_ARC, UP, Shortcuts, Topology
from roadstar.core.arrays import Array, frozen, offsets
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.threads import in_parallel
from roadstar.core.units import INFINITY
from roadstar.graph.network import Network, Turns

# A basic weight packs a cost above 1 + the low rank of its triangle, or above 0 for a single turn.
# So one `min` keeps both the best cost and how it came about.
_COST_SHIFT = 32
_LOW_RANK_MASK = (1 << _COST_SHIFT) - 1
_NO_PATH = INFINITY << _COST_SHIFT


class _Ranks(NamedTuple):
    first: int
    stop: int


class _LowerArcs(NamedTuple):
    """The arcs of a topology, listed by their higher end."""

    first: Array
    low: Array
    arc: Array


class _Weights(NamedTuple):
    """What the passes work on."""

    topology: Topology
    lower: _LowerArcs
    basic: Array  # int64 [arc, direction]: packed
    cost: Array  # int32 [arc, direction]: basic after the first pass, and perfect after the second
    kept_count: Array  # uint32 [rank, direction]


def customise(topology: Topology, network: Network, arc_cost: Array) -> Shortcuts:
    size, arc_count = len(topology.tree.rank), len(topology.higher)
    weights = _Weights(
        topology,
        _lower_arcs(topology),
        basic=np.empty((arc_count, 2), np.int64),
        cost=np.empty((arc_count, 2), np.int32),
        kept_count=np.zeros((size, 2), np.uint32),
    )

    def scratch() -> Array:
        """Room for both directions of one rank's arcs, by their other end. Few pages of it are ever touched."""
        return np.empty((size, 2), np.int64)

    _upwards(topology, lambda ranks: _basic_pass(weights, network.turns, arc_cost, ranks, scratch()))
    _downwards(topology, lambda ranks: _perfect_pass(weights, ranks, scratch()))

    first = offsets(weights.kept_count.ravel())
    shortcuts = Shortcuts(first, np.empty(first[-1], SHORTCUT_ARC), np.empty(first[-1], HALVES))
    _upwards(topology, lambda ranks: _pruning_pass(weights, ranks, shortcuts))
    return frozen(shortcuts)


def _upwards(topology: Topology, visit: Callable[[_Ranks], None]) -> None:
    """No arc joins two cells, and none leads from a separator up into one. So the cells can go first, side by side."""
    in_parallel(visit, _cells(topology))
    for ranks in _separators(topology):
        visit(ranks)


def _downwards(topology: Topology, visit: Callable[[_Ranks], None]) -> None:
    for ranks in reversed(_separators(topology)):
        visit(ranks)
    in_parallel(visit, _cells(topology))


def _cells(topology: Topology) -> list[_Ranks]:
    return [_Ranks(first, stop) for first, stop in topology.cells.tolist()]


def _separators(topology: Topology) -> list[_Ranks]:
    """The ranks before, between and after the cells."""
    bounds = [0, *topology.cells.ravel().tolist(), len(topology.tree.rank)]
    return list(map(_Ranks, bounds[::2], bounds[1::2]))


def _lower_arcs(topology: Topology) -> _LowerArcs:
    lower = _LowerArcs(
        first=np.zeros(len(topology.tree.rank) + 2, np.uint32),
        low=np.empty(len(topology.higher), np.uint32),
        arc=np.empty(len(topology.higher), np.uint32),
    )
    _transpose(topology.first_higher, topology.higher, lower)
    return lower


@kernel
def _transpose(first_higher: Array, higher: Array, lower: _LowerArcs) -> None:
    # A counting sort. Its cursors lie one place ahead, so that they end up as the starts.
    for high in higher:
        lower.first[high + 2] += 1
    for rank in range(2, len(lower.first)):
        lower.first[rank] += lower.first[rank - 1]
    for low in range(len(first_higher) - 1):
        for arc in range(first_higher[low], first_higher[low + 1]):
            slot = lower.first[higher[arc] + 1]
            lower.low[slot] = low
            lower.arc[slot] = arc
            lower.first[higher[arc] + 1] += 1


@kernel
def _basic_pass(weights: _Weights, turns: Turns, arc_cost: Array, ranks: _Ranks, best: Array) -> None:
    tree, first_higher, higher = weights.topology.tree, weights.topology.first_higher, weights.topology.higher
    lower, cost = weights.lower, weights.cost
    for middle in range(ranks.first, ranks.stop):
        for arc in range(first_higher[middle], first_higher[middle + 1]):
            best[higher[arc], UP] = best[higher[arc], DOWN] = _NO_PATH

        # A path with no inner rank is a single turn.
        vertex = tree.vertex[middle]
        for turn in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            best[tree.rank[turns.head[turn]], UP] = int64(arc_cost[turn]) << _COST_SHIFT
        for entry in range(turns.first_in[vertex], turns.first_in[vertex + 1]):
            best[tree.rank[turns.in_tail[entry]], DOWN] = int64(arc_cost[turns.in_arc[entry]]) << _COST_SHIFT

        # A rank's higher neighbours are sorted, so those that follow the middle are the high corners.
        for entry in range(lower.first[middle], lower.first[middle + 1]):
            low, to_middle = lower.low[entry], lower.arc[entry]
            for direction in (UP, DOWN):
                middle_half = int64(cost[to_middle, 1 - direction])
                if middle_half >= INFINITY:
                    continue
                for to_high in range(to_middle + 1, first_higher[low + 1]):
                    through_low = min(middle_half + cost[to_high, direction], INFINITY)
                    packed = through_low << _COST_SHIFT | low + 1
                    best[higher[to_high], direction] = min(best[higher[to_high], direction], packed)

        for arc in range(first_higher[middle], first_higher[middle + 1]):
            for direction in (UP, DOWN):
                weights.basic[arc, direction] = best[higher[arc], direction]
                cost[arc, direction] = weights.basic[arc, direction] >> _COST_SHIFT


@kernel
def _perfect_pass(weights: _Weights, ranks: _Ranks, exact: Array) -> None:
    first_higher, higher = weights.topology.first_higher, weights.topology.higher
    lower, cost = weights.lower, weights.cost
    for middle in range(ranks.stop - 1, ranks.first - 1, -1):
        # These arcs are final: only triangles with a higher middle could improve them.
        for arc in range(first_higher[middle], first_higher[middle + 1]):
            for direction in (UP, DOWN):
                exact[higher[arc], direction] = cost[arc, direction]
                weights.kept_count[middle, direction] += _is_kept(weights, arc, direction)

        # In each triangle, either arc at the low corner may be beaten by the other two.
        for entry in range(lower.first[middle], lower.first[middle + 1]):
            low, to_middle = lower.low[entry], lower.arc[entry]
            low_to_middle = least_up = int64(cost[to_middle, UP])
            middle_to_low = least_down = int64(cost[to_middle, DOWN])
            for to_high in range(to_middle + 1, first_higher[low + 1]):
                middle_to_high, high_to_middle = exact[higher[to_high], UP], exact[higher[to_high], DOWN]
                low_to_high, high_to_low = cost[to_high, UP], cost[to_high, DOWN]
                least_up = min(least_up, low_to_high + high_to_middle)
                least_down = min(least_down, middle_to_high + high_to_low)
                cost[to_high, UP] = min(low_to_high, low_to_middle + middle_to_high)
                cost[to_high, DOWN] = min(high_to_low, high_to_middle + middle_to_low)
            cost[to_middle, UP] = least_up
            cost[to_middle, DOWN] = least_down


@inline
def _is_kept(weights: _Weights, arc: int, direction: int) -> bool:
    basic_cost = weights.basic[arc, direction] >> _COST_SHIFT
    return bool(basic_cost == weights.cost[arc, direction] < INFINITY)


@kernel
def _pruning_pass(weights: _Weights, ranks: _Ranks, shortcuts: Shortcuts) -> None:
    topology = weights.topology
    for rank in range(ranks.first, ranks.stop):
        for direction in (UP, DOWN):
            shortcut = int64(shortcuts.first[2 * rank + direction])
            for arc in range(topology.first_higher[rank], topology.first_higher[rank + 1]):
                if not _is_kept(weights, arc, direction):
                    continue
                high = int64(topology.higher[arc])
                shortcuts.arcs[shortcut].head = high
                shortcuts.arcs[shortcut].cost = weights.cost[arc, direction]

                tail, head = (rank, high) if direction == UP else (high, rank)
                low = (weights.basic[arc, direction] & _LOW_RANK_MASK) - 1
                halves = shortcuts.halves[shortcut]
                if low < 0:
                    halves.first = ~int64(topology.tree.vertex[tail])
                    halves.second = topology.tree.vertex[head]
                else:  # Both halves of a shortest path are shortest paths, so they were kept.
                    halves.first = _find_shortcut(shortcuts, low, DOWN, tail)
                    halves.second = _find_shortcut(shortcuts, low, UP, head)
                shortcut += 1


@inline
def _find_shortcut(shortcuts: Shortcuts, rank: int, direction: int, high: int) -> int:
    shortcut = int64(shortcuts.first[2 * rank + direction])
    while shortcuts.arcs[shortcut].head != high:
        shortcut += 1
    return int(shortcut)
