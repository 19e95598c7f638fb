"""Other good routes, by the plateau method.

The route through a plateau has no detour shorter than the plateau, so a long one makes a natural route.
"""

from collections.abc import Iterator

import numpy as np

from roadstar.cch.query import HierarchyScratch, join_searches
from roadstar.cch.structure import DOWN, UP
from roadstar.cch.upward_search import UpwardSearch, search_upward
from roadstar.core.arrays import Array, members
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import END, PathProblem, ends_at, initialise_search
from roadstar.graph.network import NO_VERTEX
from roadstar.graph.paths import NOT_FOUND, FoundPath, Path, SearchResult, complete_path
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.timed_path_finder import TimedPathFinder
from roadstar.routes.overlap import comparison_in, overlap
from roadstar.routes.plateaus import (
    VIA_CANDIDATE,
    ExactCosts,
    PlateauQuery,
    exact_costs_in,
    list_candidates,
    next_plateau,
    set_both_targets,
)

MAX_STRETCH = 1.3  # of the best route's cost
MAX_SHARING = 0.75  # of the shorter route's length
MIN_PLATEAU = 0.1  # of the best route's length
_PROBES_PER_ALTERNATIVE = 4  # Places along the best route, beside which further plateaus are sought.
_MAX_CANDIDATES = 2048


def find_alternatives(
    context: Context, problem: PathProblem, best: Path, count: int, timer: TimedPathFinder | None = None
) -> list[Path]:
    """With a time, plateaus are sought by least costs. `timer` then tells what each of their paths really costs."""
    if not best.distance:
        return []
    graph, comparison = context.graph, comparison_in(context)

    def differs(path: Path, other: Path) -> bool:
        shared, further_revisits = overlap(comparison, path, other)
        has_loops = other is best and further_revisits > 0
        return shared <= MAX_SHARING * min(path.distance, other.distance) and not has_loops

    chosen = [best]
    paths = _plateau_paths(context, problem, best, _PROBES_PER_ALTERNATIVE * count)
    if timer:
        paths = filter(None, (timer.along(path, problem.departures, problem.arrivals) for path in paths))
    for path in paths:
        # A penalty that every route pays would inflate the cost, so the stretch is checked without it too.
        is_short = _measure(graph, path) <= MAX_STRETCH * _measure(graph, best)
        if is_short and all(differs(path, other) for other in chosen):
            chosen.append(path)
        if len(chosen) > count:
            break
    return sorted(chosen[1:], key=lambda path: path.cost)


def _measure(graph: QueryGraph, path: Path) -> int:
    return path.duration if graph.metric_name == "time" else path.distance


def _plateau_paths(context: Context, problem: PathProblem, best: Path, probe_count: int) -> Iterator[Path]:
    """The best path through each plateau. In each round, the cheap ones come first."""
    graph, workspace = context.graph, context.workspace
    # A surcharge that every route pays gives none the right to go further into what is avoided.
    fair_cost = _measure(graph, best) if graph.surcharges else best.cost
    max_cost = int(min(best.cost - fair_cost + MAX_STRETCH * fair_cost, INFINITY - 1))
    query = PlateauQuery(best.vertices, max_cost, min_length=int(MIN_PLATEAU * best.distance))
    costs = exact_costs_in(context)
    own_ends = problem.seeds[: set_both_targets(problem, costs)]

    def probe_rounds() -> Iterator[Array]:
        """Most trips need only the separators between their two ends."""
        yield own_ends
        turns, last = graph.network.turns, len(best.vertices) - 1
        on_route = best.vertices[np.arange(probe_count) * last // probe_count]
        yield ends_at(turns.head[members(turns.first_out, on_route)])

    search, room = workspace.via_search, np.empty(_MAX_CANDIDATES, VIA_CANDIDATE)
    for probes in probe_rounds():
        candidates = room[: list_candidates(costs, query, probes, search, room)]
        while (via := next_plateau(graph.weighted, costs, query, candidates)) != NO_VERTEX:
            yield path_via(problem, costs, via, search, np.empty(1, END)).taken_from(problem.path)


@kernel
def path_via(problem: PathProblem, costs: ExactCosts, via: int, search: UpwardSearch, room: Array) -> FoundPath:
    """The searches from the start and from the end have been made."""
    hierarchy, path = costs.hierarchy, problem.path[1:]
    room[0].vertex, room[0].cost = via, 0
    search_upward(hierarchy, DOWN, room[:1], search)
    there = join_searches(hierarchy, HierarchyScratch(costs.from_start.search, search, path))
    if not there.path_length:
        return NOT_FOUND
    # The way on starts with the vertex at which the way there ends.
    search_upward(hierarchy, UP, room[:1], search)
    onward = join_searches(hierarchy, HierarchyScratch(search, costs.to_end.search, path[there.path_length - 1 :]))
    if not onward.path_length:
        return NOT_FOUND
    whole = SearchResult(there.cost + onward.cost, there.path_length + onward.path_length - 1, 0)
    return complete_path(problem, initialise_search(problem), whole)
