"""Trips that suit the graph at hand, for documentation, first impressions and warming."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from roadstar.arrays import Array
from roadstar.engine import Engine
from roadstar.errors import RoadstarError
from roadstar.queries.models import RouteQuery
from roadstar.queries.parsing import parse
from roadstar.units import DEGREE

_SAMPLES = 64


def example_trip(engine: Engine) -> list[list[float]]:
    """Two well-connected points some way apart."""
    edges = engine.profile(None).network.edges
    sample = np.linspace(0, len(edges.way) - 1, _SAMPLES).astype(int)
    sample = sample[edges.isolation[sample] == edges.isolation[sample].min()]
    components, counts = np.unique(edges.component[sample], return_counts=True)
    sample = sample[edges.component[sample] == components[counts.argmax()]]
    for first, second in zip(np.roll(sample, -len(sample) // 8), np.roll(sample, -len(sample) * 5 // 8), strict=True):
        points = _starts(engine, np.array([2 * first, 2 * second + 1]))
        with suppress(RoadstarError):
            route = engine.route(parse(RouteQuery, {"points": points}))
            if route.distance_m and route.cost < 2 * route.duration_s:  # Not into a private road.
                break
    return points


def short_trips(engine: Engine) -> Iterator[list[list[float]]]:
    """Trips of two edges and one turn. Those on well-connected roads, between two junctions, come first."""
    edges, vertices, turns, *_ = engine.profile(None).network
    entries = np.linspace(0, len(turns.head), min(_SAMPLES, len(turns.head)), endpoint=False).astype(int)
    before, after = vertices.dart[turns.in_tail[entries]], vertices.dart[turns.head[turns.in_arc[entries]]]
    ends = np.column_stack([before, after ^ 1])
    is_odd = edges.isolation[ends // 2].any(axis=1) | (edges.dart_junction[before] == edges.dart_junction[after ^ 1])
    return (_starts(engine, darts) for darts in ends[np.argsort(is_odd, kind="stable")])


def _starts(engine: Engine, darts: Array) -> list[list[float]]:
    location = engine.graph.roads.points.location[engine.profile(None).network.edges.dart_point[darts]]
    points: list[list[float]] = np.round(location / DEGREE, 6).tolist()
    return points
