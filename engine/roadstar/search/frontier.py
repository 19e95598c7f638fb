"""The labels and the priority queue (an indexed 4-ary heap) of one search.

All-zero memory is an empty frontier, and clearing undoes only what was touched. So neither making
nor reusing one takes time in proportion to the graph.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import index, inline, int64
from roadstar.graph.network import NO_VERTEX

# `slot` is a position in the heap, counted from 1, or one of these.
UNSEEN, SETTLED = 0, -1
LABEL = record_type(cost=np.int32, estimate=np.int32, parent=np.int32, slot=np.int32)
_QUEUED, _TOUCHED, _HOLES = range(3)
_ARITY = 4
_ROOT = 1
_BEFORE_ALL, _AFTER_ALL = np.iinfo(np.int64).min, np.iinfo(np.int64).max


class Frontier(NamedTuple):
    labels: Array
    keys: Array
    queue: Array
    touched: Array
    counts: Array


def new_frontier(size: int) -> Frontier:
    return Frontier(
        labels=np.zeros(size, LABEL),
        keys=np.zeros(size + 1 + _ARITY, np.int64),
        queue=np.zeros(size + 1, np.uint32),
        touched=np.zeros(size, np.uint32),
        counts=np.zeros(3, np.int64),
    )


@inline
def clear(frontier: Frontier) -> None:
    for position in range(frontier.counts[_TOUCHED]):
        frontier.labels[frontier.touched[position]].slot = UNSEEN
    frontier.counts[_QUEUED] = frontier.counts[_TOUCHED] = frontier.counts[_HOLES] = 0
    for slot in range(_ROOT, _ARITY):
        frontier.keys[slot] = _AFTER_ALL


@inline
def is_empty(frontier: Frontier) -> bool:
    return bool(frontier.counts[_QUEUED] == frontier.counts[_HOLES])


@inline
def least_key(frontier: Frontier) -> int:
    _fill_hole(frontier)
    return int(frontier.keys[_ROOT])


@inline
def reach(frontier: Frontier, vertex: int, cost: int, parent: int, key: int) -> None:
    """Give a vertex a better label, and queue it or move it up the queue."""
    label = frontier.labels[index(vertex)]
    label.cost, label.parent = cost, parent
    slot = int64(label.slot)
    if slot == UNSEEN:
        frontier.touched[index(frontier.counts[_TOUCHED])] = vertex
        frontier.counts[_TOUCHED] += 1
    if slot <= UNSEEN and frontier.counts[_HOLES]:
        _sink_from_root(frontier, vertex, key)
        return
    if slot <= UNSEEN:
        frontier.counts[_QUEUED] += 1
        slot = frontier.counts[_QUEUED]
        frontier.keys[index(slot + _ARITY - 1)] = _AFTER_ALL
    while slot > _ROOT:
        above = index((slot + 2) >> 2)
        if frontier.keys[above] <= key:
            break
        _place(frontier, slot, frontier.queue[above], frontier.keys[above])
        slot = int64(above)
    _place(frontier, slot, vertex, key)


@inline
def pop(frontier: Frontier) -> int:
    """Settle the vertex with the least key.

    It leaves a hole for the next one to be queued. That is most often its successor, which belongs near the top.
    """
    _fill_hole(frontier)
    first = frontier.queue[_ROOT]
    frontier.labels[first].slot = SETTLED
    frontier.keys[_ROOT] = _BEFORE_ALL
    frontier.counts[_HOLES] = 1
    return int(first)


@inline
def _fill_hole(frontier: Frontier) -> None:
    """The queue must not be empty."""
    if frontier.counts[_HOLES]:
        last = index(frontier.counts[_QUEUED])
        key = frontier.keys[last]
        frontier.keys[last] = _AFTER_ALL
        frontier.counts[_QUEUED] -= 1
        _sink_from_root(frontier, frontier.queue[last], key)


@inline
def _sink_from_root(frontier: Frontier, vertex: int, key: int) -> None:
    """Keys past the end come after all. So there are always four children, and choosing needs no branch."""
    keys, size = frontier.keys, frontier.counts[_QUEUED]
    frontier.counts[_HOLES] = 0
    slot = _ROOT
    while _ARITY * slot - 2 <= size:
        child = _ARITY * slot - 2
        a, b, c, d = keys[index(child)], keys[index(child + 1)], keys[index(child + 2)], keys[index(child + 3)]
        least = min(min(a, b), min(c, d))
        if key <= least:
            break
        is_in_second_pair = int64(min(c, d) < min(a, b))
        child += 2 * is_in_second_pair + (int64(d < c) & is_in_second_pair | int64(b < a) & ~is_in_second_pair)
        _place(frontier, slot, frontier.queue[index(child)], least)
        slot = child
    _place(frontier, slot, vertex, key)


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
    frontier.keys[index(slot)], frontier.queue[index(slot)] = key, vertex
    frontier.labels[index(vertex)].slot = slot
