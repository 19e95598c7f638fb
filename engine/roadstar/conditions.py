"""The costs under which one request is answered."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from roadstar.graph.graph import Graph, ProfileGraph
from roadstar.graph.metric import Closure, Metric, MetricName
from roadstar.graph.roads import Roads
from roadstar.search.heuristics import GreatCircle, Heuristics, Landmarks
from roadstar.tables.extents import Extents
from roadstar.tables.labels import Hierarchy


@dataclass(frozen=True, eq=False)
class Conditions:
    """Immutable, so a request keeps what it began with. `heuristics.shortcuts` are customised for `costs`."""

    roads: Roads
    profile: ProfileGraph
    left_hand_traffic: bool
    metric: MetricName
    costs: Metric
    heuristics: Heuristics
    closure: Closure | None = None  # Closed on top of `costs`. The shortcuts are then only a lower bound.

    @cached_property
    def hierarchy(self) -> Hierarchy:
        """With memory for the extents of the shortcuts, which all requests under these conditions share."""
        network, shortcuts = self.profile.network, self.heuristics.shortcuts
        known = np.zeros(len(shortcuts.link), np.int64)
        extents = Extents(known, network.turns, self.costs.vertex_duration, network.vertices.length)
        return Hierarchy(self.heuristics.tree, shortcuts, extents)


def as_built(graph: Graph, profile: ProfileGraph, metric: MetricName) -> Conditions:
    network, indexes, bounds = profile.network, profile.metrics[metric], profile.facts.bounds[metric]
    places = network.vertices.dart, network.edges.dart_point, graph.roads.points.location
    great_circle = GreatCircle(bounds.cost_per_metre, *places)
    landmarks = Landmarks(indexes.landmarks, float(bounds.landmark_unit))
    heuristics = Heuristics(great_circle, landmarks, profile.topology.tree, indexes.shortcuts)
    return Conditions(graph.roads, profile, graph.manifest.driving_side == "left", metric, indexes.costs, heuristics)
