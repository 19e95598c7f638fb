"""Contracting ranked vertices into a topology. It is the symbolic factorisation of sparse linear algebra."""

import numpy as np

from roadstar.cch.structure import ROOT, EliminationTree, Topology
from roadstar.core.arrays import Array, frozen, offsets
from roadstar.core.compiling.decorators import int64, kernel
from roadstar.graph.network import Network, Turns
from roadstar.graph.roads import Points
from roadstar_preprocessing.indexes.dissection import rank_vertices


def contract(points: Points, network: Network) -> Topology:
    vertex, cells = rank_vertices(points, network.edges)
    size = len(vertex)
    rank = np.empty(size, np.uint32)
    rank[vertex] = np.arange(size)
    tree = EliminationTree(rank, vertex, np.full(size, ROOT, np.int32))

    # One pass counts each rank's arcs, and the next writes them.
    counts = np.zeros(size, np.uint32)
    _find_arcs(network.turns, tree, np.empty(size, np.uint32), counts, np.empty(0, np.uint32))
    first_higher = offsets(counts)
    higher = np.empty(first_higher[-1], np.uint32)
    _find_arcs(network.turns, tree, np.empty(size, np.uint32), first_higher[:-1].copy(), higher)
    return frozen(Topology(tree, first_higher, higher, cells))


@kernel
def _find_arcs(turns: Turns, tree: EliminationTree, joined_to: Array, cursor: Array, higher: Array) -> None:
    """Advance each rank's cursor once for each higher neighbour, writing it down if `higher` has room.

    A rank ends up joined to its lower neighbours, and to their ancestors below it.
    """
    for high in range(len(tree.vertex)):
        joined_to[high] = high
        vertex = tree.vertex[high]
        for first, neighbours in ((turns.first_out, turns.head), (turns.first_in, turns.in_tail)):
            for entry in range(first[vertex], first[vertex + 1]):
                low = int64(tree.rank[neighbours[entry]])
                while low < high and joined_to[low] != high:
                    joined_to[low] = high
                    if len(higher):
                        higher[cursor[low]] = high
                    cursor[low] += 1
                    if tree.parent[low] == ROOT:
                        tree.parent[low] = high
                    low = tree.parent[low]
