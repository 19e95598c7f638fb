"""All that a request works with, apart from its own options."""

from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.graph.ends import initialise_search
from roadstar.query.graph import QueryGraph
from roadstar.query.workspace import Workspace
from roadstar.spatial.range_search import RangeSearch
from roadstar.spatial.snaps import OpenRoads


class Context(NamedTuple):
    graph: QueryGraph
    workspace: Workspace  # with the graph's overlay set
    work_limit: int  # in vertices

    def open_roads(self) -> OpenRoads:
        return OpenRoads(self.graph.network.edges, self.graph.metric.vertex_cost, self.workspace.closed_vertices)

    def range_search(self) -> RangeSearch:
        return RangeSearch(self.graph.roads.points, self.graph.profile.rtree, self.workspace.edge_marks)

    def seeds_of(self, departures: Array) -> Array:
        """They hold until the workspace's next search."""
        seeds = self.workspace.seeds
        no_arrivals = departures[:0]
        start = initialise_search(self.graph.weighted, self.workspace.closed_arcs, departures, no_arrivals, seeds)
        return seeds[: start.seed_count]
