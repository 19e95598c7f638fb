"""Flooding outwards from a point, or inwards to it, for as long as the best path stays within a limit.

The limit is on a *measure*, a duration or a distance, while paths are best by *cost*. So a search that stops at
some cost would go too far or not far enough. Instead the hierarchy measures any vertex's best path on demand.

Invariant: a vertex's measure is exact once it is written, whatever the order of visits, and it is flooded if and only
if some of it lies within the limit. Measures only grow along a best path, so each vertex within the limit is an end or
the neighbour of another. A breadth-first walk over flooded vertices therefore finds them all.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import HUB, LabelScratch, hub_of, write_hubs
from roadstar.cch.measures import MeasuredHierarchy, measure_shortcut
from roadstar.cch.potentials import Potentials, exact_cost, set_targets
from roadstar.cch.structure import DOWN, UP
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.units import INFINITY

OUTBOUND, INBOUND = DOWN, UP  # As the hierarchy sees them: costs from the point, and costs to it.
UNMEASURED = 0


class FloodQuery(NamedTuple):
    direction: int
    ends: Array  # the point's seeds, or its arrivals
    by_distance: bool
    whole_measure: Array  # [vertex]: the length or the duration of each
    limit: int


class Flood(NamedTuple):
    start_measure: Array  # int64 [vertex]: 1 + the measure between the point and the vertex's start; or UNMEASURED
    flooded: Array  # the vertices that lie wholly or partly within the limit
    potentials: Potentials
    rank_measure: Array  # valid where the potentials know the cost
    hubs: Array  # of the point
    stack: Array


def new_flood(potentials: Potentials, flooded: Array, stack: Array) -> Flood:
    size = len(potentials.known)
    return Flood(
        start_measure=np.zeros(size, np.int64),
        flooded=flooded,
        potentials=potentials,
        rank_measure=np.empty(size, np.int32),
        hubs=np.empty(size, HUB),
        stack=stack,
    )


@kernel
def spread(measured: MeasuredHierarchy, query: FloodQuery, flood: Flood) -> int:
    """Gives the number of vertices flooded, which exceeds the room for them if it gave up."""
    set_targets(measured.hierarchy, query.direction, query.ends, flood.potentials)
    write_hubs(measured, query.ends, LabelScratch(flood.potentials.search, flood.stack), flood.hubs)

    turns = measured.graph.turns
    first = turns.first_out if query.direction == OUTBOUND else turns.first_in
    neighbours = turns.head if query.direction == OUTBOUND else turns.in_tail
    count = int64(0)
    for end in query.ends:
        if flood.start_measure[end.vertex] == UNMEASURED:
            count = _visit(measured, query, flood, int64(end.vertex), count)

    done = 0
    while done < count <= len(flood.flooded):
        vertex = flood.flooded[done]
        done += 1
        for entry in range(first[vertex], first[vertex + 1]):
            if flood.start_measure[neighbours[entry]] == UNMEASURED:
                count = _visit(measured, query, flood, int64(neighbours[entry]), count)
    return count


@kernel
def measure_from_exits(measured: MeasuredHierarchy, query: FloodQuery, flood: Flood, vertices: Array) -> None:
    """After an inward flood, measure vertices that are closed in part as if they were open, for their last runs."""
    turns, _, metric = measured.graph
    for vertex in vertices:
        least_cost = measure = INFINITY
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            head = int64(turns.head[arc])
            onward = _best_measure(measured, query, flood, head)
            cost = metric.arc_cost[arc] + flood.potentials.known[measured.hierarchy.tree.rank[head]] - 1
            if cost < least_cost:
                least_cost = cost
                measure = query.whole_measure[vertex] + (0 if query.by_distance else turns.duration[arc]) + onward
        flood.start_measure[vertex] = 1 + measure


@inline
def _visit(measured: MeasuredHierarchy, query: FloodQuery, flood: Flood, vertex: int, count: int) -> int:
    """Measure a vertex, and flood it if it is within the limit. Gives the new count."""
    measure = _best_measure(measured, query, flood, vertex)
    flood.start_measure[vertex] = 1 + measure
    # Inwards, the far end of a vertex is the part that is nearest to the point.
    least_measure = measure if query.direction == OUTBOUND else measure - query.whole_measure[vertex]
    if measure >= INFINITY or least_measure > query.limit:
        return count
    if count < len(flood.flooded):
        flood.flooded[count] = vertex
    return count + 1


@inline
def _best_measure(measured: MeasuredHierarchy, query: FloodQuery, flood: Flood, vertex: int) -> int:
    """Have the potentials work out the cost, and then retrace the choices that they have just made, from the top."""
    potentials = flood.potentials
    known_before = potentials.touched_count[0]
    exact_cost(measured.hierarchy, query.direction, vertex, potentials)
    for position in range(potentials.touched_count[0] - 1, known_before - 1, -1):
        rank = potentials.touched[position]
        flood.rank_measure[rank] = _retrace(measured, query, flood, rank)
    return int(flood.rank_measure[measured.hierarchy.tree.rank[vertex]])


@inline
def _retrace(measured: MeasuredHierarchy, query: FloodQuery, flood: Flood, rank: int) -> int:
    """The measure of a rank's best path, given those of its ancestors."""
    search, known = flood.potentials.search, flood.potentials.known
    cost = known[rank] - 1
    if cost >= INFINITY:
        return INFINITY
    if search.labels[rank].is_ancestor and search.labels[rank].cost == cost:
        hub = flood.hubs[hub_of(search, rank)]
        return int(hub.distance if query.by_distance else hub.duration)

    arcs = measured.hierarchy.shortcuts.arcs
    shortcut = int64(measured.hierarchy.shortcuts.first[2 * rank + query.direction])
    while arcs[shortcut].cost + known[arcs[shortcut].head] != known[rank]:
        shortcut += 1
    measures = measure_shortcut(measured, shortcut, flood.stack)
    step = measures.distance if query.by_distance else measures.duration
    return int(flood.rank_measure[arcs[shortcut].head] + step)
