"""Questions about what is connected to what, under a request's closures."""

from collections.abc import Iterator

import numpy as np

from roadstar.cch.hub_labels import PointEnds
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import SearchLimitError
from roadstar.graph.network import NO_VERTEX
from roadstar.query.causes import Cause, Causes
from roadstar.query.context import Context
from roadstar.search.exploration import (
    CLOSED_BEFORE_ARRIVAL,
    NO_CLOSURE,
    Exploration,
    Explored,
    Territory,
    explore,
    open_lengths,
)


class Explorer:
    """`settled` and `closures_to` speak of its latest exploration."""

    def __init__(self, context: Context) -> None:
        self.causes = Causes(context)
        graph, workspace = context.graph, context.workspace
        self._work, self._work_limit = 0, context.budget.settled
        self._territory = Territory(
            graph=graph.weighted,
            roads=context.open_roads(),
            through_cost=graph.through_cost,
            closed_arcs=workspace.closed_arcs,
            frontier=workspace.forward.frontier,
            settled=workspace.settled,
            edge_marks=workspace.edge_marks,
        )

    def open_lengths(self, points: PointEnds, max_length: int) -> Array:
        lengths = np.empty(len(points.first_end) - 1, np.int64)
        open_lengths(self._territory, points, max_length, lengths)
        return lengths

    def explore(self, ends: Array, exploration: Exploration) -> Explored:
        max_settled = min(exploration.max_settled, self._work_limit - self._work + 1)
        explored = explore(self._territory, exploration._replace(max_settled=max_settled), ends)
        self.count_work(explored.settled)
        return explored

    def count_work(self, work: int) -> None:
        """All that one explorer does shares a limit."""
        checkpoint()
        self._work += work
        if self._work > self._work_limit:
            raise SearchLimitError(
                f"Moving the points that closures cut off takes more work than the limit of {self._work_limit:,} "
                "vertices allows. Give fewer such points, or a smaller radius."
            )

    def settled(self, explored: Explored) -> Array:
        return self._territory.settled[: explored.settled]

    def closures_to(self, vertex: int) -> Iterator[Cause]:
        """Those that the path to a settled vertex passes, from there back to the ends."""
        labels = self._territory.frontier.labels
        while vertex != NO_VERTEX:
            _, closure, parent, _ = labels.item(vertex)
            if closure == CLOSED_BEFORE_ARRIVAL:
                yield from self.causes.on_vertex(vertex)
            elif closure != NO_CLOSURE:
                yield from self.causes.on_arc(closure)
            vertex = parent
