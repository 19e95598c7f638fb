"""Choosing a search for a query, and running it between two sets of ends."""

from typing import Self

from roadstar.api.queries import RouteQuery
from roadstar.api.results import Search
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, SearchLimitError
from roadstar.graph.ends import PathProblem
from roadstar.graph.paths import FoundPath, Path
from roadstar.query.allowance import AllowanceSpentError
from roadstar.query.context import Context
from roadstar.query.path_kernels import path_by_best_first, path_by_bidirectional, path_by_hierarchy
from roadstar.search.best_first import GREEDY, Priority
from roadstar.search.heuristics import HEURISTIC_KINDS
from roadstar.search.inputs import SearchGraph, SearchScratch
from roadstar.timing.durations import FORWARDS

_MAX_ONE_SIDED = 30_000  # vertices that A* may settle round an overlay, before it tries from both ends
_WORK_PER_SEARCH = 200  # Starting one takes about as long as settling so many vertices.


class PathFinder:
    """Runs all searches of one query, within one work limit. It counts them in `search.settled`."""

    direction = FORWARDS  # in which a route's legs are to be found

    def __init__(self, context: Context, query: RouteQuery) -> None:
        self._context = context
        self.search = _choose_search(query, context)
        self.trace: list[Array] | None = [] if query.trace else None
        is_free = query.algorithm == "auto" and not query.implies_astar
        self._may_turn_two_sided = is_free and self.search.algorithm == "astar"

    def between(self, departures: Array, arrivals: Array) -> Path | None:
        search, work_limit = self.search, self._context.budget.settled
        problem = self._context.path_problem(departures, arrivals)
        if self._may_turn_two_sided and self._is_dear(arrivals):
            self._turn_two_sided()  # A* would try every way round a zone that it has to enter.
        if search.heuristic is None:
            found = self._search_hierarchy(problem)
        else:
            found = self._search_best_first(problem, HEURISTIC_KINDS[search.heuristic])
        self._count(found.settled)

        if found.is_out_of_work and self._may_turn_two_sided and search.settled < work_limit:
            # A* would search the whole map for a goal that is cut off. From the goal's side that shows at once.
            self._turn_two_sided()
            return self.between(departures, arrivals)
        if found.is_out_of_work or search.settled > work_limit:
            raise self._gave_up()
        return found.taken_from(problem.path) if found.stop else None

    def onward(self, starts: Array, finishes: Array, head_starts: list[int]) -> Path | None:
        """In its own direction. At each start some time has passed, which matters only by the clock."""
        return self.between(starts, finishes)

    def under_way(self) -> Self:
        """One for a departure from a road that has already been entered, which matters only by the clock."""
        return self

    def _is_dear(self, ends: Array) -> bool:
        """Whether one lies on a road that the overlay makes dearer."""
        graph = self._context.graph
        if not (graph.factors and graph.overlay and graph.overlay.dearer):
            return False
        darts = graph.network.vertices.dart[ends["vertex"]]
        return bool((graph.factors.dear.sections["dart"] == darts[:, None]).any())

    def _turn_two_sided(self) -> None:
        self.search.algorithm = "bidirectional"
        self._may_turn_two_sided = False

    @property
    def _priority(self) -> Priority:
        return GREEDY if self.search.bound is None else Priority(1.0, self.search.bound)

    @property
    def _work_left(self) -> int:
        work, allowance = self._context.budget.settled - self.search.settled, self._context.graph.allowance
        return max(0, min(work, allowance.settled)) if allowance else work

    def _count(self, settled: int) -> None:
        self.search.settled += settled
        if allowance := self._context.graph.allowance:
            allowance.settled -= settled + _WORK_PER_SEARCH

    def _gave_up(self) -> SearchLimitError | AllowanceSpentError:
        if (allowance := self._context.graph.allowance) and self._context.budget.may_customise:
            allowance.settled = 0
            return AllowanceSpentError()
        return SearchLimitError(
            f"The search gave up at its limit of {self._context.budget.settled:,} vertices. "
            "Leave `algorithm` and `heuristic` on auto, avoid less, or ask for a shorter trip."
        )

    def _search_hierarchy(self, problem: PathProblem) -> FoundPath:
        hierarchy, scratch = self._context.graph.hierarchy, self._context.workspace.hierarchy_scratch
        found = path_by_hierarchy(problem, hierarchy, scratch)
        if self.trace is not None and found.settled:
            for side in (scratch.forward, scratch.backward):
                self.trace.append(hierarchy.tree.vertex[side.ranks[side.first[0] :]])
        return found

    def _search_best_first(self, problem: PathProblem, heuristic_kind: int) -> FoundPath:
        search, workspace = self.search, self._context.workspace
        work = self._work_left
        if self._may_turn_two_sided:
            work = min(work, _MAX_ONE_SIDED)

        graph = SearchGraph(problem.graph.turns, self._context.graph.through_cost, workspace.closed_arcs)
        heuristic = self._context.graph.heuristic(heuristic_kind, may_wait=self._context.budget.may_customise)
        settled = workspace.settled[:work]
        scratch = SearchScratch(workspace.forward, workspace.backward, settled, workspace.searched_path)
        if search.algorithm == "bidirectional":
            found = path_by_bidirectional(problem, graph, heuristic, scratch)
        else:
            found = path_by_best_first(problem, graph, heuristic, self._priority, scratch)
        if self.trace is not None:
            self.trace.append(settled[: found.settled].copy())
        return found


def _choose_search(query: RouteQuery, context: Context) -> Search:
    algorithm, graph = query.algorithm, context.graph
    if algorithm == "auto":
        algorithm = "astar" if graph.overlay or context.timing or query.implies_astar else "ch"
    if algorithm == "ch":
        return Search(algorithm, heuristic=None, settled=0, bound=1.0)

    heuristic = query.heuristic
    if heuristic == "auto":
        heuristic = "zero" if algorithm == "dijkstra" else "hierarchy"
    if heuristic == "landmarks" and not graph.profile.metadata.landmarks:
        raise InvalidRequestError("heuristic: this graph was built with no landmarks")
    return Search(algorithm, heuristic, settled=0, bound=None if algorithm == "greedy" else float(query.weight))
