"""The landmark heuristic, ALT (Goldberg and Harrelson), and keeping it sharp when roads get faster.

A table gives consistent bounds if it is *feasible*: along no arc does any column fall by more than the arc's cost.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.compiling.decorators import index, inline, int64, kernel
from roadstar.graph.network import Turns
from roadstar.search.simd import VECTOR_WIDTH, greatest_excess

_MAX_VISITS_PER_VERTEX = 30


class Landmarks(NamedTuple):
    table: Array  # uint16 [vertex, column]: the cost to each landmark, then 65,535 minus the cost from each
    unit: float


class _Queue(NamedTuple):
    """First in, first out. It holds each vertex once at most."""

    ring: Array
    is_queued: Array


@inline
def landmark_bound(table: Array, start: int, finish: int) -> int:
    """In the table's unit. As it is stored, both triangle inequalities read alike."""
    here, there = table[index(start)], table[index(finish)]
    bound = 0
    if len(here) < VECTOR_WIDTH:
        for column in range(len(here)):
            bound = max(bound, int64(here[column]) - int64(there[column]))
        return bound
    last = len(here) - VECTOR_WIDTH
    bound = greatest_excess(here, there, 0, last)  # Vectors may overlap. These two are all of a usual row.
    for column in range(VECTOR_WIDTH, last, VECTOR_WIDTH):
        bound = max(bound, greatest_excess(here, there, column, column))
    return int(bound)


def repaired(landmarks: Landmarks, turns: Turns, arc_cost: Array, cheaper_arcs: Array) -> Landmarks | None:
    """Feasible again, now that these arcs cost less. None if that is more work than a new table would be."""
    table, size = landmarks.table.copy(), len(landmarks.table)
    queue = _Queue(np.empty(size, np.uint32), np.zeros(size, np.bool_))
    queue.is_queued[turns.head[cheaper_arcs]] = True
    steps = (arc_cost // int(landmarks.unit)).astype(np.int32)
    if not _lower_upstream(table, turns, steps, queue, _MAX_VISITS_PER_VERTEX * size):
        return None
    return landmarks._replace(table=frozen(table))


@kernel
def _lower_upstream(table: Array, turns: Turns, steps: Array, queue: _Queue, max_visits: int) -> bool:
    """Bellman and Ford's method, on all columns at once. The arcs into any vertex that is not queued are feasible."""
    ring, is_queued = queue
    taken = added = 0
    for vertex in range(len(ring)):
        if is_queued[vertex]:
            ring[added] = vertex
            added += 1

    while taken < min(added, max_visits):
        head = int64(ring[taken % len(ring)])
        is_queued[head] = False
        taken += 1
        for entry in range(turns.first_in[head], turns.first_in[head + 1]):
            tail, step = int64(turns.in_tail[entry]), steps[turns.in_arc[entry]]
            if landmark_bound(table, tail, head) <= step:
                continue
            for column in range(table.shape[1]):
                table[tail, column] = min(int64(table[tail, column]), int64(table[head, column]) + step)
            if not is_queued[tail]:
                is_queued[tail] = True
                ring[added % len(ring)] = tail
                added += 1
    return taken == added
