"""Shortest-path trees over costs of 16 bits, by Dial's algorithm: Dijkstra's, with a list of vertices for each cost."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.graph.network import NO_VERTEX

FAR = np.iinfo(np.uint16).max  # This cost, or more, or no path at all.
_NO_ENTRY = -1


class Adjacency(NamedTuple):
    first: Array
    neighbour: Array
    cost: Array


class BucketQueue(NamedTuple):
    """A linked list of entries for each cost. A vertex whose cost falls gets a new entry, and its old one lapses."""

    first_entry: Array  # [cost]
    next_entry: Array
    entry_vertex: Array


class ShortestPathTree(NamedTuple):
    """Shortest paths from some roots, and the queue that finds them."""

    cost: Array
    parent: Array
    order: Array  # in which vertices were settled
    queue: BucketQueue


def new_tree(size: int, entries: int) -> ShortestPathTree:
    """`entries` is the number of arcs and roots."""
    return ShortestPathTree(
        cost=np.empty(size, np.int32),
        parent=np.empty(size, np.int32),
        order=np.empty(size, np.int32),
        queue=BucketQueue(np.empty(FAR, np.int32), np.empty(entries, np.int32), np.empty(entries, np.int32)),
    )


@kernel
def grow(arcs: Adjacency, roots: Array, tree: ShortestPathTree) -> int:
    """Gives the number of vertices reached."""
    queue = tree.queue
    for vertex in range(len(tree.cost)):
        tree.cost[vertex] = FAR
    for cost in range(FAR):
        queue.first_entry[cost] = _NO_ENTRY
    for entry, root in enumerate(roots):
        _reach(tree, root, 0, NO_VERTEX, entry)

    entry_count = len(roots)
    reached = 0
    for cost in range(FAR):
        while queue.first_entry[cost] != _NO_ENTRY:
            entry = queue.first_entry[cost]
            queue.first_entry[cost] = queue.next_entry[entry]
            vertex = queue.entry_vertex[entry]
            if tree.cost[vertex] != cost:
                continue
            tree.order[reached] = vertex
            reached += 1
            for arc in range(arcs.first[vertex], arcs.first[vertex + 1]):
                neighbour = arcs.neighbour[arc]
                if cost + arcs.cost[arc] < tree.cost[neighbour]:
                    _reach(tree, neighbour, cost + arcs.cost[arc], vertex, entry_count)
                    entry_count += 1
    return reached


@inline
def _reach(tree: ShortestPathTree, vertex: int, cost: int, parent: int, entry: int) -> None:
    tree.cost[vertex] = cost
    tree.parent[vertex] = parent
    tree.queue.entry_vertex[entry] = vertex
    tree.queue.next_entry[entry] = tree.queue.first_entry[cost]
    tree.queue.first_entry[cost] = entry
