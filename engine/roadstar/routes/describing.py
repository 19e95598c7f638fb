"""Adding to legs the steps, details and annotations that a query asks for."""

from collections.abc import Iterable

from roadstar.api.queries import PathQuery
from roadstar.api.results import Annotations, Leg
from roadstar.core.cancellation import checkpoint
from roadstar.guidance.details import annotations, speed_annotations, stretches
from roadstar.guidance.directions import Directions
from roadstar.query.graph import QueryGraph
from roadstar.routes.drawing import DrawnPath


def describe_legs(graph: QueryGraph, query: PathQuery, legs: list[Leg], paths: Iterable[list[DrawnPath]]) -> None:
    """A leg is one path, unless it is a matching's and turns round in mid-street."""
    directions = Directions(graph, query, len(legs)) if query.steps else None
    first_index = 0  # of the path, in the route's whole line
    for number, (leg, drawn) in enumerate(zip(legs, paths, strict=True)):
        for path, shape, _, timed in drawn:
            assert shape is not None
            checkpoint()
            if directions:
                directions.add_path(path.vertices, shape)
            if query.details:
                leg.details = leg.details or []
                leg.details += stretches(graph, path, shape, first_index, timed)
            if query.annotations:
                annotate = speed_annotations if query.speed_annotations else annotations
                leg.annotations = _continued(leg.annotations, annotate(graph, path, shape, timed))
            first_index += len(shape) - 1
        if directions:
            legs[number] = directions.finished(leg)


def _continued(earlier: Annotations | None, later: Annotations) -> Annotations:
    """The node beyond a U-turn ends the one list, and starts the other."""
    if earlier is None:
        return later
    earlier.node_ids += later.node_ids[1:]
    earlier.durations_s += later.durations_s
    earlier.distances_m += later.distances_m
    earlier.turn_durations_s += later.turn_durations_s
    if earlier.speed_limits_kmh and earlier.congestion:
        earlier.speed_limits_kmh += later.speed_limits_kmh or []
        earlier.congestion += later.congestion or []
    return earlier
