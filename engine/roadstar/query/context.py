"""All that a request works with, apart from its own options."""

from dataclasses import dataclass

from roadstar.core.arrays import Array
from roadstar.graph.ends import PathProblem, list_seeds
from roadstar.query.budget import Budget
from roadstar.query.graph import QueryGraph
from roadstar.query.workspace import Workspace
from roadstar.spatial.range_search import RangeSearch
from roadstar.spatial.snaps import OpenRoads


@dataclass(slots=True)
class Context:
    graph: QueryGraph
    workspace: Workspace  # with the graph's overlay set
    budget: Budget

    def open_roads(self) -> OpenRoads:
        return OpenRoads(self.graph.network.edges, self.graph.metric.vertex_cost, self.workspace.closed_vertices)

    def range_search(self) -> RangeSearch:
        return RangeSearch(self.graph.roads.points, self.graph.profile.rtree, self.workspace.edge_marks)

    def seeds_of(self, departures: Array) -> Array:
        """They hold until the workspace's next search."""
        seeds = self.workspace.seeds
        return seeds[: list_seeds(self.graph.weighted, self.workspace.closed_arcs, departures, seeds)]

    def path_problem(self, departures: Array, arrivals: Array) -> PathProblem:
        graph, workspace = self.graph.weighted, self.workspace
        return PathProblem(graph, workspace.closed_arcs, departures, arrivals, workspace.seeds, workspace.path)
