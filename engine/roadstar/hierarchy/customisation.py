"""Filling a topology with the costs of one metric, and keeping the arcs that lie on shortest paths.

Three passes each look at every triangle low < middle < high, from its middle rank:

1. Upwards, each arc gets the cost of the best path through lower ranks.
2. Downwards, each arc gets the cost of the best path of all (perfect customisation).
3. Upwards, the arcs on which the two agree are copied out. Any other has a better way round.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, frozen, offsets
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.graph.metric import Metric
from roadstar.graph.network import Network, Turns
from roadstar.hierarchy.structure import DOWN, HALVES, LINK, UP, Shortcuts, Topology
from roadstar.threads import in_parallel
from roadstar.units import INFINITY

_NO_PATH = INFINITY << 32


class _Lower(NamedTuple):
    """The arcs of a topology, listed by their higher end."""

    first: Array
    rank: Array
    arc: Array


def customise(topology: Topology, network: Network, metric: Metric) -> Shortcuts:
    size, arc_count = len(topology.tree.rank), len(topology.higher)
    lower = _Lower(np.zeros(size + 2, np.uint32), np.empty(arc_count, np.uint32), np.empty(arc_count, np.uint32))
    _transpose(topology.first_higher, topology.higher, lower)
    cells = topology.cells.tolist()
    bounds = [0, *topology.cells.ravel().tolist(), size]
    separators = list(zip(bounds[::2], bounds[1::2], strict=True))

    def upwards(work: Callable[[tuple[int, int]], None]) -> None:
        in_parallel(work, cells)
        for ranks in separators:
            work(ranks)

    def downwards(work: Callable[[tuple[int, int]], None]) -> None:
        for ranks in reversed(separators):
            work(ranks)
        in_parallel(work, cells)

    # The cost in the high half; in the low half, 1 + the low rank of the best triangle, or 0 for a single turn.
    basic = np.empty((arc_count, 2), np.int64)
    perfect = np.empty((arc_count, 2), np.int32)
    kept = np.zeros((size, 2), np.uint32)
    turns, arc_cost = network.turns, metric.arc_cost
    upwards(lambda ranks: _basic(topology, lower, turns, arc_cost, *ranks, _scratch(size), basic, perfect))
    downwards(lambda ranks: _perfect(topology, lower, *ranks, _scratch(size), basic, perfect, kept))

    first = offsets(kept.ravel())
    shortcuts = Shortcuts(first, *(np.empty(first[-1], kind) for kind in (LINK, HALVES)))
    upwards(lambda ranks: _copy_out(topology, *ranks, basic, perfect, shortcuts))
    return frozen(shortcuts)


def _scratch(size: int) -> Array:
    """Room for both directions of one rank's arcs, by their other end. Few pages of it are ever touched."""
    return np.empty((size, 2), np.int64)


@kernel
def _transpose(first_higher: Array, higher: Array, lower: _Lower) -> None:
    # A counting sort. Its cursors lie one place ahead, so that they end up as the starts.
    for rank in higher:
        lower.first[rank + 2] += 1
    for rank in range(2, len(lower.first)):
        lower.first[rank] += lower.first[rank - 1]
    for rank in range(len(first_higher) - 1):
        for arc in range(first_higher[rank], first_higher[rank + 1]):
            slot = lower.first[higher[arc] + 1]
            lower.rank[slot], lower.arc[slot] = rank, arc
            lower.first[higher[arc] + 1] += 1


@kernel
def _basic(
    topology: Topology,
    lower: _Lower,
    turns: Turns,
    arc_cost: Array,
    first: int,
    stop: int,
    best: Array,
    basic: Array,
    costs: Array,
) -> None:
    tree, first_higher, higher = topology.tree, topology.first_higher, topology.higher
    for middle in range(first, stop):
        for arc in range(first_higher[middle], first_higher[middle + 1]):
            best[higher[arc], UP] = best[higher[arc], DOWN] = _NO_PATH
        vertex = tree.vertex[middle]
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            best[tree.rank[turns.head[arc]], UP] = int64(arc_cost[arc]) << 32
        for entry in range(turns.first_in[vertex], turns.first_in[vertex + 1]):
            best[tree.rank[turns.in_tail[entry]], DOWN] = int64(arc_cost[turns.in_arc[entry]]) << 32

        for entry in range(lower.first[middle], lower.first[middle + 1]):
            low, to_middle = lower.rank[entry], lower.arc[entry]
            for direction in (UP, DOWN):
                half = int64(costs[to_middle, 1 - direction])
                if half < INFINITY:
                    for to_high in range(to_middle + 1, first_higher[low + 1]):
                        through_low = min(half + costs[to_high, direction], INFINITY) << 32 | low + 1
                        best[higher[to_high], direction] = min(best[higher[to_high], direction], through_low)

        for arc in range(first_higher[middle], first_higher[middle + 1]):
            for direction in (UP, DOWN):
                basic[arc, direction] = best[higher[arc], direction]
                costs[arc, direction] = basic[arc, direction] >> 32


@kernel
def _perfect(
    topology: Topology, lower: _Lower, first: int, stop: int, exact: Array, basic: Array, costs: Array, kept: Array
) -> None:
    first_higher, higher = topology.first_higher, topology.higher
    for middle in range(stop - 1, first - 1, -1):
        # These arcs are final: only triangles with a higher middle could improve them.
        for arc in range(first_higher[middle], first_higher[middle + 1]):
            for direction in (UP, DOWN):
                exact[higher[arc], direction] = costs[arc, direction]
                kept[middle, direction] += _is_needed(basic, costs, arc, direction)

        for entry in range(lower.first[middle], lower.first[middle + 1]):
            low, to_middle = lower.rank[entry], lower.arc[entry]
            up, down = int64(costs[to_middle, UP]), int64(costs[to_middle, DOWN])
            least_up, least_down = up, down
            for to_high in range(to_middle + 1, first_higher[low + 1]):
                middle_to_high, high_to_middle = exact[higher[to_high], UP], exact[higher[to_high], DOWN]
                low_to_high, high_to_low = costs[to_high, UP], costs[to_high, DOWN]
                least_up = min(least_up, low_to_high + high_to_middle)
                least_down = min(least_down, middle_to_high + high_to_low)
                costs[to_high, UP] = min(low_to_high, up + middle_to_high)
                costs[to_high, DOWN] = min(high_to_low, high_to_middle + down)
            costs[to_middle, UP], costs[to_middle, DOWN] = least_up, least_down


@inline
def _is_needed(basic: Array, perfect: Array, arc: int, direction: int) -> bool:
    return bool(basic[arc, direction] >> 32 == perfect[arc, direction] < INFINITY)


@kernel
def _copy_out(topology: Topology, first: int, stop: int, basic: Array, perfect: Array, out: Shortcuts) -> None:
    for rank in range(first, stop):
        for direction in (UP, DOWN):
            shortcut = int64(out.first[2 * rank + direction])
            for arc in range(topology.first_higher[rank], topology.first_higher[rank + 1]):
                if not _is_needed(basic, perfect, arc, direction):
                    continue
                high, low = int64(topology.higher[arc]), (basic[arc, direction] & 0xFFFFFFFF) - 1
                tail, head = (rank, high) if direction == UP else (high, rank)
                link, halves = out.link[shortcut], out.halves[shortcut]
                link.head, link.cost = high, perfect[arc, direction]
                if low < 0:
                    halves.first, halves.second = ~int64(topology.tree.vertex[tail]), topology.tree.vertex[head]
                else:  # Both halves of a shortest path are shortest paths, so they were kept.
                    halves.first, halves.second = _find(out, low, DOWN, tail), _find(out, low, UP, head)
                shortcut += 1


@inline
def _find(shortcuts: Shortcuts, rank: int, direction: int, high: int) -> int:
    shortcut = int64(shortcuts.first[2 * rank + direction])
    while shortcuts.link[shortcut].head != high:
        shortcut += 1
    return int(shortcut)
