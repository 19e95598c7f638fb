"""Scoring the candidates of one observation by the best path to each from the states of an earlier one.

One A* search starts from all those states at once, each with a head start by its score. So the best predecessor of
every candidate falls out of it, with no search for each pair.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import index, inline, int64, subroutine
from roadstar.core.units import CM_PER_METRE, INFINITY
from roadstar.graph.network import NO_VERTEX, Vertices
from roadstar.matching.limits import PathLimits, allow
from roadstar.matching.model import BEAM, LEAST_EFFORT, TURNING_ROUND, Model, misfit, turn_effort, vertex_effort
from roadstar.matching.observations import metres_to
from roadstar.matching.states import ONWARD, TURNED_ROUND, MatchGraph, least_score, reverse_of
from roadstar.search.frontier import SETTLED, UNSEEN, Frontier, clear, is_empty, least_key, pop, reach

_MIN_U_TURN_CM = 1500  # into a road. Any nearer to the junction, it would only be a way round a banned turn.
# An observation may lie behind the furthest so far, which was picked for being far. Both have their errors.
_FREE_FALLBACK_ERRORS, _MAX_FALLBACK_ERRORS, _FALLBACK_SPREAD = 2.0, 8.0, 2.0


class Transition(NamedTuple):
    sources: Array  # the states of the earlier observation
    first_source: int  # their place among all states
    penalty: float  # for the observations in between
    observation: Record
    candidates: Array
    limits: PathLimits


class Trail(NamedTuple):
    """The vertices of the path to each state, one path after another."""

    vertices: Array
    size: Array  # one number. Where it exceeds the room, the last path is cut short.


class _Search(NamedTuple):
    """A label's cost is the effort to enter its vertex, and its estimate the length that its path may yet have."""

    graph: MatchGraph
    model: Model
    transition: Transition
    frontier: Frontier
    base_score: float  # that of no effort


class _Origin(NamedTuple):
    """One way to leave a source."""

    vertex: int
    along: int
    score: float
    source: int
    link: int


@subroutine
def link_by_search(graph: MatchGraph, model: Model, transition: Transition, frontier: Frontier, trail: Trail) -> int:
    """Improve the candidates. Gives the number of vertices settled."""
    search = _Search(graph, model, transition, frontier, least_score(transition.sources) + transition.penalty)
    clear(frontier)
    for number in range(len(transition.sources)):
        onward = _onward(transition, number)
        _leave(search, onward)
        reverse = reverse_of(graph, onward.vertex)
        if reverse != NO_VERTEX and onward.along >= _MIN_U_TURN_CM:
            along = graph.weighted.vertices.length[reverse] - onward.along
            _leave(search, _Origin(reverse, along, onward.score + TURNING_ROUND, number, TURNED_ROUND))

    settled = 0
    max_key = _max_key(search)
    while not is_empty(frontier) and least_key(frontier) < max_key:
        vertex = pop(frontier)
        settled += 1
        label = frontier.labels[index(vertex)]
        effort = vertex_effort(graph.weighted, model, vertex)
        for candidate in transition.candidates:
            if candidate.vertex == vertex:
                _arrive(search, candidate, effort, trail)
                max_key = _max_key(search)
        room = label.estimate - graph.weighted.vertices.length[index(vertex)]
        _take_turns(search, vertex, label.cost + effort, room, vertex)
    return settled


@subroutine
def link_along_road(graph: MatchGraph, model: Model, transition: Transition) -> None:
    """Improve only those candidates that lie on a source's own vertex."""
    for number in range(len(transition.sources)):
        origin = _onward(transition, number)
        _go_along(model, transition, origin, _effort_per_cm(graph, model, origin.vertex))


@subroutine
def _leave(search: _Search, origin: _Origin) -> None:
    """Go along its own vertex, and seed the search with the turns after that."""
    graph, model, transition = search.graph, search.model, search.transition
    effort_per_cm = _effort_per_cm(graph, model, origin.vertex)
    _go_along(model, transition, origin, effort_per_cm)
    rest = graph.weighted.vertices.length[origin.vertex] - origin.along
    effort = (origin.score - search.base_score) * model.effort_per_score + rest * effort_per_cm
    _take_turns(search, origin.vertex, int64(effort), transition.limits.length - rest, _tag(origin))


@inline
def _go_along(model: Model, transition: Transition, origin: _Origin, effort_per_cm: float) -> None:
    """A candidate a little behind is an error of the device, and no reason to drive round the block.

    But none lies behind a U-turn, which is as far as the traveller came.
    """
    accuracy = transition.observation.accuracy_m * CM_PER_METRE
    max_fallback = _MAX_FALLBACK_ERRORS * accuracy if origin.link == ONWARD else 0.0
    for candidate in transition.candidates:
        if candidate.vertex != origin.vertex:
            continue
        advance = candidate.snapped_at - origin.along
        if not -max_fallback <= advance <= transition.limits.length:
            continue
        score = origin.score + candidate.misfit + max(0, advance) * effort_per_cm / model.effort_per_score
        score += misfit(max(0.0, -advance / accuracy - _FREE_FALLBACK_ERRORS) / _FALLBACK_SPREAD)
        if score < candidate.score:
            link_to(transition, candidate, score, (origin.source, origin.link))
            candidate.along = max(origin.along, candidate.snapped_at)
            candidate.first_turn = candidate.stop_turn = 0


@inline
def _take_turns(search: _Search, vertex: int, effort: int, room: int, parent: int) -> None:
    """From the end of a vertex, which was reached with this effort and with room for so much more length."""
    graph, frontier = search.graph, search.frontier
    turns = graph.weighted.turns
    if room < 0:
        return
    junction = graph.points.location[graph.edges.dart_point[graph.weighted.vertices.dart[index(vertex)] ^ 1]]
    straight_line = metres_to(search.transition.observation, junction[0], junction[1]) * CM_PER_METRE
    for arc in range(turns.first_out[index(vertex)], turns.first_out[index(vertex + 1)]):
        head = turns.head[arc]
        label = frontier.labels[head]
        if label.slot == SETTLED or graph.through_cost[arc] == INFINITY:
            continue
        cost = effort + turn_effort(graph.weighted, search.model, vertex, arc)
        if label.slot == UNSEEN or cost < label.cost:
            label.estimate = room
            reach(frontier, head, cost, parent, cost + int64(straight_line * LEAST_EFFORT))


@inline
def _max_key(search: _Search) -> float:
    """Past it, no candidate can improve and still be within the beam.

    A key counts the straight line to the observation, and a candidate lies at most its own distance nearer.
    """
    candidates = search.transition.candidates
    worst_kept = least_score(candidates) + BEAM
    max_key = -np.inf
    for candidate in candidates:
        if search.frontier.labels[candidate.vertex].slot != SETTLED:
            spare_score = min(candidate.score, worst_kept) - candidate.misfit - search.base_score
            max_key = max(max_key, spare_score * search.model.effort_per_score + candidate.distance * LEAST_EFFORT)
    return max_key


@subroutine
def _arrive(search: _Search, candidate: Record, whole_effort: int, trail: Trail) -> None:
    transition, labels, vertices = search.transition, search.frontier.labels, search.graph.weighted.vertices
    label = labels[candidate.vertex]
    effort = label.cost + whole_effort * candidate.snapped_at / vertices.length[candidate.vertex]
    score = search.base_score + effort / search.model.effort_per_score + candidate.misfit
    if score >= candidate.score:
        return

    first_turn = trail.size[0]
    duration = built_duration(vertices, candidate.vertex, candidate.snapped_at) - vertices.duration[candidate.vertex]
    vertex = int64(candidate.vertex)
    while vertex >= 0:
        extend_trail(trail, vertex)
        duration += vertices.duration[vertex]
        vertex = int64(labels[vertex].parent)
    number, link = _untag(vertex)
    source = transition.sources[number]
    rest = vertices.length[source.vertex] - source.along if link == ONWARD else int64(source.along)
    duration += built_duration(vertices, source.vertex, rest)

    if allow(transition.limits, transition.limits.length - label.estimate + candidate.snapped_at, duration):
        link_to(transition, candidate, score, (number, link))
        candidate.first_turn, candidate.stop_turn = first_turn, trail.size[0]


@inline
def built_duration(vertices: Vertices, vertex: int, distance: int) -> float:
    """For a part of a vertex, with no traffic."""
    return float(vertices.duration[vertex] * (distance / vertices.length[vertex]))


@inline
def extend_trail(trail: Trail, vertex: int) -> None:
    """Each path is written from its end, back to its start."""
    if trail.size[0] < len(trail.vertices):
        trail.vertices[trail.size[0]] = vertex
    trail.size[0] += 1


@inline
def _effort_per_cm(graph: MatchGraph, model: Model, vertex: int) -> float:
    return float(vertex_effort(graph.weighted, model, vertex) / graph.weighted.vertices.length[vertex])


@inline
def _onward(transition: Transition, number: int) -> _Origin:
    source = transition.sources[number]
    return _Origin(int64(source.vertex), int64(source.along), source.score + transition.penalty, number, ONWARD)


@inline
def _tag(origin: _Origin) -> int:
    """A number below all vertices, so that it can stand as the parent of a seed."""
    return NO_VERTEX - 1 - (2 * origin.source + origin.link)


@inline
def _untag(tag: int) -> tuple[int, int]:
    return divmod(NO_VERTEX - 1 - tag, 2)


@inline
def link_to(transition: Transition, candidate: Record, score: float, source_and_link: tuple[int, int]) -> None:
    source, candidate.link = source_and_link
    candidate.previous = transition.first_source + source
    candidate.score = score
    candidate.along = candidate.snapped_at
