"""The *query graph*: a profile's network, with the costs under which one request is answered."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from roadstar.cch.measures import MeasuredHierarchy, with_measures
from roadstar.cch.structure import Hierarchy
from roadstar.core.arrays import Array, frozen
from roadstar.graph.closures import Closure, Overlay, combined, overlay_of
from roadstar.graph.factors import Factors
from roadstar.graph.heights import Relief
from roadstar.graph.metric import Metric, MetricName, WeightedGraph, with_durations
from roadstar.graph.network import Edges, Network
from roadstar.graph.roads import Points, Roads
from roadstar.graph.sections import NO_SECTIONS
from roadstar.graph.segment_times import EVEN_SPEEDS, SegmentTimes
from roadstar.graph.signs import Signs
from roadstar.graph.surcharges import Surcharges
from roadstar.graph.top_speed import ANY_PACE, Durations, slowed
from roadstar.graph.vehicles import least_metric
from roadstar.query.allowance import Allowance
from roadstar.query.bounds import NO_GREAT_CIRCLE, NO_LANDMARKS, Bounds
from roadstar.search.heuristics import GREAT_CIRCLE, LANDMARKS, Heuristic, LowerBounds
from roadstar.spatial.snaps import SnapGraph
from roadstar.storage.graph import Graph, ProfileGraph
from roadstar.traffic.metric import LiveCosts, Traffic

_REMEMBERED_TEXTS = 16_384


class LineGraph(NamedTuple):
    """All that it takes to draw a path, and to time each of its points."""

    points: Points
    dart_point: Array
    graph: WeightedGraph
    times: SegmentTimes


class RouteGraph(NamedTuple):
    """All that it takes to go from two points to the line of their route."""

    snapping: SnapGraph
    edges: Edges
    closed_sections: Array
    hierarchy: Hierarchy
    lines: LineGraph
    costs_time: bool


@dataclass(frozen=True, eq=False)
class QueryGraph:
    """Immutable, so a request keeps what it began with. Its properties are the bundles that kernels take."""

    roads: Roads
    signs: Signs
    read_text: Callable[[int], str]  # one of `roads.texts`
    profile: ProfileGraph
    left_hand_traffic: bool
    metric_name: MetricName
    metric: Metric
    through_cost: Array  # the metric's arc costs, but closed after a vertex that has a closed section
    hierarchy: Hierarchy  # customised for those
    bounds: Bounds
    relief: Relief | None
    traffic: LiveCosts | None = None
    segment_times: SegmentTimes = EVEN_SPEEDS
    surcharges: Surcharges | None = None
    factors: Factors | None = None
    top_pace: float = ANY_PACE  # Its durations and its costs already heed it.
    overlay: Overlay | None = None  # On top of all that. The hierarchy is then only a lower bound.
    closed_sections: Array = field(default_factory=lambda: NO_SECTIONS)  # the overlay's too
    allowance: Allowance | None = None  # for searches round an overlay that a metric could replace

    def heuristic(self, kind: int, *, may_wait: bool = True) -> Heuristic:
        great_circle = self.bounds.great_circle.get(may_wait=may_wait) if kind == GREAT_CIRCLE else NO_GREAT_CIRCLE
        landmarks = self.bounds.landmarks.get(may_wait=may_wait) if kind == LANDMARKS else NO_LANDMARKS
        return Heuristic(kind, LowerBounds(great_circle, landmarks, self.hierarchy))

    @cached_property
    def network(self) -> Network:
        return self.profile.network

    @cached_property
    def weighted(self) -> WeightedGraph:
        return WeightedGraph(self.network.turns, self.network.vertices, self.metric)

    @cached_property
    def snap_graph(self) -> SnapGraph:
        return SnapGraph(
            points=self.roads.points,
            way_name=self.roads.ways.name,
            rtree=self.profile.rtree,
            vertex_duration=self.metric.vertex_duration,
        )

    @cached_property
    def line_graph(self) -> LineGraph:
        return LineGraph(self.roads.points, self.network.edges.dart_point, self.weighted, self.segment_times)

    @cached_property
    def route_graph(self) -> RouteGraph:
        edges, costs_time = self.network.edges, self.metric_name == "time"
        return RouteGraph(self.snap_graph, edges, self.closed_sections, self.hierarchy, self.line_graph, costs_time)

    @cached_property
    def measured_hierarchy(self) -> MeasuredHierarchy:
        """All requests on this query graph share what is known of its shortcuts."""
        return with_measures(self.hierarchy, self.weighted)


def as_built(graph: Graph, profile: ProfileGraph, metric_name: MetricName) -> QueryGraph:
    indexes = profile.metrics[metric_name]
    return QueryGraph(
        roads=graph.roads,
        signs=graph.signs,
        read_text=lru_cache(_REMEMBERED_TEXTS)(graph.roads.texts.read),
        profile=profile,
        left_hand_traffic=graph.manifest.driving_side == "left",
        metric_name=metric_name,
        metric=indexes.metric,
        through_cost=indexes.metric.arc_cost,
        hierarchy=Hierarchy(profile.topology.tree, indexes.shortcuts),
        bounds=Bounds.as_built(graph.roads.points, profile, metric_name),
        relief=relief_of(graph, profile.network),
    )


def relief_of(graph: Graph, network: Network) -> Relief | None:
    if graph.elevation is None:
        return None
    return Relief(graph.elevation.height, graph.roads.points, network.edges.dart_point, network.vertices)


def with_overlay(graph: QueryGraph, closure: Closure) -> QueryGraph:
    if not closure.size:
        return graph
    closed_sections = combined(Closure(sections=graph.closed_sections), Closure(sections=closure.sections)).sections
    return replace(graph, overlay=overlay_of(graph.network, closure), closed_sections=closed_sections)


def with_live_durations(graph: QueryGraph, traffic: Traffic) -> QueryGraph:
    """Its costs stay as they are."""
    live = Durations(traffic.costs.metric.vertex_duration, traffic.costs.segment_times)
    whole, times = slowed(graph.network, live, graph.top_pace) if graph.top_pace else live
    return replace(graph, metric=graph.metric._replace(vertex_duration=whole), segment_times=times)


def at_top_speed(graph: QueryGraph, top_pace: float) -> QueryGraph:
    """Its through costs and its hierarchy are still the old ones."""
    usual = graph.metric.vertex_duration
    whole, times = slowed(graph.network, Durations(usual, graph.segment_times), top_pace)
    metric = graph.metric._replace(vertex_duration=whole)
    if graph.metric_name == "time":
        slower = np.flatnonzero(whole != usual)
        metric = frozen(with_durations(graph.network, graph.metric, slower, whole[slower]))
    return replace(graph, metric=metric, segment_times=times, top_pace=top_pace)


def under_traffic(built: QueryGraph, traffic: Traffic) -> QueryGraph:
    """The distance metric takes only its durations."""
    live = traffic.costs
    graph = replace(with_live_durations(built, traffic), traffic=live)
    if built.metric_name == "distance":
        return graph
    bounds = built.bounds
    if len(live.faster_vertices):  # Slower and closed roads leave every bound true.
        least = partial(least_metric, built.network, "time", live.metric.vertex_duration)
        bounds = bounds.under(built.network, built.roads.points, least, "time")
    return replace(
        graph,
        metric=live.metric,
        through_cost=live.through_cost,
        closed_sections=live.closed_sections,
        hierarchy=built.hierarchy._replace(shortcuts=traffic.shortcuts),
        bounds=bounds,
    )
