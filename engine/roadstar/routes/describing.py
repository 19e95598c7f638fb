"""Adding to legs the steps, details and annotations that a query asks for."""

from collections.abc import Iterable

from roadstar.api.queries import PathQuery
from roadstar.api.results import Annotations, Leg
from roadstar.core.cancellation import checkpoint
from roadstar.guidance.details import annotations, stretches
from roadstar.guidance.steps import steps_along, summary, turn_round
from roadstar.query.graph import QueryGraph
from roadstar.routes.drawing import DrawnPath


def describe_legs(graph: QueryGraph, query: PathQuery, legs: list[Leg], paths: Iterable[list[DrawnPath]]) -> None:
    """A leg is one path, unless it is a matching's and turns round in mid-street."""
    first_index = 0  # of the path, in the route's whole line
    for leg, drawn in zip(legs, paths, strict=True):
        for path, shape, _, timed in drawn:
            assert shape is not None
            checkpoint()
            if query.steps:
                steps = steps_along(graph, path, shape, query)
                leg.steps = turn_round(leg.steps, steps) if leg.steps else steps
            if query.details:
                leg.details = leg.details or []
                leg.details += stretches(graph, path, shape, first_index, timed)
            if query.annotations:
                leg.annotations = _continued(leg.annotations, annotations(graph, path, shape, timed))
            first_index += len(shape) - 1
        if leg.steps:
            leg.summary = summary(leg.steps)


def _continued(earlier: Annotations | None, later: Annotations) -> Annotations:
    """The node beyond a U-turn ends the one list, and starts the other."""
    if earlier is None:
        return later
    earlier.node_ids += later.node_ids[1:]
    earlier.durations_s += later.durations_s
    earlier.distances_m += later.distances_m
    earlier.turn_durations_s += later.turn_durations_s
    return earlier
