"""The *query graph*: a profile's network, with the costs under which one request is answered."""

from dataclasses import dataclass
from functools import cached_property

from roadstar.cch.measures import MeasuredHierarchy, with_measures
from roadstar.cch.structure import Hierarchy
from roadstar.graph.closures import Closure
from roadstar.graph.metric import Metric, MetricName, WeightedGraph
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.search.heuristics import GreatCircle, Landmarks, LowerBounds
from roadstar.spatial.snaps import SnapGraph
from roadstar.storage.graph import Graph, ProfileGraph


@dataclass(frozen=True, eq=False)
class QueryGraph:
    """Immutable, so a request keeps what it began with. Its properties are the bundles that kernels take."""

    roads: Roads
    profile: ProfileGraph
    left_hand_traffic: bool
    metric_name: MetricName
    metric: Metric
    hierarchy: Hierarchy  # customised for `metric`
    great_circle: GreatCircle
    landmarks: Landmarks
    overlay: Closure | None = None  # Closed on top of `metric`. The hierarchy is then only a lower bound.

    @cached_property
    def network(self) -> Network:
        return self.profile.network

    @cached_property
    def weighted(self) -> WeightedGraph:
        return WeightedGraph(self.network.turns, self.network.vertices, self.metric)

    @cached_property
    def lower_bounds(self) -> LowerBounds:
        return LowerBounds(self.great_circle, self.landmarks, self.hierarchy)

    @cached_property
    def snap_graph(self) -> SnapGraph:
        return SnapGraph(
            points=self.roads.points,
            way_name=self.roads.ways.name,
            rtree=self.profile.rtree,
            vertex_length=self.network.vertices.length,
            vertex_duration=self.metric.vertex_duration,
        )

    @cached_property
    def measured_hierarchy(self) -> MeasuredHierarchy:
        """All requests on this query graph share what is known of its shortcuts."""
        return with_measures(self.hierarchy, self.weighted)


def as_built(graph: Graph, profile: ProfileGraph, metric_name: MetricName) -> QueryGraph:
    network = profile.network
    indexes = profile.metrics[metric_name]
    scales = profile.metadata.heuristic_scales[metric_name]
    return QueryGraph(
        roads=graph.roads,
        profile=profile,
        left_hand_traffic=graph.manifest.driving_side == "left",
        metric_name=metric_name,
        metric=indexes.metric,
        hierarchy=Hierarchy(profile.topology.tree, indexes.shortcuts),
        great_circle=GreatCircle(
            scales.cost_per_metre, network.vertices.dart, network.edges.dart_point, graph.roads.points.location
        ),
        landmarks=Landmarks(indexes.landmarks, float(scales.landmark_unit)),
    )
