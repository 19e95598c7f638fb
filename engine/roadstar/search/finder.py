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

_PATIENCE = 30_000  # vertices that A* may settle round a closure, before it tries from both ends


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
        is_free_to_choose = query.algorithm == "auto" and not _names_astar(query)
        self._may_turn_two_sided = is_free_to_choose and conditions.closure is not None

    def between(self, departures: Array, arrivals: Array) -> Path | None:
        network, workspace, seeds = self.conditions.profile.network, self.workspace, self.workspace.seeds
        graph = network.turns, network.vertices, self.conditions.costs
        seed_count, bound, departure, arrival = set_out(*graph, workspace.closed_arcs, departures, arrivals, seeds)
        seeds = seeds[:seed_count]
        cost, length = self._run(seeds, arrivals, bound) if bound else (0, 0)
        if length:
            first, stop, *measures = complete_path(*graph, departures, seeds, arrivals, workspace.path, length)
            return Path(workspace.path[first:stop].copy(), cost, *measures)
        return direct_path(departures, departure, arrivals[arrival]) if departure >= 0 else None

    def _run(self, seeds: Array, goals: Array, bound: int) -> tuple[int, int]:
        search = self.search
        if search.heuristic is None:
            cost, length, count = self._climb(seeds, goals, bound)
        else:
            cost, length, count = self._explore(KINDS[search.heuristic], seeds, goals, bound)
        search.settled += count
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

    def _climb(self, seeds: Array, goals: Array, bound: int) -> tuple[int, int, int]:
        (_, _, tree, shortcuts), climbs = self.conditions.heuristics, self.workspace.climbs
        found = search_hierarchy(tree, shortcuts, seeds, goals, bound, *climbs, self.workspace.searched_path)
        if self.trace is not None:
            self.trace += [tree.vertex[climb.ranks[climb.first[0] :]] for climb in climbs]
        return found

    def _explore(self, kind: int, seeds: Array, goals: Array, bound: int) -> tuple[int, int, int]:
        conditions, workspace, search = self.conditions, self.workspace, self.search
        work = self._work_limit - search.settled
        settled = workspace.settled[: min(work, _PATIENCE) if self._may_turn_two_sided else work]
        arcs = Arcs(conditions.profile.network.turns, conditions.costs.arc_cost, workspace.closed_arcs)
        if search.algorithm == "bidirectional":
            both = workspace.frontiers, workspace.potentials, settled, workspace.searched_path
            found = bidirectional(arcs, conditions.heuristics, kind, seeds, goals, bound, *both)
        else:
            order = Order(kind, 0.0, 1.0) if search.bound is None else Order(kind, 1.0, search.bound)
            alone = workspace.frontiers[0], workspace.potentials[0], settled, workspace.searched_path
            found = best_first(arcs, conditions.heuristics, order, seeds, goals, bound, *alone)
        if self.trace is not None:
            self.trace.append(settled[: found[2]].copy())
        return found
