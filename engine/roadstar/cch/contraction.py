"""Contracting ranked vertices into a chordal graph. It is the symbolic factorisation of sparse linear algebra.

Only customisation reads the result, and it takes a fraction of that time to make. So graphs do not store it.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.cells import Ranks, upwards
from roadstar.cch.structure import EliminationTree, Topology
from roadstar.core.arrays import Array, frozen, offsets
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import Turns


class ChordalGraph(NamedTuple):
    """Every arc that some metric could need. The higher neighbours of a rank are all neighbours of each other."""

    first_higher: Array  # uint32 [rank + 1]
    higher: Array  # uint32 [arc]: rising for each rank
    first_lower: Array  # uint32 [rank + 1]: the same arcs, by their higher end
    lower: Array  # uint32
    lower_place: Array  # uint16: of the arc, among those of its lower end


def contract(topology: Topology, turns: Turns) -> ChordalGraph:
    size = len(topology.tree.rank)
    joined_to = np.empty(size, np.uint32)

    def with_room(first_higher: Array, first_lower: Array, arcs: int) -> ChordalGraph:
        higher, lower, lower_place = (np.empty(arcs, kind) for kind in (np.uint32, np.uint32, np.uint16))
        return ChordalGraph(first_higher, higher, first_lower, lower, lower_place)

    def find_arcs(graph: ChordalGraph) -> Array:
        counts = np.zeros((2, size), np.uint32)
        upwards(topology, lambda ranks: _find_arcs(turns, topology.tree, ranks, joined_to, counts, graph))
        return counts

    # One pass counts each rank's arcs, and the next writes them.
    nowhere = np.empty(0, np.uint32)
    first_higher, first_lower = map(offsets, find_arcs(with_room(nowhere, nowhere, 0)))
    graph = with_room(first_higher, first_lower, first_higher[-1])
    find_arcs(graph)
    return frozen(graph)


@inline
def arcs_above(graph: ChordalGraph, rank: int) -> range:
    return range(graph.first_higher[rank], graph.first_higher[rank + 1])


@inline
def arcs_after(graph: ChordalGraph, low: int, to_middle: int) -> range:
    """A rank's higher neighbours are sorted, so those that follow the middle of a triangle are its high corners."""
    return range(to_middle + 1, graph.first_higher[low + 1])


@inline
def entries_below(graph: ChordalGraph, rank: int) -> range:
    return range(graph.first_lower[rank], graph.first_lower[rank + 1])


@inline
def lower_arc(graph: ChordalGraph, entry: int) -> tuple[int, int]:
    """The lower end, and the arc."""
    low = int64(graph.lower[entry])
    return low, int64(graph.first_higher[low]) + int64(graph.lower_place[entry])


@kernel
def _find_arcs(
    turns: Turns, tree: EliminationTree, ranks: Ranks, joined_to: Array, counts: Array, graph: ChordalGraph
) -> None:
    """A rank ends up joined to its lower neighbours, and to their ancestors below it."""
    higher_count, lower_count = counts[0], counts[1]
    for high in range(ranks.first, ranks.stop):
        joined_to[high] = high
        vertex = tree.vertex[high]
        for first, neighbours in ((turns.first_out, turns.head), (turns.first_in, turns.in_tail)):
            for turn in range(first[vertex], first[vertex + 1]):
                low = int64(tree.rank[neighbours[turn]])
                while low < high and joined_to[low] != high:
                    joined_to[low] = high
                    if len(graph.higher):
                        graph.higher[graph.first_higher[low] + higher_count[low]] = high
                        entry = graph.first_lower[high] + lower_count[high]
                        graph.lower[entry] = low
                        graph.lower_place[entry] = higher_count[low]
                    higher_count[low] += 1
                    lower_count[high] += 1
                    low = int64(tree.parent[low])
