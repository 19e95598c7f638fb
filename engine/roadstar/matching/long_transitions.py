"""Across a long gap A* would search a whole town. The hierarchy gives the profile's own best route, which is also the
best guess at what was driven unseen.
"""

from typing import NamedTuple

from roadstar.cch.query import HierarchyScratch, search_hierarchy
from roadstar.cch.structure import Hierarchy
from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds, cheapest_at
from roadstar.graph.network import arc_between
from roadstar.matching.limits import allow
from roadstar.matching.model import BEAM, USUAL_EFFORT, Model, turn_effort, vertex_effort
from roadstar.matching.states import ONWARD, MatchGraph, least_score
from roadstar.matching.transitions import Trail, Transition, built_duration, extend_trail, link_to


class LongScratch(NamedTuple):
    hierarchy: Hierarchy
    search: HierarchyScratch
    ends: Array  # room for a goal, and for the seeds of all sources


class _Route(NamedTuple):
    source: int
    path: Array  # from the vertex after the source's
    candidate: Record


@subroutine
def link_by_hierarchy(
    graph: MatchGraph, model: Model, transition: Transition, scratch: LongScratch, trail: Trail
) -> int:
    """Improve the candidates. Gives the number of vertices settled."""
    goals = scratch.ends[:1]
    seeds = scratch.ends[1 : 1 + _list_seeds(graph, model, transition.sources, scratch.ends[1:])]
    settled = 0
    for candidate in transition.candidates:
        if candidate.misfit > transition.candidates[0].misfit + BEAM:
            break
        goals[0].vertex = candidate.vertex
        goals[0].cost = 0
        result = search_hierarchy(scratch.hierarchy, SearchEnds(seeds, goals, INFINITY), scratch.search)
        settled += result.settled
        if result.path_length:
            path = scratch.search.path[: result.path_length]
            source = int64(seeds[cheapest_at(seeds, path[0])].departure)
            _offer(graph, model, transition, _Route(source, path, candidate), trail)
    return settled


@inline
def _list_seeds(graph: MatchGraph, model: Model, sources: Array, seeds: Array) -> int:
    """A source with a worse score starts further back."""
    turns, vertices, metric = graph.weighted
    best = least_score(sources)
    count = 0
    for number, source in enumerate(sources):
        head_start = (source.score - best) * model.effort_per_score / (USUAL_EFFORT * model.effort_per_cost)
        behind = metric.vertex_cost[source.vertex] * int64(source.along) // vertices.length[source.vertex]
        for arc in range(turns.first_out[source.vertex], turns.first_out[source.vertex + 1]):
            cost = graph.through_cost[arc] - behind + int64(head_start)
            if max(cost, graph.through_cost[arc]) < INFINITY:
                seeds[count].vertex = turns.head[arc]
                seeds[count].cost = cost
                seeds[count].departure = number
                count += 1
    return count


@inline
def _offer(graph: MatchGraph, model: Model, transition: Transition, route: _Route, trail: Trail) -> None:
    weighted, lengths = graph.weighted, graph.weighted.vertices.length
    source, candidate = transition.sources[route.source], route.candidate
    tail = int64(source.vertex)
    length = -int64(source.along)
    effort = vertex_effort(weighted, model, tail) * length / lengths[tail]
    duration = built_duration(weighted.vertices, tail, length)
    for head in route.path:
        length += lengths[tail]
        duration += weighted.vertices.duration[tail]
        effort += vertex_effort(weighted, model, tail)
        effort += turn_effort(weighted, model, tail, arc_between(weighted.turns, tail, head))
        tail = int64(head)
    length += candidate.snapped_at
    duration += built_duration(weighted.vertices, tail, candidate.snapped_at)
    effort += vertex_effort(weighted, model, tail) * candidate.snapped_at / lengths[tail]

    score = source.score + transition.penalty + effort / model.effort_per_score + candidate.misfit
    if score >= candidate.score or not allow(transition.limits, length, duration):
        return
    link_to(transition, candidate, score, (route.source, ONWARD))
    candidate.first_turn = trail.size[0]
    for vertex in route.path[::-1]:
        extend_trail(trail, vertex)
    candidate.stop_turn = trail.size[0]
