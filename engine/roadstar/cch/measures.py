"""The *measures* of each shortcut: its true duration and distance, as opposed to its cost.

Only tables and isochrones need them, and storing them would add a fifth to a graph's size. So each is worked out when
first wanted, and remembered. Threads may share the memory: they write equal values, in single words.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.structure import Hierarchy, is_single_turn, second_half
from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64
from roadstar.graph.metric import WeightedGraph

# A duration is packed above a distance, so that one addition sums both. No shortcut has no length, so 0 is unknown.
_DURATION_SHIFT = 32
_DISTANCE_MASK = (1 << _DURATION_SHIFT) - 1


class Measures(NamedTuple):
    duration: int
    distance: int


class MeasuredHierarchy(NamedTuple):
    hierarchy: Hierarchy
    graph: WeightedGraph  # that it was customised for
    known: Array  # int64 [shortcut]: packed measures


def with_measures(hierarchy: Hierarchy, graph: WeightedGraph) -> MeasuredHierarchy:
    return MeasuredHierarchy(hierarchy, graph, np.zeros(len(hierarchy.shortcuts.arcs), np.int64))


@inline
def measure_shortcut(measured: MeasuredHierarchy, wanted: int, stack: Array) -> Measures:
    """Depth first through its halves, as far as they are unknown."""
    known = measured.known
    stack[0] = wanted
    depth = 1
    while not known[wanted]:
        shortcut = stack[depth - 1]
        halves = measured.hierarchy.shortcuts.halves[shortcut]
        if is_single_turn(halves):
            known[shortcut] = _measure_turn(measured.graph, halves)
            depth -= 1
        elif known[halves.first] and known[second_half(halves)]:
            known[shortcut] = known[halves.first] + known[second_half(halves)]
            depth -= 1
        else:
            stack[depth] = second_half(halves) if known[halves.first] else halves.first
            depth += 1
    return Measures(known[wanted] >> _DURATION_SHIFT, known[wanted] & _DISTANCE_MASK)


@inline
def _measure_turn(graph: WeightedGraph, halves: Record) -> int:
    entry = graph.turns.first_in[~halves.first] + halves.offset
    tail = graph.turns.in_tail[entry]
    duration = graph.metric.vertex_duration[tail] + graph.turns.duration[graph.turns.in_arc[entry]]
    return int(int64(duration) << _DURATION_SHIFT | graph.vertices.length[tail])
