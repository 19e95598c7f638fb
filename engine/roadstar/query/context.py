"""All that a request works with, apart from its own options."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from roadstar.api.avoidance import Vehicle
from roadstar.core.arrays import Array
from roadstar.graph.ends import PathProblem, list_seeds
from roadstar.query.avoidance import Avoidance
from roadstar.query.budget import Budget
from roadstar.query.graph import QueryGraph
from roadstar.query.timing import Timing
from roadstar.query.workspace import Workspace
from roadstar.spatial.open_roads import OpenRoads
from roadstar.spatial.range_search import RangeSearch

NO_AVOIDANCE = Avoidance()


@dataclass(slots=True)
class Context:
    graph: QueryGraph
    workspace: Workspace  # with the graph's overlay set
    budget: Budget
    avoidance: Avoidance = NO_AVOIDANCE
    vehicle: Vehicle | None = None
    entering: "Callable[[], Context] | None" = None  # With `except_for_stops`, gives the one that lets routes in.
    timing: Timing | None = None  # for a route with a time

    def open_roads(self) -> OpenRoads:
        graph, closed_vertices = self.graph, self.workspace.closed_vertices
        edges, lengths = graph.network.edges, graph.network.vertices.length
        return OpenRoads(edges, lengths, graph.metric.vertex_cost, closed_vertices, graph.closed_sections)

    def range_search(self) -> RangeSearch:
        return RangeSearch(self.graph.roads.points, self.graph.profile.rtree, self.workspace.edge_marks)

    def seeds_of(self, departures: Array) -> Array:
        """They hold until the workspace's next search."""
        seeds = self.workspace.seeds
        return seeds[: list_seeds(self.graph.weighted, self.workspace.closed_arcs, departures, seeds)]

    def path_problem(self, departures: Array, arrivals: Array) -> PathProblem:
        graph, flags, workspace = self.graph.weighted, self.graph.network.edges.flags, self.workspace
        return PathProblem(graph, flags, workspace.closed_arcs, departures, arrivals, workspace.seeds, workspace.path)


def laid_over(graph: QueryGraph, workspace: Workspace) -> QueryGraph:
    """Set the graph's overlay. If that makes arcs dearer, the result reads its costs from the workspace."""
    workspace.set_overlay(graph.overlay)
    if not (graph.overlay and (dearer := graph.overlay.dearer)):
        return graph
    arc_cost = through_cost = workspace.raised_arc_costs.of(graph.metric.arc_cost, dearer)
    if graph.through_cost is not graph.metric.arc_cost:
        through_cost = workspace.raised_through_costs.of(graph.through_cost, dearer)
    return replace(graph, metric=graph.metric._replace(arc_cost=arc_cost), through_cost=through_cost)
