"""Shortest-path trees over costs of 16 bits, by Dial's algorithm: Dijkstra's, with a list of vertices for each cost."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import kernel

FAR = np.iinfo(np.uint16).max  # This cost, or more, or no path at all.
NONE = -1


class Arcs(NamedTuple):
    first: Array
    neighbour: Array
    cost: Array


class Tree(NamedTuple):
    """Shortest paths from some roots, and the bucket queue that finds them."""

    cost: Array
    parent: Array
    order: Array
    bucket: Array
    entry_vertex: Array
    next_entry: Array


def new_tree(size: int, entries: int) -> Tree:
    """`entries` is the number of arcs and roots."""
    return Tree(*(np.empty(length, np.int32) for length in (size, size, size, FAR, entries, entries)))


@kernel
def grow(arcs: Arcs, roots: Array, tree: Tree) -> int:
    """Gives the number of vertices reached."""
    for vertex in range(len(tree.cost)):
        tree.cost[vertex] = FAR
    for cost in range(FAR):
        tree.bucket[cost] = NONE
    for entry, root in enumerate(roots):
        tree.cost[root], tree.parent[root] = 0, NONE
        tree.entry_vertex[entry], tree.next_entry[entry], tree.bucket[0] = root, tree.bucket[0], entry
    entries, reached = len(roots), 0
    for cost in range(FAR):
        while tree.bucket[cost] != NONE:
            vertex, tree.bucket[cost] = tree.entry_vertex[tree.bucket[cost]], tree.next_entry[tree.bucket[cost]]
            if tree.cost[vertex] != cost:
                continue
            tree.order[reached] = vertex
            reached += 1
            for arc in range(arcs.first[vertex], arcs.first[vertex + 1]):
                neighbour, onward = arcs.neighbour[arc], cost + arcs.cost[arc]
                if onward < tree.cost[neighbour]:
                    tree.cost[neighbour], tree.parent[neighbour] = onward, vertex
                    tree.entry_vertex[entries], tree.next_entry[entries] = neighbour, tree.bucket[onward]
                    tree.bucket[onward] = entries
                    entries += 1
    return reached
