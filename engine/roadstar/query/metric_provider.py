"""From what a request avoids to the query graph that answers it.

A few closed roads are an overlay on the usual costs, and A* finds its way round them: the hierarchy
stays a valid heuristic, because closing only raises costs. Many closed roads would blunt it, and
tables cannot use it at all. Those get a metric customised for them.
"""

from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from roadstar.api.queries import Query
from roadstar.cch.customisation import customise
from roadstar.core.errors import InvalidRequestError
from roadstar.graph.closures import Closure, combined, overlay_of, through_costs, with_closed
from roadstar.graph.network import Network
from roadstar.graph.sections import sections, united
from roadstar.graph.surcharges import RATES, Surcharges
from roadstar.graph.vehicles import Obstacles, obstacles_to, vehicle_metric
from roadstar.query.avoidance import Avoidance, of_classes
from roadstar.query.budget import Budget
from roadstar.query.graph import QueryGraph, under_traffic
from roadstar.query.metric_cache import MetricCache
from roadstar.storage.graph import ProfileGraph
from roadstar.traffic.metric import Traffic

# An overlay may close this many vertices, or one in so many of the graph's if that is more.
_MAX_OVERLAY_VERTICES = 10_000
_MAX_OVERLAY_ONE_IN = 100
_REMEMBERED_VEHICLES = 64
_SIZES_SINCE_FORMAT_2 = ("axle_load_t", "hazmat")


class _VehicleObstacles(NamedTuple):
    """What a vehicle's sizes close, set against the profile's own vehicle."""

    obstacles: Obstacles
    replaces_default: bool = False  # It does more than add closures to the default's, so these are all that it meets.

    @property
    def closure(self) -> Closure:
        return Closure(self.obstacles.vertices, self.obstacles.arcs)


class _Recipe(NamedTuple):
    """What sets a customised metric apart from the usual one."""

    vehicle: _VehicleObstacles
    class_flags: int
    in_areas: Closure = Closure()
    on_ways: Closure = Closure()
    may_enter: bool = False  # The classes and the areas are dear, and not closed.

    @property
    def key(self) -> tuple[object, ...]:
        obstacles, replaces_default = self.vehicle
        vehicle_key = replaces_default, *(array.tobytes() for array in obstacles)
        return vehicle_key, self.class_flags, self.in_areas.key, self.on_ways.key, self.may_enter


class MetricProvider:
    """The query graphs of one profile and metric, under one state of traffic."""

    def __init__(self, built: QueryGraph, traffic: Traffic | None, cache: MetricCache) -> None:
        self._cache = cache
        self._usual = built if traffic is None else under_traffic(built, traffic)
        self._closed_by_traffic = Closure() if traffic is None else traffic.closure
        # Traffic customises the time metric only, so under the other its closures are still to be applied.
        self._still_to_close = self._closed_by_traffic if built.metric_name == "distance" else Closure()
        self.plain = None if self._still_to_close.size else self._usual  # for a query with no avoidance or vehicle
        self._vehicle_obstacles = lru_cache(_REMEMBERED_VEHICLES)(
            lambda sizes: _compare_with_default(built.profile, dict(sizes))
        )

    def with_cache(self, cache: MetricCache) -> "MetricProvider":
        provider = copy(self)
        provider._cache = cache
        return provider

    def query_graph(self, query: Query, avoidance: Avoidance, budget: Budget, *, may_enter: bool) -> QueryGraph:
        sizes = query.vehicle.model_dump(exclude_none=True) if query.vehicle else {}
        vehicle = self._vehicle_obstacles(tuple(sizes.items()))
        shared = _Recipe(vehicle, avoidance.class_flags)
        in_areas, on_ways = avoidance.in_areas, Closure(avoidance.way_vertices)
        overlay_room = _overlay_room(query, self._usual.network)
        may_enter &= bool(avoidance.class_flags or in_areas.size)
        if may_enter or in_areas.size + on_ways.size > overlay_room:
            return self._customised(_Recipe(vehicle, avoidance.class_flags, in_areas, on_ways, may_enter), budget)

        # Many requests share the rest. Where it needs a metric, one serves them all, whatever each avoids on top.
        too_large = vehicle.closure
        if shared.class_flags or vehicle.replaces_default or too_large.size + self._still_to_close.size > overlay_room:
            return _with_overlay(self._customised(shared, budget), combined(in_areas, on_ways))
        return _with_overlay(self._usual, combined(in_areas, on_ways, too_large, self._still_to_close))

    def _customised(self, recipe: _Recipe, budget: Budget) -> QueryGraph:
        key = self._usual.profile.name, (self._usual.metric_name, recipe.key)
        return self._cache.get(key, partial(self._customise, recipe), may_wait=budget.may_customise)

    def _customise(self, recipe: _Recipe) -> QueryGraph:
        usual, network = self._usual, self._usual.network
        obstacles, replaces_default = recipe.vehicle
        metric = usual.metric
        if replaces_default:
            metric = vehicle_metric(network, usual.metric_name, metric.vertex_duration, obstacles)

        closed = combined(recipe.on_ways, recipe.vehicle.closure, self._closed_by_traffic)
        avoided = combined(of_classes(network, recipe.class_flags), recipe.in_areas)
        surcharges = None
        if recipe.may_enter:
            whole = sections(network.vertices.dart[avoided.vertices], 0, network.vertices.length[avoided.vertices])
            surcharges = Surcharges(united(whole, avoided.sections), RATES[usual.metric_name])
            metric = surcharges.added_to(network, metric, gates=avoided.arcs)
        else:
            closed = combined(closed, avoided)

        metric = with_closed(network, metric, closed.vertices, closed.arcs)
        through_cost = through_costs(network, metric, closed.sections)
        return replace(
            usual,
            metric=metric,
            through_cost=through_cost,
            closed_sections=closed.sections,
            surcharges=surcharges,
            hierarchy=usual.hierarchy._replace(shortcuts=customise(usual.profile.topology, network, through_cost)),
        )


def _with_overlay(graph: QueryGraph, closure: Closure) -> QueryGraph:
    if not closure.size:
        return graph
    closed_sections = combined(Closure(sections=graph.closed_sections), Closure(sections=closure.sections)).sections
    return replace(graph, overlay=overlay_of(graph.network, closure), closed_sections=closed_sections)


def _overlay_room(query: Query, network: Network) -> int:
    """How much an overlay may close. A search along shortcuts would not see one at all."""
    if query.needs_shortcuts:
        return 0
    return max(_MAX_OVERLAY_VERTICES, len(network.vertices.dart) // _MAX_OVERLAY_ONE_IN)


def _compare_with_default(profile: ProfileGraph, sizes: dict[str, float]) -> _VehicleObstacles:
    for name in _SIZES_SINCE_FORMAT_2:
        if sizes.get(name) and profile.network.local_limits is None:
            raise InvalidRequestError(f"vehicle.{name}: this graph has no such limits. Build it again to add them.")
    default = obstacles_to(profile.network, profile.vehicle)
    own = obstacles_to(profile.network, profile.vehicle | sizes)
    is_stricter = np.isin(default.vertices, own.vertices).all() and np.isin(default.arcs, own.arcs).all()
    if not (is_stricter and np.array_equal(default.local_entries, own.local_entries)):
        return _VehicleObstacles(own, replaces_default=True)
    further = Obstacles(np.setdiff1d(own.vertices, default.vertices), np.setdiff1d(own.arcs, default.arcs))
    return _VehicleObstacles(further)
