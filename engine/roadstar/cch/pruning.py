"""Writing the kept arcs of a chordal graph as shortcuts."""

import numpy as np

from roadstar.cch.cells import upwards
from roadstar.cch.contraction import arcs_above
from roadstar.cch.structure import DOWN, HALVES, SHORTCUT_ARC, UP, Shortcuts, in_consecutive_runs, write_single_turn
from roadstar.cch.weights import COST_SHIFT, IS_KEPT, LOW_RANK_MASK, ContractedNetwork
from roadstar.core.arrays import Array, offsets
from roadstar.core.compiling.decorators import index, inline, int64, kernel


def prune(network: ContractedNetwork, basic: Array, kept_count: Array, spare_share: float = 0) -> Shortcuts:
    """They are left writable, with room at the end for a share more."""
    first = offsets(kept_count.ravel())
    room = int(first[-1] * (1 + spare_share))
    shortcuts = in_consecutive_runs(first, np.zeros(room, SHORTCUT_ARC), np.zeros(room, HALVES))
    upwards(network.topology, lambda ranks: write_runs(network, basic, np.arange(*ranks), shortcuts))
    return shortcuts


@kernel
def write_runs(network: ContractedNetwork, basic: Array, ranks: Array, shortcuts: Shortcuts) -> None:
    """Both runs of each of these ranks, which rise. Their places are set already."""
    vertex = network.topology.tree.vertex
    for rank in ranks:
        for direction in (UP, DOWN):
            shortcut = int64(shortcuts.first[2 * rank + direction])
            for arc in arcs_above(network.chordal, rank):
                weight = basic[arc, direction]
                if not weight & IS_KEPT:
                    continue
                high = int64(network.chordal.higher[arc])
                shortcuts.arcs[shortcut].head = high
                shortcuts.arcs[shortcut].cost = weight >> COST_SHIFT

                tail, head = (rank, high) if direction == UP else (high, rank)
                low = (weight & LOW_RANK_MASK) - 1
                halves = shortcuts.halves[shortcut]
                if low < 0:
                    write_single_turn(halves, network.turns, vertex[tail], vertex[head])
                else:  # Both halves of a shortest path are shortest paths, so they were kept.
                    halves.first = _find_shortcut(shortcuts, low, DOWN, tail)
                    halves.offset = halves.first - _find_shortcut(shortcuts, low, UP, head)
                shortcut += 1


@inline
def _find_shortcut(shortcuts: Shortcuts, rank: int, direction: int, high: int) -> int:
    """A binary search, with no branch to mispredict."""
    shortcut = int64(shortcuts.first[2 * rank + direction])
    count = shortcuts.stop[2 * rank + direction] - shortcut
    while count > 1:
        half = count >> 1
        shortcut += half * (shortcuts.arcs[index(shortcut + half)].head <= high)
        count -= half
    return shortcut
