"""Other good routes, by the plateau method.

The route through a plateau has no detour shorter than the plateau, so a long one makes a natural route.
"""

import numpy as np

from roadstar.cch.query import search_hierarchy
from roadstar.core.arrays import Array, members
from roadstar.core.units import INFINITY
from roadstar.graph.ends import SearchEnds, ends_at
from roadstar.graph.network import Network
from roadstar.graph.paths import Path, complete_path
from roadstar.query.context import Context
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
        self.edge_length = dict(zip((darts // 2).tolist(), lengths.tolist(), strict=True))
        junctions = network.edges.dart_junction[darts[1:]].tolist()
        self.revisits = len(junctions) - len(set(junctions))

    def differs_from(self, other: "_Candidate") -> bool:
        ours, theirs = self.edge_length, other.edge_length
        shared = sum(min(ours[edge], theirs[edge]) for edge in ours.keys() & theirs.keys())
        return bool(shared <= MAX_SHARING * min(self.path.distance, other.path.distance))


def find_alternatives(context: Context, snapped: SnappedPoints, best: Path, count: int) -> list[Path]:
    graph = context.graph
    departures = snapped.departures(0)
    max_cost = int(min(MAX_STRETCH * best.cost, INFINITY - 1))
    ends = SearchEnds(context.seeds_of(departures), snapped.arrivals(1), bound=max_cost + 1)

    # A penalty that every route pays would inflate the cost, so the stretch is checked without it too.
    def measure(path: Path) -> int:
        return path.duration if graph.metric_name == "time" else path.distance

    chosen = [_Candidate(graph.network, best)]
    for via, cost, _ in _ranked_plateaus(context, departures, ends, best).tolist():
        path = complete_path(graph.weighted, departures, ends, _vertices_via(context, ends, via), cost)
        if measure(path) > MAX_STRETCH * measure(best):
            continue
        candidate = _Candidate(graph.network, path)
        if candidate.revisits <= chosen[0].revisits and all(map(candidate.differs_from, chosen)):
            chosen.append(candidate)
        if len(chosen) > count:
            break
    return sorted((candidate.path for candidate in chosen[1:]), key=lambda path: path.cost)


def _ranked_plateaus(context: Context, departures: Array, ends: SearchEnds, best: Path) -> Array:
    """The cheap and long ones first."""
    graph, workspace = context.graph, context.workspace
    turns = graph.network.turns
    on_route = best.vertices[np.linspace(0, len(best.vertices) - 1, _PROBES).astype(int)]
    beside_route = turns.head[members(turns.first_out, on_route)]
    probes = ends_at(np.concatenate([departures["vertex"], ends.seeds["vertex"], beside_route]))

    query = PlateauQuery(ends, probes, min_length=int(MIN_PLATEAU * best.distance))
    costs = ExactCosts(graph.hierarchy, to_end=workspace.forward.potentials, from_start=workspace.backward.potentials)
    plateaus = np.empty(_MAX_PLATEAUS, PLATEAU)
    plateaus = plateaus[: find_plateaus(graph.weighted, costs, query, workspace.path, plateaus)]
    return plateaus[np.argsort(plateaus["cost"] / best.cost - plateaus["length"] / best.distance)]


def _vertices_via(context: Context, ends: SearchEnds, via: int) -> Array:
    """The best path through a vertex, after a free place for the departure."""
    scratch = context.workspace.hierarchy_scratch

    def search(seeds: Array, goals: Array) -> Array:
        result = search_hierarchy(context.graph.hierarchy, SearchEnds(seeds, goals, INFINITY), scratch)
        return scratch.path[: result.path_length].copy()

    there = search(ends.seeds, ends_at([via]))
    onward = search(ends_at([via]), ends.goals)
    return np.concatenate([np.zeros(1, there.dtype), there, onward[1:]])
