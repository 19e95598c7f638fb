"""Other good routes, by the plateau method.

The route through a plateau has no detour shorter than the plateau, so a long one makes a natural route.
"""

import numpy as np

from roadstar.arrays import Array, members
from roadstar.conditions import Conditions
from roadstar.graph.network import Network
from roadstar.hierarchy.query import search_hierarchy
from roadstar.routes.paths import Path, complete_path
from roadstar.routes.plateaus import PLATEAU, ExactCosts, find_plateaus
from roadstar.snapping.ends import END
from roadstar.snapping.places import seeds_of
from roadstar.units import INFINITY
from roadstar.workspace import Workspace

MOST_STRETCH = 1.3
MOST_SHARING = 0.75
LEAST_PLATEAU = 0.1  # of the best route's length
_PROBES = 12
_MOST_PLATEAUS = 256


def find_alternatives(
    conditions: Conditions, workspace: Workspace, departures: Array, arrivals: Array, best: Path, count: int
) -> list[Path]:
    network, tree, shortcuts = conditions.profile.network, conditions.heuristics.tree, conditions.heuristics.shortcuts
    graph = network.turns, network.vertices, conditions.costs
    seeds = seeds_of(conditions, workspace, departures)

    def search(start: Array, end: Array) -> Array:
        path = workspace.searched_path
        return path[: search_hierarchy(tree, shortcuts, start, end, INFINITY, *workspace.climbs, path)[1]].copy()

    on_route = best.vertices[np.linspace(0, len(best.vertices) - 1, _PROBES).astype(int)]
    beside_route = network.turns.head[members(network.turns.first_out, on_route)]
    probes = _ends_at(np.concatenate([departures["vertex"], seeds["vertex"], beside_route]))
    plateaus = np.empty(_MOST_PLATEAUS, PLATEAU)
    limits = int(min(MOST_STRETCH * best.cost, INFINITY - 1)), int(LEAST_PLATEAU * best.distance)
    costs = ExactCosts(tree, shortcuts, workspace.potentials)
    roads = network.turns, conditions.costs.arc_cost, network.vertices.length
    plateaus = plateaus[: find_plateaus(*roads, costs, seeds, arrivals, probes, *limits, workspace.path, plateaus)]

    chosen = [_Candidate(network, best)]
    # A penalty that every route pays would inflate the cost, so the stretch is checked without it too.
    measure = "duration" if conditions.metric == "time" else "distance"
    best_first = np.argsort(plateaus["cost"] / best.cost - plateaus["length"] / best.distance)
    for via, cost, _ in plateaus[best_first].tolist():
        there, onward = search(seeds, _ends_at([via])), search(_ends_at([via]), arrivals)
        vertices = np.concatenate([there[:1], there, onward[1:]])
        first, stop, *measures = complete_path(*graph, departures, seeds, arrivals, vertices, len(vertices) - 1)
        path = Path(vertices[first:stop], cost, *measures)
        if getattr(path, measure) <= MOST_STRETCH * getattr(best, measure):
            candidate = _Candidate(network, path)
            if candidate.revisits <= chosen[0].revisits and all(map(candidate.differs_from, chosen)):
                chosen.append(candidate)
        if len(chosen) > count:
            break
    return sorted((candidate.path for candidate in chosen[1:]), key=lambda path: path.cost)


def _ends_at(vertices: Array | list[int]) -> Array:
    ends = np.zeros(len(vertices), END)
    ends["vertex"] = vertices
    return ends


class _Candidate:
    def __init__(self, network: Network, path: Path) -> None:
        darts, lengths = network.vertices.dart[path.vertices], network.vertices.length[path.vertices]
        lengths[0] -= path.skipped_distance
        lengths[-1] -= lengths.sum() - path.distance
        self.path = path
        self.edge_length = dict(zip((darts // 2).tolist(), lengths.tolist(), strict=True))
        self.revisits = len(darts) - 1 - len(set(network.edges.dart_junction[darts[1:]].tolist()))

    def differs_from(self, other: "_Candidate") -> bool:
        ours, theirs = self.edge_length, other.edge_length
        shared = sum(min(ours[edge], theirs[edge]) for edge in ours.keys() & theirs.keys())
        return bool(shared <= MOST_SHARING * min(self.path.distance, other.path.distance))
