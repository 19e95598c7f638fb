"""The great circle and the landmarks of one metric, in one period and under one state of traffic.

Few requests name either, so what they need is worked out by the first that does.
"""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from roadstar.core.arrays import frozen
from roadstar.core.errors import SearchLimitError
from roadstar.graph.metric import Metric, MetricName
from roadstar.graph.network import Network
from roadstar.graph.roads import Points
from roadstar.graph.vehicles import least_metric
from roadstar.search.great_circle import GreatCircle, least_cost_per_metre, vertex_positions
from roadstar.search.landmarks import Landmarks, repaired
from roadstar.storage.graph import ProfileGraph

Value = TypeVar("Value")

NO_GREAT_CIRCLE = frozen(GreatCircle(np.empty((0, 3)), 0.0))
NO_LANDMARKS = frozen(Landmarks(np.empty((0, 0), np.uint16), 0.0))
_SHARE_MARGIN = 1 - 1e-9  # So that rounding cannot lift a scaled bound above a cost.


class Deferred(Generic[Value]):
    def __init__(self, make: Callable[[], Value], *, is_quick: bool = False) -> None:
        self._make = make
        self._is_quick = is_quick
        self._value: Value | None = None
        self._lock = threading.Lock()

    def get(self, *, may_wait: bool = True) -> Value:
        if self._value is not None:
            return self._value
        if not (may_wait or self._is_quick):
            raise SearchLimitError("This request needs a heuristic that has yet to be prepared.")
        with self._lock:
            value = self._value = self._value or self._make()
        return value


class Bounds:
    def __init__(self, great_circle: Deferred[GreatCircle], landmarks: Deferred[Landmarks]) -> None:
        self.great_circle = great_circle
        self.landmarks = landmarks

    @classmethod
    def as_built(cls, points: Points, profile: ProfileGraph, metric: MetricName) -> "Bounds":
        scales = profile.metadata.heuristic_scales[metric]
        return cls(
            Deferred(lambda: GreatCircle(vertex_positions(points, profile.network), scales.cost_per_metre)),
            Deferred(lambda: Landmarks(profile.metrics[metric].landmarks, float(scales.landmark_unit)), is_quick=True),
        )

    def under(self, built: Network, points: Points, least: Callable[[], Metric], name: MetricName) -> "Bounds":
        """For costs that may be lower than those of the network as built. `least` gives their `least_metric`."""
        return Bounds(
            Deferred(lambda: _great_circle_under(self.great_circle.get(), least(), points, built)),
            Deferred(lambda: _landmarks_under(self.landmarks.get(), least(), name, built)),
        )


def _great_circle_under(built: GreatCircle, metric: Metric, points: Points, network: Network) -> GreatCircle:
    cost_per_metre = least_cost_per_metre(points, network.edges, network.vertices.dart, metric.vertex_cost)
    return built._replace(cost_per_metre=cost_per_metre)


def _landmarks_under(built: Landmarks, metric: Metric, name: MetricName, network: Network) -> Landmarks:
    built_cost = least_metric(network, name, network.vertices.duration).arc_cost
    cheaper = np.flatnonzero(metric.arc_cost < built_cost)
    if not len(cheaper):
        return built
    if landmarks := repaired(built, network.turns, metric.arc_cost, cheaper):
        return landmarks
    shares = metric.arc_cost[cheaper] / built_cost[cheaper]
    return built._replace(unit=built.unit * float(shares.min()) * _SHARE_MARGIN)
