"""Choosing a search for a query, and running it between two sets of ends."""

from roadstar.arrays import Array
from roadstar.conditions import Conditions
from roadstar.errors import InvalidRequestError, SearchLimitError
from roadstar.hierarchy.query import search_hierarchy
from roadstar.queries.models import RouteQuery
from roadstar.results import Search
from roadstar.routes.paths import Path, complete_path, direct_path
from roadstar.search.best_first import OUT_OF_WORK, Arcs, Order, best_first
from roadstar.search.bidirectional import bidirectional
from roadstar.search.heuristics import KINDS
from roadstar.snapping.ends import set_out
from roadstar.workspace import Workspace

_PATIENCE = 30_000


def _names_astar(query: RouteQuery) -> bool:
    return query.heuristic != "auto" or "weight" in query.model_fields_set


def _choose_search(query: RouteQuery, conditions: Conditions) -> Search:
    algorithm, heuristic = query.algorithm, query.heuristic
    if algorithm == "auto":
        algorithm = "astar" if conditions.closure or _names_astar(query) else "ch"
    if algorithm == "ch":
        return Search(algorithm, None, 0, 1.0)
    if heuristic == "auto":
        heuristic = "zero" if algorithm == "dijkstra" else "hierarchy"
    if heuristic == "landmarks" and not conditions.profile.facts.landmarks:
        raise InvalidRequestError("heuristic: this graph was built with no landmarks")
    return Search(algorithm, heuristic, 0, None if algorithm == "greedy" else float(query.weight))


class PathFinder:
    """Runs all searches of one query, within one work limit. It counts them in `search.settled`."""

    def __init__(self, conditions: Conditions, workspace: Workspace, query: RouteQuery, work_limit: int) -> None:
        self.conditions, self.workspace, self.search = conditions, workspace, _choose_search(query, conditions)
        self.trace: list[Array] | None = [] if query.trace else None
        self._work_limit = work_limit
        self._may_turn_two_sided = (
            conditions.closure is not None and query.algorithm == "auto" and not _names_astar(query)
        )

    def between(self, departures: Array, arrivals: Array) -> Path | None:
        network, costs, workspace = self.conditions.profile.network, self.conditions.costs, self.workspace
        graph = network.turns, network.vertices, costs
        seed_count, bound, departure, arrival = set_out(
            *graph, workspace.closed_arcs, departures, arrivals, workspace.seeds
        )
        seeds = workspace.seeds[:seed_count]
        cost, length = self._run(seeds, arrivals, bound) if bound else (0, 0)
        if length:
            first, stop, *measures = complete_path(*graph, departures, seeds, arrivals, workspace.path, length)
            return Path(workspace.path[first:stop].copy(), cost, *measures)
        return direct_path(departures, departure, arrivals[arrival]) if departure >= 0 else None

    def _run(self, seeds: Array, goals: Array, bound: int) -> tuple[int, int]:
        search = self.search
        remaining = self._work_limit - search.settled
        cost, length = self._run_for(
            min(remaining, _PATIENCE) if self._may_turn_two_sided else remaining, seeds, goals, bound
        )
        if length == OUT_OF_WORK and search.settled < self._work_limit and self._may_turn_two_sided:
            # A* would search the whole map for a goal that is cut off. From the goal's side that shows at once.
            search.algorithm, self._may_turn_two_sided = "bidirectional", False
            return self._run(seeds, goals, bound)
        if length == OUT_OF_WORK or search.settled > self._work_limit:
            raise SearchLimitError(
                f"The search gave up at its limit of {self._work_limit:,} vertices. "
                "Leave `algorithm` and `heuristic` on auto, avoid less, or ask for a shorter trip."
            )
        return cost, length

    def _run_for(self, work: int, seeds: Array, goals: Array, bound: int) -> tuple[int, int]:
        heuristics, workspace, search = self.conditions.heuristics, self.workspace, self.search
        path = workspace.searched_path
        if search.heuristic is None:
            cost, length, count = search_hierarchy(
                heuristics.tree, heuristics.shortcuts, seeds, goals, bound, *workspace.climbs, path
            )
            if self.trace is not None:
                self.trace += [heuristics.tree.vertex[climb.ranks[climb.first[0] :]] for climb in workspace.climbs]
        else:
            arcs = Arcs(self.conditions.profile.network.turns, self.conditions.costs.arc_cost, workspace.closed_arcs)
            kind, settled = KINDS[search.heuristic], workspace.settled[:work]
            if search.algorithm == "bidirectional":
                scratch = workspace.frontiers, workspace.potentials
                cost, length, count = bidirectional(
                    arcs, heuristics, kind, seeds, goals, bound, *scratch, settled, path
                )
            else:
                order = Order(kind, 0.0, 1.0) if search.bound is None else Order(kind, 1.0, search.bound)
                alone = workspace.frontiers[0], workspace.potentials[0]
                cost, length, count = best_first(arcs, heuristics, order, seeds, goals, bound, *alone, settled, path)
            if self.trace is not None:
                self.trace.append(settled[:count].copy())
        search.settled += count
        return cost, length
