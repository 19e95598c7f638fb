"""Finding trips that have a route, on any graph."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import Array
from roadstar.core.errors import RoadstarError
from roadstar.core.units import DEGREE
from roadstar.engine import Engine

_SAMPLES = 64
_TRACE_POINTS = 12
_MAX_COST_PER_SECOND = 2  # A dearer route has paid a penalty, as for a private road.


def example_trip(engine: Engine) -> list[list[float]]:
    """Two well-connected points some way apart."""
    edges = engine.profile(None).network.edges
    sample = np.linspace(0, len(edges.way) - 1, _SAMPLES).astype(int)
    sample = sample[edges.isolation[sample] == edges.isolation[sample].min()]
    components, counts = np.unique(edges.component[sample], return_counts=True)
    sample = sample[edges.component[sample] == components[counts.argmax()]]

    # Edges follow a space-filling curve, so those half the list apart are far apart on the map.
    starts = np.roll(sample, -len(sample) // 8)
    ends = np.roll(sample, -len(sample) * 5 // 8)
    for start, end in zip(starts, ends, strict=True):
        points = _starts(engine, np.array([2 * start, 2 * end + 1]))
        with suppress(RoadstarError):
            route = engine.route(parse(RouteQuery, {"points": points}))
            if route.distance_m and route.cost < _MAX_COST_PER_SECOND * route.duration_s:
                break
    return points


def example_trace(engine: Engine, trip: list[list[float]]) -> list[list[float]]:
    """A few points along a trip's route, or else its two ends."""
    with suppress(RoadstarError):
        line = engine.route(parse(RouteQuery, {"points": trip})).coordinates
        assert line is not None
        trip = line[np.linspace(0, len(line) - 1, min(len(line), _TRACE_POINTS)).astype(int)].round(6).tolist()
    return trip


def short_trips(engine: Engine) -> Iterator[list[list[float]]]:
    """Trips of two edges and one turn. Those on well-connected roads, between two junctions, come first."""
    network = engine.profile(None).network
    edges, turns = network.edges, network.turns
    entries = np.linspace(0, len(turns.head), min(_SAMPLES, len(turns.head)), endpoint=False).astype(int)
    before = network.vertices.dart[turns.in_tail[entries]]
    after = network.vertices.dart[turns.head[turns.in_arc[entries]]]
    ends = np.column_stack([before, after ^ 1])
    is_isolated = edges.isolation[ends // 2].any(axis=1)
    is_round_trip = edges.dart_junction[before] == edges.dart_junction[after ^ 1]
    return (_starts(engine, darts) for darts in ends[np.argsort(is_isolated | is_round_trip, kind="stable")])


def _starts(engine: Engine, darts: Array) -> list[list[float]]:
    location = engine.graph.roads.points.location[engine.profile(None).network.edges.dart_point[darts]]
    points: list[list[float]] = np.round(location / DEGREE, 6).tolist()
    return points
