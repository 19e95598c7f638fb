"""Running the search by the clock between two sets of ends."""

from copy import copy
from typing import Self

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import Array
from roadstar.core.units import INFINITY
from roadstar.graph.factors import NO_FACTORS
from roadstar.graph.paths import OUT_OF_WORK, Path
from roadstar.query.context import Context
from roadstar.query.path_finder import PathFinder
from roadstar.query.timing import OutlastedError, Timing
from roadstar.search.best_first import Priority
from roadstar.search.heuristics import HEURISTIC_KINDS, ZERO
from roadstar.search.inputs import SearchScratch
from roadstar.timing.durations import FORWARDS
from roadstar.timing.passage import Traveller
from roadstar.timing.search import ANYWHERE, Horizon, TimedProblem, TimedScratch, path_by_the_clock

_EXACT = Priority(1.0, 1.0)


class TimedPathFinder(PathFinder):
    """A path's `departure` is the position of its start, which backwards is an arrival."""

    def __init__(self, context: Context, query: RouteQuery, timing: Timing) -> None:
        super().__init__(context, query)
        self.timing = timing
        self.direction = timing.when.direction
        self._traveller = timing.traveller

    def unhindered(self) -> Self:
        """One that finds every road and turn open, if it ever is."""
        return self._for(self._traveller._replace(heeds_barriers=False))

    def under_way(self) -> Self:
        return self._for(self._traveller._replace(is_under_way=True))

    def between(self, departures: Array, arrivals: Array) -> Path | None:
        starts, finishes = (departures, arrivals) if self.direction == FORWARDS else (arrivals, departures)
        return self.onward(starts, finishes, [0] * len(starts))

    def onward(self, starts: Array, finishes: Array, head_starts: list[int]) -> Path | None:
        departures, arrivals = (starts, finishes) if self.direction == FORWARDS else (finishes, starts)
        problem = self._problem(departures, arrivals, head_starts, ANYWHERE)
        return self._search(problem, HEURISTIC_KINDS[self.search.heuristic or "zero"], self._priority)

    def along(self, path: Path, departures: Array, arrivals: Array) -> Path | None:
        """One that was found by least costs, with its true ones. None if the clock bars it."""
        corridor, starts = self._context.workspace.corridor, departures if self.direction == FORWARDS else arrivals
        corridor[path.vertices] = True
        try:
            return self._search(self._problem(departures, arrivals, [0] * len(starts), corridor), ZERO, _EXACT)
        finally:
            corridor[path.vertices] = False

    def _for(self, traveller: Traveller) -> Self:
        finder = copy(self)
        finder._traveller = traveller
        return finder

    def _problem(self, departures: Array, arrivals: Array, head_starts: list[int], corridor: Array) -> TimedProblem:
        paths, graph = self._context.path_problem(departures, arrivals), self._context.graph
        factors = graph.factors or NO_FACTORS
        return TimedProblem(
            paths, graph.through_cost, factors, *self.timing.when, np.array(head_starts, np.int64), corridor
        )

    def _search(self, problem: TimedProblem, heuristic_kind: int, priority: Priority) -> Path | None:
        context, timing, allowance = self._context, self.timing, self.timing.allowance
        if allowance and allowance.settled <= 0:
            raise OutlastedError
        workspace, budget = context.workspace, context.budget
        settled = workspace.settled[: self._work_left]
        search_scratch = SearchScratch(workspace.forward, workspace.backward, settled, workspace.searched_path)
        scratch = TimedScratch(search_scratch, workspace.elapsed, workspace.moves)
        heuristic = context.graph.heuristic(heuristic_kind, may_wait=budget.may_customise)
        horizon = Horizon(self._max_cost(problem, heuristic_kind), timing.calendar_span)
        result = path_by_the_clock(problem, self._traveller, heuristic, priority, horizon, scratch)

        if result.settled == OUT_OF_WORK:
            self._count(len(settled))
            if allowance and budget.may_customise:  # A closer heuristic may yet keep it within the limit.
                allowance.settled = 0
                raise OutlastedError
            raise self._gave_up()
        self._count(result.settled)
        if allowance:
            allowance.settled -= result.settled
        if result.is_past_horizon:
            raise OutlastedError
        if self.trace is not None:
            self.trace.append(settled[: result.settled].copy())
        if not result.found.stop:
            return None
        cost, elapsed = result.progress
        duration = elapsed - problem.head_starts.item(result.start)
        return result.found.taken_from(problem.paths.path)._replace(
            cost=cost, duration=duration, departure=result.start
        )

    def _max_cost(self, problem: TimedProblem, heuristic_kind: int) -> int:
        """No path that costs so little can leave the period."""
        if heuristic_kind == ZERO:
            return INFINITY
        time_left = self.timing.period_span - max(problem.head_starts.tolist(), default=0)
        return min(int(time_left * self.timing.least_preference), INFINITY)
