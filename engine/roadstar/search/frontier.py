"""The labels and the priority queue (an indexed 4-ary heap) of one search.

All-zero memory is an empty frontier, and clearing undoes only what was touched. So neither making
nor reusing one takes time in proportion to the graph.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline
from roadstar.graph.network import NO_VERTEX

# `slot` is a position in the heap, counted from 1, or one of these.
UNSEEN, SETTLED = 0, -1
LABEL = record_type(cost=np.int32, estimate=np.int32, parent=np.int32, slot=np.int32)
_QUEUED, _TOUCHED = 0, 1


class Frontier(NamedTuple):
    labels: Array
    keys: Array
    queue: Array
    touched: Array
    counts: Array


def new_frontier(size: int) -> Frontier:
    return Frontier(
        labels=np.zeros(size, LABEL),
        keys=np.zeros(size + 1, np.int64),
        queue=np.zeros(size + 1, np.uint32),
        touched=np.zeros(size, np.uint32),
        counts=np.zeros(2, np.int64),
    )


@inline
def clear(frontier: Frontier) -> None:
    for position in range(frontier.counts[_TOUCHED]):
        frontier.labels[frontier.touched[position]].slot = UNSEEN
    frontier.counts[_QUEUED] = frontier.counts[_TOUCHED] = 0


@inline
def is_empty(frontier: Frontier) -> bool:
    return bool(frontier.counts[_QUEUED] == 0)


@inline
def least_key(frontier: Frontier) -> int:
    return int(frontier.keys[1])


@inline
def reach(frontier: Frontier, vertex: int, cost: int, parent: int, key: int) -> None:
    """Give a vertex a better label, and queue it or move it up the queue."""
    label = frontier.labels[vertex]
    label.cost, label.parent = cost, parent
    slot = label.slot
    if slot == UNSEEN:
        frontier.touched[frontier.counts[_TOUCHED]] = vertex
        frontier.counts[_TOUCHED] += 1
    if slot <= UNSEEN:
        frontier.counts[_QUEUED] += 1
        slot = frontier.counts[_QUEUED]
    while slot > 1:
        above = (slot + 2) >> 2
        if frontier.keys[above] <= key:
            break
        _place(frontier, slot, frontier.queue[above], frontier.keys[above])
        slot = above
    _place(frontier, slot, vertex, key)


@inline
def pop(frontier: Frontier) -> int:
    """Settle the vertex with the least key."""
    first, size = frontier.queue[1], frontier.counts[_QUEUED]
    last, key = frontier.queue[size], frontier.keys[size]
    frontier.counts[_QUEUED] = size - 1
    slot = 1
    while 4 * slot - 2 < size:
        below = 4 * slot - 2
        least = frontier.keys[below]
        for sibling in range(4 * slot - 1, min(4 * slot + 2, size)):
            if frontier.keys[sibling] < least:
                below, least = sibling, frontier.keys[sibling]
        if key <= least:
            break
        _place(frontier, slot, frontier.queue[below], least)
        slot = below
    _place(frontier, slot, last, key)
    frontier.labels[first].slot = SETTLED
    return int(first)


@inline
def write_path_to(frontier: Frontier, last: int, path: Array) -> int:
    """Write the vertices from a seed to `last`, and give their number: 0 for NO_VERTEX."""
    length = 0
    vertex = last
    while vertex != NO_VERTEX:
        length += 1
        vertex = frontier.labels[vertex].parent
    vertex = last
    for position in range(length - 1, -1, -1):
        path[position] = vertex
        vertex = frontier.labels[vertex].parent
    return length


@inline
def _place(frontier: Frontier, slot: int, vertex: int, key: int) -> None:
    frontier.keys[slot], frontier.queue[slot] = key, vertex
    frontier.labels[vertex].slot = slot
