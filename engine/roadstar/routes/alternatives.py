"""Other good routes, by the plateau method.

The route through a plateau has no detour shorter than the plateau, so a long one makes a natural route.
"""

from collections.abc import Iterator

import numpy as np

from roadstar.cch.query import HierarchyScratch, search_hierarchy
from roadstar.cch.structure import Hierarchy
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import PathProblem, SearchEnds, ends_at, initialise_search
from roadstar.graph.network import NO_VERTEX
from roadstar.graph.paths import FoundPath, Path, SearchResult, complete_path
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.routes.overlap import Comparison, overlap
from roadstar.routes.plateaus import CANDIDATE, ExactCosts, PlateauQuery, aim_at, list_candidates, next_plateau

MAX_STRETCH = 1.3  # of the best route's cost
MAX_SHARING = 0.75  # of the shorter route's length
MIN_PLATEAU = 0.1  # of the best route's length
# The rounds of the search, by how many alternatives are wanted: how many probes along the best route each has.
_PROBES = {1: (2,), 2: (2, 12), 3: (2, 12)}
_MAX_CANDIDATES = 2048


def find_alternatives(context: Context, problem: PathProblem, best: Path, count: int) -> list[Path]:
    if not best.distance:
        return []
    graph, workspace, network = context.graph, context.workspace, context.graph.network
    junctions = network.edges.dart_junction
    comparison = Comparison(network.vertices, junctions, workspace.edge_lengths, workspace.junction_marks)

    def differs(path: Path, other: Path) -> bool:
        shared, further_revisits = overlap(comparison, path, other)
        has_loops = other is best and further_revisits > 0
        return shared <= MAX_SHARING * min(path.distance, other.distance) and not has_loops

    chosen = [best]
    for via in _plateaus(context, problem, best, _PROBES[count]):
        path = _path_via(problem, graph.hierarchy, ends_at([via]), workspace.via_scratch).taken_from(problem.path)
        # A penalty that every route pays would inflate the cost, so the stretch is checked without it too.
        is_short = _measure(graph, path) <= MAX_STRETCH * _measure(graph, best)
        if is_short and all(differs(path, other) for other in chosen):
            chosen.append(path)
        if len(chosen) > count:
            break
    return sorted(chosen[1:], key=lambda path: path.cost)


def _measure(graph: QueryGraph, path: Path) -> int:
    return path.duration if graph.metric_name == "time" else path.distance


def _plateaus(context: Context, problem: PathProblem, best: Path, rounds: tuple[int, ...]) -> Iterator[int]:
    """A vertex of each. In each round the cheap ones come first."""
    graph, workspace = context.graph, context.workspace
    # A surcharge that every route pays gives none the right to go further into what is avoided.
    fair_cost = _measure(graph, best) if graph.surcharges else best.cost
    max_cost = int(min(best.cost - fair_cost + MAX_STRETCH * fair_cost, INFINITY - 1))
    query = PlateauQuery(best.vertices, max_cost, min_length=int(MIN_PLATEAU * best.distance))
    costs = ExactCosts(graph.hierarchy, to_end=workspace.forward.potentials, from_start=workspace.backward.potentials)
    aim_at(problem, costs)

    room, last = np.empty(_MAX_CANDIDATES, CANDIDATE), len(best.vertices) - 1
    for probe_count in rounds:
        probes = ends_at([best.vertices.item(last * probe // (probe_count - 1)) for probe in range(probe_count)])
        candidates = room[: list_candidates(costs, query, probes, workspace.via_scratch.forward, room)]
        while (via := next_plateau(graph.weighted, costs, query, candidates)) != NO_VERTEX:
            yield via


@kernel
def _path_via(problem: PathProblem, hierarchy: Hierarchy, via: Array, scratch: HierarchyScratch) -> FoundPath:
    """Both searches find a path, since a plateau has a finite cost from the start and to the end."""
    start = initialise_search(problem)
    there = search_hierarchy(hierarchy, SearchEnds(start.ends.seeds, via, INFINITY), scratch)
    # The way on starts with the vertex at which the way there ends.
    rest = HierarchyScratch(scratch.forward, scratch.backward, scratch.path[there.path_length - 1 :])
    onward = search_hierarchy(hierarchy, SearchEnds(via, start.ends.goals, INFINITY), rest)
    whole = SearchResult(there.cost + onward.cost, there.path_length + onward.path_length - 1, 0)
    return complete_path(problem, start, whole)
