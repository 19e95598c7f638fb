"""Exploring the roads that can be reached from some ends, or that lead to them, whatever that costs.

It is Dijkstra's search on the number of closed arcs passed, and breadth first among equals. So it finds all that is
open before it passes any closure, and its path to a vertex passes none that could be done without.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import PointEnds
from roadstar.cch.structure import UP
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.units import INFINITY, NO_LIMIT
from roadstar.graph.ends import END, NO_END, cheapest_at, may_turn
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import NO_VERTEX
from roadstar.search.frontier import UNSEEN, Frontier, clear, is_empty, pop, reach
from roadstar.spatial.open_roads import OpenRoads, open_length, open_run

# What a label's `estimate` holds here: the closed arc by which its vertex was reached, or one of these.
NO_CLOSURE, CLOSED_BEFORE_ARRIVAL = -1, -2
_ORDER_BITS = 32


class Territory(NamedTuple):
    """A network with all that is closed of it, and the memory to explore it in."""

    graph: WeightedGraph
    roads: OpenRoads
    through_cost: Array
    closed_arcs: Array
    frontier: Frontier
    settled: Array  # It receives the vertices in order.
    edge_marks: Array  # clear before and after


class Exploration(NamedTuple):
    """It ends at one of the goals, or once it has found so many centimetres of open road, or so many vertices."""

    is_forward: bool
    passes_closures: bool
    goals: Array = np.empty(0, END)
    max_length: int = NO_LIMIT
    max_settled: int = NO_LIMIT


class Explored(NamedTuple):
    length: int  # of open road, with each edge counted once
    settled: int
    goal: int  # the vertex, or NO_VERTEX
    is_exhausted: bool  # There is no more to find.


@kernel
def explore(territory: Territory, exploration: Exploration, ends: Array) -> Explored:
    return _explore(territory, exploration, ends)


@kernel
def open_lengths(territory: Territory, points: PointEnds, max_length: int, lengths: Array) -> None:
    """How much road each point can reach (UP), or be reached from."""
    exploration = Exploration(points.direction == UP, False, points.ends[:0], max_length, NO_LIMIT)
    for point in range(len(lengths)):
        ends = points.ends[points.first_end[point] : points.first_end[point + 1]]
        lengths[point] = _explore(territory, exploration, ends).length


@subroutine
def _explore(territory: Territory, exploration: Exploration, ends: Array) -> Explored:
    frontier, darts = territory.frontier, territory.graph.vertices.dart
    clear(frontier)
    length = 0
    for end in ends:
        length += _count_once(territory, exploration, end.vertex, end.open_to - end.open_from)
    _start(territory, exploration, ends)

    settled = 0
    goal = NO_VERTEX
    while goal == NO_VERTEX and length < exploration.max_length:
        if is_empty(frontier) or settled == exploration.max_settled:
            break
        vertex = pop(frontier)
        territory.settled[settled] = vertex
        settled += 1
        run = open_run(territory.roads, vertex, darts[vertex], 0)
        length += _count_once(territory, exploration, vertex, run.stop - run.start)
        if cheapest_at(exploration.goals, vertex) != NO_END:
            goal = vertex
        _expand(territory, exploration, vertex, settled)

    for end in ends:
        territory.edge_marks[darts[end.vertex] // 2] = False
    for vertex in territory.settled[:settled]:
        territory.edge_marks[darts[vertex] // 2] = False
    return Explored(length, settled, goal, is_empty(frontier))


@inline
def _count_once(territory: Territory, exploration: Exploration, vertex: int, run_length: int) -> int:
    """Past closures, a vertex's other runs are reached as well."""
    dart = territory.graph.vertices.dart[vertex]
    length = open_length(territory.roads, vertex, dart) if exploration.passes_closures else int64(run_length)
    if not length or territory.edge_marks[dart // 2]:
        return 0
    territory.edge_marks[dart // 2] = True
    return length


@inline
def _start(territory: Territory, exploration: Exploration, ends: Array) -> None:
    turns = territory.graph.turns
    for end in ends:
        if not exploration.is_forward:
            closure = NO_CLOSURE if end.open_from == 0 else CLOSED_BEFORE_ARRIVAL
            _relax(territory.frontier, exploration, int64(end.vertex), NO_VERTEX, closure, 0)
            continue
        for arc in range(turns.first_out[end.vertex], turns.first_out[end.vertex + 1]):
            closure = NO_CLOSURE if may_turn(territory.graph, territory.closed_arcs, end, arc) else int64(arc)
            _relax(territory.frontier, exploration, int64(turns.head[arc]), NO_VERTEX, closure, 0)


@inline
def _expand(territory: Territory, exploration: Exploration, vertex: int, order: int) -> None:
    turns = territory.graph.turns
    first = turns.first_out if exploration.is_forward else turns.first_in
    neighbours = turns.head if exploration.is_forward else turns.in_tail
    for entry in range(first[vertex], first[vertex + 1]):
        arc = int64(entry if exploration.is_forward else turns.in_arc[entry])
        is_closed = territory.closed_arcs[arc] or territory.through_cost[arc] >= INFINITY
        closure = arc if is_closed else NO_CLOSURE
        _relax(territory.frontier, exploration, int64(neighbours[entry]), vertex, closure, order)


@subroutine
def _relax(frontier: Frontier, exploration: Exploration, vertex: int, parent: int, closure: int, order: int) -> None:
    closures = int(closure != NO_CLOSURE) + (0 if parent == NO_VERTEX else frontier.labels[parent].cost)
    label = frontier.labels[vertex]
    if (closures == 0 or exploration.passes_closures) and (label.slot == UNSEEN or closures < label.cost):
        label.estimate = closure
        reach(frontier, vertex, closures, parent, closures << _ORDER_BITS | order)
