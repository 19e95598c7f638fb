"""Other good routes, by the plateau method.

The route through a plateau has no detour shorter than the plateau, so a long one makes a natural route.
"""

import numpy as np

from roadstar.cch.query import HierarchyScratch, search_hierarchy
from roadstar.cch.structure import Hierarchy
from roadstar.core.arrays import Array, members
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import PathProblem, SearchEnds, ends_at, goals_among, initialise_search
from roadstar.graph.network import Network
from roadstar.graph.paths import FoundPath, Path, SearchResult, complete_path
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.snapped_points import SnappedPoints
from roadstar.routes.plateaus import PLATEAU, ExactCosts, PlateauQuery, find_plateaus

MAX_STRETCH = 1.3  # of the best route's cost
MAX_SHARING = 0.75  # of the shorter route's length
MIN_PLATEAU = 0.1  # of the best route's length
_PROBES = 12
_MAX_PLATEAUS = 256


class _Candidate:
    def __init__(self, network: Network, path: Path) -> None:
        self.path = path
        darts = network.vertices.dart[path.vertices]
        lengths = network.vertices.length[path.vertices]
        lengths[0] -= path.skipped_distance
        lengths[-1] -= lengths.sum() - path.distance
        edges = darts // 2
        self.edge_length = dict(zip(edges.tolist(), lengths.tolist(), strict=True))
        for end in (0, -1):  # The parts travelled may be two, where a path comes back along its first or last edge.
            self.edge_length[edges.item(end)] = int(lengths[edges == edges[end]].sum())
        junctions = network.edges.dart_junction[darts[1:]].tolist()
        self.revisits = len(junctions) - len(set(junctions))

    def differs_from(self, other: "_Candidate") -> bool:
        ours, theirs = self.edge_length, other.edge_length
        shared = 0
        for edge in ours.keys() & theirs.keys():
            our_length, their_length = ours[edge], theirs[edge]
            shared += our_length if our_length < their_length else their_length  # `min` takes twice as long.
        return bool(shared <= MAX_SHARING * min(self.path.distance, other.path.distance))


def find_alternatives(context: Context, snapped: SnappedPoints, best: Path, count: int) -> list[Path]:
    graph = context.graph
    problem = context.path_problem(snapped.departures(0), snapped.arrivals(1))
    chosen = [_Candidate(graph.network, best)]
    for via in _ranked_plateaus(context, problem, best)["via"].tolist():
        found = _path_via(problem, graph.hierarchy, ends_at([via]), context.workspace.hierarchy_scratch)
        path = found.taken_from(problem)
        # A penalty that every route pays would inflate the cost, so the stretch is checked without it too.
        if _measure(graph, path) > MAX_STRETCH * _measure(graph, best):
            continue
        candidate = _Candidate(graph.network, path)
        if candidate.revisits <= chosen[0].revisits and all(map(candidate.differs_from, chosen)):
            chosen.append(candidate)
        if len(chosen) > count:
            break
    return sorted((candidate.path for candidate in chosen[1:]), key=lambda path: path.cost)


def _measure(graph: QueryGraph, path: Path) -> int:
    return path.duration if graph.metric_name == "time" else path.distance


def _ranked_plateaus(context: Context, problem: PathProblem, best: Path) -> Array:
    """The cheap and long ones first."""
    graph, workspace = context.graph, context.workspace
    # A surcharge that every route pays gives none the right to go further into what is avoided.
    fair_cost = _measure(graph, best) if graph.surcharges else best.cost
    max_cost = int(min(best.cost - fair_cost + MAX_STRETCH * fair_cost, INFINITY - 1))
    ends = SearchEnds(context.seeds_of(problem.departures), goals_among(problem.arrivals), bound=max_cost + 1)

    turns = graph.network.turns
    on_route = best.vertices[np.linspace(0, len(best.vertices) - 1, _PROBES).astype(int)]
    beside_route = turns.head[members(turns.first_out, on_route)]
    probes = ends_at(np.concatenate([problem.departures["vertex"], ends.seeds["vertex"], beside_route]))

    query = PlateauQuery(ends, probes, min_length=int(MIN_PLATEAU * best.distance))
    costs = ExactCosts(graph.hierarchy, to_end=workspace.forward.potentials, from_start=workspace.backward.potentials)
    plateaus = np.empty(_MAX_PLATEAUS, PLATEAU)
    plateaus = plateaus[: find_plateaus(graph.weighted, costs, query, workspace.path, plateaus)]
    return plateaus[np.argsort(plateaus["cost"] / best.cost - plateaus["length"] / best.distance)]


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
