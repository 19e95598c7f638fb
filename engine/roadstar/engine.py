"""One open graph, answering validated queries from any number of threads."""

import threading
from collections.abc import Mapping
from copy import copy
from pathlib import Path
from typing import Any

from roadstar.atlas.atlas import Atlas
from roadstar.changes.cache import MetricCache
from roadstar.changes.scenarios import Budget, Scenarios
from roadstar.changes.traffic import Traffic
from roadstar.conditions import Conditions, as_built
from roadstar.errors import InvalidRequestError
from roadstar.graph.graph import Graph, ProfileGraph
from roadstar.graph.metric import METRIC_NAMES
from roadstar.isochrones.planning import draw_isochrones
from roadstar.queries.models import IsochroneQuery, NearestQuery, Query, RouteQuery, TableQuery
from roadstar.results import NearbyRoad, Route, Table
from roadstar.routes.planning import plan_route
from roadstar.snapping.nearest import nearby_roads
from roadstar.storage.reading import open_graph
from roadstar.tables.tabulation import tabulate
from roadstar.workspace import Workspace

UNLIMITED = Budget()
CACHED_METRICS = 4


class Engine:
    """Immutable as far as answers go: new traffic makes a new engine, and a request keeps the one it began with."""

    def __init__(self, graph: Graph, cached_metrics: int = CACHED_METRICS) -> None:
        self.graph, self.cached_metrics = graph, cached_metrics
        self.atlas = Atlas(graph.roads)
        self._default_profile = next(iter(graph.profiles))
        self._workspaces = threading.local()
        self._set_traffic({})

    @classmethod
    def open(cls, directory: Path, cached_metrics: int = CACHED_METRICS) -> "Engine":
        return cls(open_graph(directory), cached_metrics)

    def with_traffic(self, traffic: Mapping[str, Traffic]) -> "Engine":
        """An engine on the same graph, with this traffic for each profile named and none for the others."""
        engine = copy(self)
        engine._set_traffic(traffic)
        return engine

    def route(self, query: RouteQuery, budget: Budget = UNLIMITED) -> Route:
        return plan_route(*self.prepare(query, budget), query, budget.settled)

    def table(self, query: TableQuery, budget: Budget = UNLIMITED, *, strict: bool = True) -> Table:
        return tabulate(*self.prepare(query, budget), query, strict=strict)

    def nearest(self, query: NearestQuery, budget: Budget = UNLIMITED) -> list[NearbyRoad]:
        return nearby_roads(*self.prepare(query, budget), query)

    def isochrone(self, query: IsochroneQuery, budget: Budget = UNLIMITED) -> dict[str, Any]:
        return draw_isochrones(*self.prepare(query, budget), query, budget.settled)

    def profile(self, name: str | None) -> ProfileGraph:
        profile = self.graph.profiles.get(self._default_profile if name is None else name)
        if profile is None:
            raise InvalidRequestError(f"profile: this graph has {', '.join(self.graph.profiles)}, but no {name!r}")
        return profile

    def prepare(self, query: Query, budget: Budget = UNLIMITED) -> tuple[Conditions, Workspace]:
        """The conditions of a query, and this thread's workspace set up for them."""
        profile = self.profile(query.profile)
        workspace = self.workspace(profile)
        conditions = self._scenarios[profile.name, query.metric].conditions(query, workspace, budget)
        workspace.close_only(conditions.closure)
        return conditions, workspace

    def workspace(self, profile: ProfileGraph) -> Workspace:
        workspaces: dict[str, Workspace] = vars(self._workspaces)
        if profile.name not in workspaces:
            workspaces[profile.name] = Workspace(profile.facts)
        return workspaces[profile.name]

    def _set_traffic(self, traffic: Mapping[str, Traffic]) -> None:
        self.traffic, cache = traffic, MetricCache(self.cached_metrics)
        self._scenarios = {
            (name, metric): Scenarios(as_built(self.graph, profile, metric), traffic.get(name), cache)
            for name, profile in self.graph.profiles.items()
            for metric in METRIC_NAMES
        }
