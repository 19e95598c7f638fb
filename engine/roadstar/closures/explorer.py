"""Questions about what is connected to what, under a request's closures."""

from collections.abc import Iterator

import numpy as np

from roadstar.cch.hub_labels import PointEnds
from roadstar.core.arrays import Array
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
        self._work_limit = context.budget.settled
        self._territory = Territory(
            graph=graph.weighted,
            roads=context.open_roads(),
            through_cost=graph.through_cost,
            closed_arcs=workspace.closed_arcs,
            frontier=workspace.forward.frontier,
            settled=workspace.settled[: self._work_limit],
            edge_marks=workspace.edge_marks,
        )

    def open_lengths(self, points: PointEnds, max_length: int) -> Array:
        lengths = np.empty(len(points.first_end) - 1, np.int64)
        open_lengths(self._territory, points, max_length, lengths)
        return lengths

    def explore(self, ends: Array, exploration: Exploration) -> Explored:
        explored = explore(self._territory, exploration, ends)
        if not (explored.is_exhausted or explored.goal != NO_VERTEX or explored.length >= exploration.max_length):
            raise SearchLimitError(
                f"Finding what the closures cut off takes more work than the limit of {self._work_limit:,} vertices."
            )
        return explored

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
