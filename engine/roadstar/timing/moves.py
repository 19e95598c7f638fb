"""The *moves* that a search by the clock can make from one label: into the next vertex, or to the finish.

A search runs from its *starts* to its *finishes*: from the departures, or BACKWARDS from the arrivals. Either way, a
vertex's label stands at its entrance. A turn is judged on reaching its junction, and a road on entering it.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import index, inline, int64, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.ends import NO_END, is_ahead, may_turn
from roadstar.graph.factors import Factors, excess, extra_cost, road_of
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import NO_VERTEX
from roadstar.timing.durations import FORWARDS, VertexStretch
from roadstar.timing.passage import Traveller, may_enter, travel, travel_whole, turn_penalty

MOVE = record_type(
    vertex=np.int64,  # NO_VERTEX for a direct path
    cost=np.int64,
    elapsed=np.int64,
    finish=np.int64,  # its position, or NO_END for a move that labels the vertex
)


class Course(NamedTuple):
    """The graph has least costs. What they charge beyond the time on its roads is charged here too."""

    graph: WeightedGraph
    through_cost: Array
    factors: Factors
    closed_arcs: Array
    traveller: Traveller
    moment: int  # of the start
    direction: int
    finishes: Array


class Progress(NamedTuple):
    cost: int  # INFINITY or more, once something has barred the way
    elapsed: int


@subroutine
def first_moves(course: Course, start: Record, head_start: int, moves: Array) -> int:
    """From one of the starts. Gives their number."""
    graph, direction, vertex = course.graph, course.direction, int64(start.vertex)
    progress = Progress(-direction * _surplus(graph, start), head_start)
    count = 0
    for position, finish in enumerate(course.finishes):
        departure, arrival = (start, finish) if direction == FORWARDS else (finish, start)
        if is_ahead(arrival, departure):
            direct = VertexStretch(vertex, int64(departure.distance), int64(arrival.distance))
            is_open = _finish(course, direct, progress, position, moves[count])
            moves[count].vertex = NO_VERTEX
            count += is_open

    if direction == FORWARDS:
        rest = VertexStretch(vertex, int64(start.distance), int64(graph.vertices.length[vertex]))
        at_junction = _cross(course, rest, progress)
        for arc in range(graph.turns.first_out[vertex], graph.turns.first_out[vertex + 1]):
            if may_turn(graph, course.closed_arcs, start, arc):
                count += _turn_forwards(course, vertex, int64(arc), at_junction, moves[count:])
    elif start.open_from == 0:
        entered = _cross(course, VertexStretch(vertex, 0, int64(start.distance)), progress)
        count += _note(moves[count], vertex, entered, NO_END)
    return count


@inline
def next_moves(course: Course, vertex: int, progress: Progress, moves: Array) -> int:
    turns, count = course.graph.turns, 0
    if course.direction == FORWARDS:
        at_junction = _cross_whole(course, vertex, progress)
        for arc in range(turns.first_out[index(vertex)], turns.first_out[index(vertex + 1)]):
            if _is_through(course, arc):
                count += _turn_forwards(course, vertex, int64(arc), at_junction, moves[count:])
    else:
        for entry in range(turns.first_in[index(vertex)], turns.first_in[index(vertex + 1)]):
            tail, arc = int64(turns.in_tail[entry]), int64(turns.in_arc[entry])
            count += _turn_backwards(course, tail, arc, progress, moves[count:])
    return count


@inline
def _turn_forwards(course: Course, tail: int, arc: int, at_junction: Progress, moves: Array) -> int:
    """A closed road gets no label, so a later traveller may yet enter it."""
    head, entered = int64(course.graph.turns.head[index(arc)]), _turn(course, tail, arc, at_junction)
    count = 0
    for position, arrival in enumerate(course.finishes):
        if arrival.vertex == head and arrival.open_from == 0:
            count += _finish(course, VertexStretch(head, 0, int64(arrival.distance)), entered, position, moves[count])
    if may_enter(course.traveller, _whole(course, head), course.moment + entered.elapsed):
        count += _note(moves[count], head, entered, NO_END)
    return count


@inline
def _turn_backwards(course: Course, tail: int, arc: int, entered: Progress, moves: Array) -> int:
    whole, at_junction = _whole(course, tail), _turn(course, tail, arc, entered)
    count = 0
    for position, departure in enumerate(course.finishes):
        if departure.vertex == tail and may_turn(course.graph, course.closed_arcs, departure, arc):
            rest = VertexStretch(tail, int64(departure.distance), whole.stop)
            count += _finish(course, rest, at_junction, position, moves[count])
    if _is_through(course, arc):
        count += _note(moves[count], tail, _cross_whole(course, tail, at_junction), NO_END)
    return count


@inline
def _turn(course: Course, tail: int, arc: int, before: Progress) -> Progress:
    turns, _, metric = course.graph
    elapsed = before.elapsed + turns.duration[index(arc)]
    reached = course.moment + before.elapsed if course.direction == FORWARDS else course.moment - elapsed
    own_cost = metric.arc_cost[index(arc)] - metric.vertex_cost[index(tail)]
    return Progress(before.cost + own_cost + turn_penalty(course.traveller, arc, reached), elapsed)


@inline
def _cross(course: Course, stretch: VertexStretch, before: Progress) -> Progress:
    moment = course.moment + course.direction * before.elapsed
    cost, duration = travel(course.traveller, stretch, moment, course.direction)
    if _discourages(course):
        cost += _further_extra(course, stretch, cost)
    return Progress(before.cost + cost, before.elapsed + duration)


@inline
def _cross_whole(course: Course, vertex: int, before: Progress) -> Progress:
    moment = course.moment + course.direction * before.elapsed
    cost, duration = travel_whole(course.traveller, vertex, moment, course.direction)
    if _discourages(course):
        cost += _further_extra(course, _whole(course, vertex), cost)
    return Progress(before.cost + cost, before.elapsed + duration)


@inline
def _discourages(course: Course) -> bool:
    return len(course.factors.of_dart) + len(course.factors.dear.factor) > 0


@subroutine
def _further_extra(course: Course, stretch: VertexStretch, cost: int) -> int:
    """The factors hold for the true cost of a stretch. The graph has charged them only on its least."""
    if stretch.start == stretch.stop or cost >= INFINITY:
        return 0
    graph, factors, vertex = course.graph, course.factors, stretch.vertex
    road = road_of(graph, factors, vertex)
    share = excess(factors, road, stretch.stop) - excess(factors, road, stretch.start)
    charged = extra_cost(graph, factors, vertex, stretch.stop) - extra_cost(graph, factors, vertex, stretch.start)
    return int(cost * share / (stretch.stop - stretch.start)) - charged


@subroutine
def _finish(course: Course, stretch: VertexStretch, before: Progress, position: int, move: Record) -> int:
    cost, elapsed = _cross(course, stretch, before)
    if cost < INFINITY:
        cost += course.direction * _surplus(course.graph, course.finishes[position])
    return _note(move, stretch.vertex, Progress(cost, elapsed), position)


@inline
def _note(move: Record, vertex: int, progress: Progress, finish: int) -> int:
    """Gives 1 if the move can be made, and otherwise 0."""
    move.vertex, move.cost, move.elapsed, move.finish = vertex, progress.cost, progress.elapsed, finish
    return int64(progress.cost < INFINITY)


@inline
def _is_through(course: Course, arc: int) -> bool:
    return bool(not course.closed_arcs[index(arc)] and course.through_cost[index(arc)] < INFINITY)


@inline
def _whole(course: Course, vertex: int) -> VertexStretch:
    return VertexStretch(vertex, 0, int64(course.graph.vertices.length[index(vertex)]))


@inline
def cost_before(graph: WeightedGraph, end: Record) -> int:
    """The least, of the road from the start of its vertex."""
    return int64(graph.metric.vertex_cost[end.vertex] * int64(end.distance) // graph.vertices.length[end.vertex])


@inline
def _surplus(graph: WeightedGraph, end: Record) -> int:
    """What an end's cost holds beyond that: a surcharge, an extra, or the handicap of a dearer way there."""
    return int64(end.cost) - cost_before(graph, end)
