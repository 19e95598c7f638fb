"""Least costs of 16 bits, by Dial's algorithm: Dijkstra's, with a list of vertices for each cost."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel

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


class DialSearch(NamedTuple):
    cost: Array  # uint16 [vertex]
    queue: BucketQueue


def new_search(size: int, entries: int) -> DialSearch:
    """`entries` is the number of arcs and roots."""
    queue = BucketQueue(np.empty(FAR, np.int32), np.empty(entries, np.int32), np.empty(entries, np.uint32))
    return DialSearch(np.empty(size, np.uint16), queue)


@kernel
def find_costs(arcs: Adjacency, roots: Array, search: DialSearch) -> None:
    queue = search.queue
    for vertex in range(len(search.cost)):
        search.cost[vertex] = FAR
    for cost in range(FAR):
        queue.first_entry[cost] = _NO_ENTRY
    for entry, root in enumerate(roots):
        _reach(search, root, 0, entry)

    entry_count = len(roots)
    for cost in range(FAR):
        while queue.first_entry[cost] != _NO_ENTRY:
            entry = queue.first_entry[cost]
            queue.first_entry[cost] = queue.next_entry[entry]
            vertex = queue.entry_vertex[entry]
            if search.cost[vertex] != cost:
                continue
            for arc in range(arcs.first[vertex], arcs.first[vertex + 1]):
                neighbour = arcs.neighbour[arc]
                if cost + arcs.cost[arc] < search.cost[neighbour]:
                    _reach(search, neighbour, cost + arcs.cost[arc], entry_count)
                    entry_count += 1


@inline
def _reach(search: DialSearch, vertex: int, cost: int, entry: int) -> None:
    search.cost[vertex] = cost
    search.queue.entry_vertex[entry] = vertex
    search.queue.next_entry[entry] = search.queue.first_entry[cost]
    search.queue.first_entry[cost] = entry
