"""A* by the clock, forwards from a departure time or backwards from an arrival time.

A vertex keeps its cheapest label, and of those the quickest. Nobody waits for a road to open. The heuristic knows the
least costs of some period, so it is consistent for as long as the trip stays within that.
"""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import index, inline, int64, kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import NO_END, PathProblem, initialise_search
from roadstar.graph.factors import Factors, extra_cost
from roadstar.graph.network import NO_VERTEX
from roadstar.graph.paths import NOT_FOUND, OUT_OF_WORK, FoundPath, SearchResult, complete_path
from roadstar.search.best_first import Priority, priority_of
from roadstar.search.frontier import SETTLED, UNSEEN, Frontier, clear, is_empty, least_key, pop, reach
from roadstar.search.heuristics import FROM_SEEDS, TO_GOALS, Heuristic, Targets, estimate, prepare_estimates
from roadstar.search.inputs import SearchScratch
from roadstar.timing.durations import FORWARDS, is_even
from roadstar.timing.enclosure import is_enclosed
from roadstar.timing.moves import Course, Progress, cost_before, first_moves, next_moves
from roadstar.timing.passage import Traveller

ANYWHERE = np.zeros(0, np.bool_)
_TIE_BITS = 31
_FIRST_ENCLOSURE_CHECK = 1024  # settled vertices
_ENCLOSURE_CHECK_GROWTH = 4
_ROUNDING_TICKS = 4  # A part of an even road can take so much less than its share of the whole.


class TimedProblem(NamedTuple):
    paths: PathProblem
    through_cost: Array
    factors: Factors
    moment: int
    direction: int
    head_starts: Array  # int64: the time that has already passed, at each start
    corridor: Array  # bool [vertex]: the only ones to pass through, unless it is ANYWHERE


class Horizon(NamedTuple):
    """How far a search can trust what it was given."""

    cost: int  # A dearer path might leave the period of the heuristic.
    elapsed: int  # A longer one would leave the calendar.


class TimedScratch(NamedTuple):
    search: SearchScratch
    elapsed: Array  # int64 [vertex]: the second half of each label
    moves: Array


class TimedResult(NamedTuple):
    found: FoundPath  # as the graph of least costs measures it
    progress: Progress  # at its finish
    start: int  # its position
    settled: int  # or OUT_OF_WORK
    is_past_horizon: bool


class _Finish(NamedTuple):
    cost: int
    elapsed: int
    parent: int  # a vertex, or the complement of the position of a start
    position: int
    is_direct: bool


@kernel
def path_by_the_clock(
    problem: TimedProblem,
    traveller: Traveller,
    heuristic: Heuristic,
    priority: Priority,
    horizon: Horizon,
    scratch: TimedScratch,
) -> TimedResult:
    paths, is_forward = problem.paths, problem.direction == FORWARDS
    starts, finishes = (paths.departures, paths.arrivals) if is_forward else (paths.arrivals, paths.departures)
    course = Course(
        graph=paths.graph,
        through_cost=problem.through_cost,
        factors=problem.factors,
        closed_arcs=paths.closed_arcs,
        traveller=traveller,
        moment=problem.moment,
        direction=problem.direction,
        finishes=finishes,
    )
    (frontier, potentials), moves = scratch.search.forward, scratch.moves
    seeds, goals, _ = initialise_search(paths).ends
    targets = Targets(TO_GOALS if is_forward else FROM_SEEDS, goals if is_forward else seeds, potentials)
    if traveller.costs_time:
        _lower_finishes(paths, course, targets.ends)
    clear(frontier)
    prepare_estimates(heuristic, targets)

    best = _Finish(INFINITY, 0, 0, NO_END, False)
    started = settled = latest = dearest = 0
    next_check = _FIRST_ENCLOSURE_CHECK
    while dearest <= horizon.cost and latest <= horizon.elapsed:
        if started < len(starts):
            parent, count = ~started, first_moves(course, starts[started], problem.head_starts[started], moves)
            started += 1
        elif is_empty(frontier) or _is_unbeatable(best, priority, frontier):
            break
        elif settled == len(scratch.search.settled):
            return TimedResult(NOT_FOUND, Progress(INFINITY, 0), NO_END, OUT_OF_WORK, False)
        else:
            if settled == next_check and best.position == NO_END:
                next_check *= _ENCLOSURE_CHECK_GROWTH
                if is_enclosed(paths.graph.turns, targets, frontier, scratch.search.backward.frontier, settled):
                    break
            parent = scratch.search.settled[settled] = pop(frontier)
            settled += 1
            label = frontier.labels[index(parent)]
            dearest = label.cost + label.estimate
            count = next_moves(course, parent, Progress(int64(label.cost), scratch.elapsed[index(parent)]), moves)

        for move in moves[:count]:
            latest = max(latest, move.elapsed)
            if move.finish != NO_END:
                if (move.cost, move.elapsed) < (best.cost, best.elapsed):
                    best = _Finish(move.cost, move.elapsed, parent, move.finish, move.vertex == NO_VERTEX)
            elif not len(problem.corridor) or parent < 0 or problem.corridor[move.vertex]:
                label = frontier.labels[index(move.vertex)]
                if label.slot == UNSEEN:
                    label.estimate = estimate(heuristic, targets, move.vertex)
                if _improves(move, label, scratch.elapsed):
                    scratch.elapsed[index(move.vertex)] = move.elapsed
                    # Ties go to the cheaper label, so a vertex is settled after all that could lead to it.
                    key = priority_of(priority, move.cost, label.estimate) << _TIE_BITS | move.cost
                    reach(frontier, move.vertex, move.cost, parent, key)

    is_found = best.position != NO_END
    is_past_horizon = max(dearest, best.cost * is_found) > horizon.cost or latest > horizon.elapsed
    if is_past_horizon or not is_found:
        return TimedResult(NOT_FOUND, Progress(INFINITY, 0), NO_END, settled, is_past_horizon)
    found, start = _path_to(best, problem, frontier)
    return TimedResult(found, Progress(best.cost, best.elapsed), start, settled, False)


@inline
def _improves(move: Record, label: Record, elapsed: Array) -> bool:
    if label.slot == UNSEEN:
        return bool(move.cost + label.estimate < INFINITY)
    return bool(label.slot != SETTLED and (move.cost, move.elapsed) < (int64(label.cost), elapsed[index(move.vertex)]))


@inline
def _is_unbeatable(best: _Finish, priority: Priority, frontier: Frontier) -> bool:
    """A path that costs as much could still be quicker."""
    return best.position != NO_END and least_key(frontier) >> _TIE_BITS > priority_of(priority, best.cost, 0)


@inline
def _lower_finishes(paths: PathProblem, course: Course, finishes: Array) -> None:
    """The goals, or backwards the seeds. A part of a road may be quicker than its share of the least for the whole."""
    graph, is_forward = paths.graph, course.direction == FORWARDS
    for finish in finishes:
        end = finish if is_forward else paths.departures[finish.departure]
        share = cost_before(graph, end)
        doubt = share if is_forward else graph.metric.vertex_cost[end.vertex] - share
        if is_even(course.traveller.clock.speeds, end.vertex):
            doubt = min(doubt, _ROUNDING_TICKS * (1 + math.ceil(graph.vertices.preference[end.vertex])))
        extra = extra_cost(graph, course.factors, end.vertex, int64(end.distance))
        if not is_forward:
            extra = extra_cost(graph, course.factors, end.vertex, int64(graph.vertices.length[end.vertex])) - extra
        finish.cost -= doubt + min(extra, math.ceil(doubt * course.factors.ceiling))


@inline
def _path_to(best: _Finish, problem: TimedProblem, frontier: Frontier) -> tuple[FoundPath, int]:
    """And the position of its start."""
    paths, is_forward = problem.paths, problem.direction == FORWARDS
    searched, length, vertex = paths.path[1:], 0, best.parent
    while vertex >= 0:
        searched[length] = vertex
        length += 1
        vertex = frontier.labels[vertex].parent
    start = ~vertex
    departure, arrival = (start, best.position) if is_forward else (best.position, start)
    departures, arrivals = paths.departures[departure : departure + 1], paths.arrivals[arrival : arrival + 1]

    if is_forward and not best.is_direct:
        for position in range(length // 2):
            opposite = length - 1 - position
            searched[position], searched[opposite] = searched[opposite], searched[position]
        searched[length] = arrivals[0].vertex
        length += 1
    chosen = PathProblem(
        paths.graph, paths.edge_flags, paths.closed_arcs, departures, arrivals, paths.seeds, paths.path
    )
    return complete_path(chosen, initialise_search(chosen), SearchResult(best.cost, length, 0)), start
