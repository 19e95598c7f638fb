"""One open graph, answering validated queries from any number of threads."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from roadstar.api.queries import (
    IsochroneQuery,
    NearestQuery,
    PointQuery,
    Query,
    RouteQuery,
    TableQuery,
    TimedQuery,
    TripQuery,
)
from roadstar.api.results import Isochrone, Match, NearbyRoads, Route, Table, Trip
from roadstar.api.traces import MatchQuery
from roadstar.core.errors import InvalidRequestError, TooLargeError, quoted
from roadstar.graph.metric import MetricName
from roadstar.isochrones.planning import plan_isochrones
from roadstar.matching.planning import plan_match
from roadstar.nearest.planning import plan_nearest
from roadstar.query.allowance import AllowanceSpentError
from roadstar.query.areas import AreaSearch
from roadstar.query.avoidance import find_avoided
from roadstar.query.budget import UNLIMITED, Budget
from roadstar.query.clockwork import Clockwork
from roadstar.query.context import NO_AVOIDANCE, Context, laid_over
from roadstar.query.discouragement import NO_DISCOURAGEMENT, factor_ceiling, find_discouraged
from roadstar.query.graph import QueryGraph, as_built, with_live_durations
from roadstar.query.metric_provider import Baseline, MetricProvider
from roadstar.query.moments import likely_span, when_of
from roadstar.query.periods import MAX_DAYS, Periods
from roadstar.query.recipe import Recipe
from roadstar.query.slow_cache import SlowCache
from roadstar.query.timed_costs import TimedCosts
from roadstar.query.timing import OutlastedError, Timing, When
from roadstar.query.workspace import Workspace
from roadstar.routes.planning import plan_route
from roadstar.spatial.range_search import RangeSearch
from roadstar.storage.graph import Graph, ProfileGraph
from roadstar.storage.reading import open_graph
from roadstar.tables.planning import plan_table
from roadstar.timing.zones import TIME_ZONES_LAYER, TimeZones
from roadstar.traffic.metric import Traffic
from roadstar.trips.planning import plan_trip
from roadstar.viewport.drawing import ViewportIndex

Result = TypeVar("Result")
CACHED_METRICS = 4


class Engine:
    """Immutable as far as answers go: new traffic makes a new engine, and a request keeps the one it began with."""

    def __init__(self, graph: Graph, cached_metrics: int = CACHED_METRICS) -> None:
        self.graph = graph
        self.cached_metrics = cached_metrics
        self.viewports = ViewportIndex(graph.roads)
        self._default_profile = next(iter(graph.profiles))
        self._workspaces = threading.local()
        self.traffic: Mapping[str, Traffic] = {}
        self._as_built: Engine | None = None  # the one with no traffic, unless that is this one
        self._cache = SlowCache[QueryGraph](cached_metrics)
        self._built = {
            (name, metric): as_built(graph, profile, metric)
            for name, profile in graph.profiles.items()
            for metric in profile.metrics
        }
        self._providers = {key: self._provider(*key) for key in self._built}
        self._periods = {name: self._new_periods(name, zones) for name in graph.profiles if (zones := graph.time_zones)}

    @classmethod
    def open(cls, directory: Path, cached_metrics: int = CACHED_METRICS) -> "Engine":
        return cls(open_graph(directory), cached_metrics)

    def with_traffic(self, traffic: Mapping[str, Traffic]) -> "Engine":
        """An engine on the same graph, with this traffic for each profile named and none for the others.

        A profile whose traffic is the very same keeps all that was worked out for it.
        """
        unchanged = {name for name in self.graph.profiles if traffic.get(name) is self.traffic.get(name)}
        engine = copy(self)
        engine.traffic = traffic
        engine._as_built = self._as_built or self
        engine._cache = self._cache.only_for(unchanged)
        engine._providers = {
            (name, metric): provider.with_cache(engine._cache) if name in unchanged else engine._provider(name, metric)
            for (name, metric), provider in self._providers.items()
        }
        engine._periods = {
            name: periods if name in unchanged else periods.under(traffic.get(name))
            for name, periods in self._periods.items()
        }
        return engine

    def route(self, query: RouteQuery, budget: Budget = UNLIMITED) -> Route:
        if query.depart_at or query.arrive_by:
            return self.by_the_clock(plan_route, self.when(query, budget), budget, query)
        try:
            return plan_route(self.context(query, budget), query)
        except AllowanceSpentError:
            return self.route(query, budget)

    def trip(self, query: TripQuery, budget: Budget = UNLIMITED) -> Trip:
        if query.depart_at or query.arrive_by:
            find_route = partial(self.by_the_clock, plan_route, self.when(query, budget), budget)
            return plan_trip(self.held(query, budget), query, find_route)
        return plan_trip(self.context(query, budget), query)

    def match(self, query: MatchQuery, budget: Budget = UNLIMITED) -> Match:
        """A trace tells of the past, so live traffic gives it its durations, but has no say in its roads."""
        context = (self._as_built or self).context(query, budget)
        if traffic := self.traffic.get(context.graph.profile.name):
            context.graph = with_live_durations(context.graph, traffic)
        return plan_match(context, query)

    def table(self, query: TableQuery, budget: Budget = UNLIMITED) -> Table:
        try:
            return plan_table(self.held(query, budget), query)
        except AllowanceSpentError:
            return self.table(query, budget)

    def nearest(self, query: NearestQuery, budget: Budget = UNLIMITED) -> NearbyRoads:
        return plan_nearest(self.context(query, budget), query)

    def isochrone(self, query: IsochroneQuery, budget: Budget = UNLIMITED) -> Isochrone:
        return plan_isochrones(self.held(query, budget), query)

    def profile(self, name: str | None) -> ProfileGraph:
        profile = self.graph.profiles.get(self._default_profile if name is None else name)
        if profile is None:
            raise InvalidRequestError(
                f"profile: this graph has {', '.join(self.graph.profiles)}, but no {quoted(name)}"
            )
        return profile

    def profile_names(self, *choices: str | Sequence[str] | None) -> list[str]:
        """Those that an update names: a list, some with commas, or `*`. If it does so twice, both must agree."""
        chosen = [self._names_in(choice) for choice in choices if choice is not None] or [[self._default_profile]]
        if set(chosen[0]) != set(chosen[-1]):
            one, other = ", ".join(chosen[0]), ", ".join(chosen[-1])
            raise InvalidRequestError(f"profile: given twice, as {one} and as {other}")
        return chosen[0]

    def context(self, query: Query, budget: Budget = UNLIMITED) -> Context:
        """It holds until this thread asks for another, since they share its workspace."""
        provider = self._providers.get((self.profile(query.profile).name, query.metric))
        if provider is None:
            raise _no_such_metric(query)
        return self._context(provider, query, budget)

    def held(self, query: TimedQuery, budget: Budget = UNLIMITED) -> Context:
        """A context in which all stays as it is at the query's time, if it has one."""
        if not (query.depart_at or query.arrive_by):
            return self.context(query, budget)
        when = self.when(query, budget)
        provider = self._periods[self.profile(query.profile).name].at(query.metric, when, budget)
        return self._context(provider, query, budget)

    def held_for_all_threads(self, query: TimedQuery) -> Callable[[], Context]:
        """It is worked out once. The function gives it on the workspace of whichever thread calls that."""

        def adopted(context: Context, entering: Callable[[], Context] | None = None) -> Context:
            workspace = self._workspace(context.graph.profile)
            workspace.set_overlay(context.graph.overlay)
            return replace(context, workspace=workspace, entering=entering)

        context = self.held(query)
        return partial(adopted, context, partial(adopted, context.entering()) if context.entering else None)

    def when(self, query: TimedQuery, budget: Budget = UNLIMITED) -> When:
        self.graph.manifest.require_layer(TIME_ZONES_LAYER, "depart_at" if query.depart_at else "arrive_by")
        profile = self.profile(query.profile)
        if query.metric not in profile.metrics:
            raise _no_such_metric(query)
        workspace = self._workspace(profile)
        workspace.set_overlay(None)
        zones = self._periods[profile.name].clockwork.zones
        return when_of(query, zones, Context(self._built[profile.name, "time"], workspace, budget))

    def by_the_clock(
        self, plan: Callable[[Context, RouteQuery], Result], when: When, budget: Budget, query: RouteQuery
    ) -> Result:
        """Plan a route in ever longer periods, until one holds all of it."""
        profile = self.profile(query.profile)
        for provider, timing in self._periods[profile.name].for_route(query, when, likely_span(query, profile), budget):
            with suppress(OutlastedError):
                while True:  # With the same provider, since it is the one that knows of the spent allowance.
                    with suppress(AllowanceSpentError):
                        return plan(self._context(provider, query, budget, timing), query)
        raise TooLargeError(f"A route with a time may take {MAX_DAYS} days at most.")

    def _context(self, provider: MetricProvider, query: Query, budget: Budget, timing: Timing | None = None) -> Context:
        profile = provider.usual.profile
        workspace = self._workspace(profile)
        if query.avoid is None and query.discourage is None and query.vehicle is None and provider.plain:
            workspace.set_overlay(None)
            return Context(provider.plain, workspace, budget, NO_AVOIDANCE, None, None, timing)

        roads, avoid = self.graph.roads, query.avoid
        range_search = RangeSearch(roads.points, profile.rtree, workspace.edge_marks)
        search = AreaSearch(profile.network.edges, range_search, budget.settled)
        avoidance = find_avoided(avoid, roads.ways, search) if avoid else NO_AVOIDANCE
        discouragement = NO_DISCOURAGEMENT
        if query.discourage and not isinstance(query, NearestQuery | MatchQuery):  # Those do not choose a route.
            ceiling = factor_ceiling(self.graph.manifest, profile.name, query.metric)
            discouragement = find_discouraged(query.discourage, roads.ways, search, ceiling)
        recipe = provider.recipe(query, avoidance, discouragement)

        def context(recipe: Recipe) -> Context:
            graph = laid_over(provider.query_graph(query, recipe, budget), workspace)
            return Context(graph, workspace, budget, avoidance, query.vehicle, timing=timing)

        if not (avoid and avoid.except_for_stops):
            return context(recipe)
        if isinstance(query, PointQuery | MatchQuery):  # Any road that it finds could be a stop.
            return context(recipe.entering())
        return replace(context(recipe), entering=partial(context, recipe.entering()))

    def _names_in(self, choice: str | Sequence[str]) -> list[str]:
        names: list[str] = []
        for text in [choice] if isinstance(choice, str) else choice or [""]:
            for name in [text] if text in self.graph.profiles else map(str.strip, text.split(",")):
                names += self.graph.profiles if name == "*" else [self.profile(name).name]
        return list(dict.fromkeys(names))

    def _workspace(self, profile: ProfileGraph) -> Workspace:
        workspaces: dict[str, Workspace] = vars(self._workspaces)
        if profile.name not in workspaces:
            workspaces[profile.name] = Workspace(profile.metadata)
        return workspaces[profile.name]

    def _new_periods(self, name: str, zones: TimeZones) -> Periods:
        profile = self.graph.profiles[name]
        built = {metric: self._built[name, metric] for metric in profile.metrics}
        return Periods(TimedCosts(Clockwork(profile, zones), built, traffic=None), self.cached_metrics)

    def _provider(self, profile: str, metric: MetricName) -> MetricProvider:
        return MetricProvider(Baseline.untimed(self._built[profile, metric], self.traffic.get(profile)), self._cache)


def _no_such_metric(query: Query) -> InvalidRequestError:
    return InvalidRequestError(
        f"metric: this graph was built without {query.metric}. Build it again with `--metrics time,distance`."
    )
