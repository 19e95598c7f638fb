"""Choosing a search for a query, and running it between two sets of ends."""

from roadstar.api.queries import RouteQuery
from roadstar.api.results import Search
from roadstar.cch.query import search_hierarchy
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, SearchLimitError
from roadstar.graph.ends import NO_END, SearchEnds, initialise_search
from roadstar.graph.paths import OUT_OF_WORK, Path, SearchResult, complete_path, direct_path
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.search.best_first import GREEDY, Priority, best_first
from roadstar.search.bidirectional import bidirectional
from roadstar.search.heuristics import HEURISTIC_KINDS, Heuristic
from roadstar.search.inputs import SearchGraph, SearchScratch

_MAX_ONE_SIDED = 30_000  # vertices that A* may settle round an overlay, before it tries from both ends


class PathFinder:
    """Runs all searches of one query, within one work limit. It counts them in `search.settled`."""

    def __init__(self, context: Context, query: RouteQuery) -> None:
        self._graph, self._workspace, self._work_limit = context
        self.search = _choose_search(query, context.graph)
        self.trace: list[Array] | None = [] if query.trace else None
        self._may_turn_two_sided = (
            context.graph.overlay is not None and query.algorithm == "auto" and not query.implies_astar
        )

    def between(self, departures: Array, arrivals: Array) -> Path | None:
        graph, workspace = self._graph.weighted, self._workspace
        start = initialise_search(graph, workspace.closed_arcs, departures, arrivals, workspace.seeds)
        if start.direct_cost > 0:  # Otherwise nothing can be cheaper.
            ends = SearchEnds(workspace.seeds[: start.seed_count], arrivals, start.direct_cost)
            result = self._run(ends)
            if result.path_length:
                return complete_path(graph, departures, ends, workspace.path[: 1 + result.path_length], result.cost)
        if start.direct_departure == NO_END:
            return None
        return direct_path(departures, start.direct_departure, arrivals[start.direct_arrival])

    def _run(self, ends: SearchEnds) -> SearchResult:
        search = self.search
        if search.heuristic is None:
            result = self._search_hierarchy(ends)
        else:
            result = self._search_best_first(HEURISTIC_KINDS[search.heuristic], ends)
        search.settled += result.settled

        gave_up = result.path_length == OUT_OF_WORK
        if gave_up and self._may_turn_two_sided and search.settled < self._work_limit:
            # A* would search the whole map for a goal that is cut off. From the goal's side that shows at once.
            search.algorithm = "bidirectional"
            self._may_turn_two_sided = False
            return self._run(ends)
        if gave_up or search.settled > self._work_limit:
            raise SearchLimitError(
                f"The search gave up at its limit of {self._work_limit:,} vertices. "
                "Leave `algorithm` and `heuristic` on auto, avoid less, or ask for a shorter trip."
            )
        return result

    def _search_hierarchy(self, ends: SearchEnds) -> SearchResult:
        hierarchy, scratch = self._graph.hierarchy, self._workspace.hierarchy_scratch
        result = search_hierarchy(hierarchy, ends, scratch)
        if self.trace is not None:
            for side in (scratch.forward, scratch.backward):
                self.trace.append(hierarchy.tree.vertex[side.ranks[side.first[0] :]])
        return result

    def _search_best_first(self, heuristic_kind: int, ends: SearchEnds) -> SearchResult:
        search, workspace = self.search, self._workspace
        work = self._work_limit - search.settled
        if self._may_turn_two_sided:
            work = min(work, _MAX_ONE_SIDED)

        graph = SearchGraph(self._graph.network.turns, self._graph.metric.arc_cost, workspace.closed_arcs)
        heuristic = Heuristic(heuristic_kind, self._graph.lower_bounds)
        scratch = SearchScratch(
            workspace.forward, workspace.backward, workspace.settled[:work], workspace.searched_path
        )
        if search.algorithm == "bidirectional":
            result = bidirectional(graph, heuristic, ends, scratch)
        else:
            priority = GREEDY if search.bound is None else Priority(g_weight=1.0, h_weight=search.bound)
            result = best_first(graph, heuristic, priority, ends, scratch)
        if self.trace is not None:
            self.trace.append(scratch.settled[: result.settled].copy())
        return result


def _choose_search(query: RouteQuery, graph: QueryGraph) -> Search:
    algorithm = query.algorithm
    if algorithm == "auto":
        algorithm = "astar" if graph.overlay or query.implies_astar else "ch"
    if algorithm == "ch":
        return Search(algorithm, heuristic=None, settled=0, bound=1.0)

    heuristic = query.heuristic
    if heuristic == "auto":
        heuristic = "zero" if algorithm == "dijkstra" else "hierarchy"
    if heuristic == "landmarks" and not graph.profile.metadata.landmarks:
        raise InvalidRequestError("heuristic: this graph was built with no landmarks")
    return Search(algorithm, heuristic, settled=0, bound=None if algorithm == "greedy" else float(query.weight))
