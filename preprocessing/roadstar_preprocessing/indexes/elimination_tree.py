"""The topology of a hierarchy: the ranks of the vertices, and their elimination tree."""

import numpy as np

from roadstar.cch.structure import ROOT, EliminationTree, Topology
from roadstar.core.arrays import Array, frozen, members, offsets
from roadstar.core.compiling.decorators import int64, kernel
from roadstar.graph.network import Network, Turns
from roadstar_preprocessing.indexes.dissection import Ranking


def find_topology(network: Network, ranking: Ranking) -> Topology:
    first_vertex = network.edges.dart_first_vertex
    vertex = members(first_vertex, ranking.darts).astype(np.uint32)
    cells = offsets(np.diff(first_vertex)[ranking.darts])[ranking.cells]
    size = len(vertex)
    rank = np.empty(size, np.uint32)
    rank[vertex] = np.arange(size)
    tree = EliminationTree(rank, vertex, np.full(size, ROOT, np.int32))
    _find_parents(network.turns, tree, np.full(size, ROOT, np.int32))
    return frozen(Topology(tree, cells))


@kernel
def _find_parents(turns: Turns, tree: EliminationTree, ancestor: Array) -> None:
    """Liu's algorithm: a rank adopts the roots of its lower neighbours. `ancestor` shortens the way to a root."""
    for high in range(len(tree.vertex)):
        vertex = tree.vertex[high]
        for first, neighbours in ((turns.first_out, turns.head), (turns.first_in, turns.in_tail)):
            for turn in range(first[vertex], first[vertex + 1]):
                low = int64(tree.rank[neighbours[turn]])
                while ROOT < low < high:
                    above = int64(ancestor[low])
                    ancestor[low] = high
                    if above == ROOT:
                        tree.parent[low] = high
                    low = above
