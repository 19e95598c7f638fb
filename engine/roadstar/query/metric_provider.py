"""From what a request avoids to the query graph that answers it.

A few closed roads are an overlay on the usual costs, and A* finds its way round them: the hierarchy
stays a valid heuristic, because closing only raises costs. Many closed roads would blunt it, and
large tables cannot use it at all. Those get a metric customised for them. Snapping never needs one.
"""

from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from roadstar.api.queries import NearestQuery, Query
from roadstar.cch.customisation import customise
from roadstar.cch.structure import Shortcuts
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.graph.closures import Closure, combined, overlay_of, through_costs, with_closed
from roadstar.graph.network import Network
from roadstar.graph.sections import sections, united
from roadstar.graph.surcharges import RATES, Surcharges
from roadstar.graph.vehicles import Obstacles, obstacles_to, vehicle_metric
from roadstar.query.allowance import allowances
from roadstar.query.avoidance import Avoidance, of_classes
from roadstar.query.budget import Budget
from roadstar.query.graph import QueryGraph, under_traffic
from roadstar.query.slow_cache import Key, SlowCache
from roadstar.storage.graph import ProfileGraph
from roadstar.traffic.metric import Traffic

# An overlay may close this many vertices, or one in so many of the graph's if that is more.
_MAX_OVERLAY_VERTICES = 10_000
_MAX_OVERLAY_ONE_IN = 100
_MAX_SEARCHED_CELLS = 100
_REMEMBERED_VEHICLES = 64
_REMEMBERED_CLASS_CLOSURES = 4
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
    class_flags: int = 0
    in_areas: Closure = Closure()
    on_ways: Closure = Closure()
    may_enter: bool = False  # The classes and the areas are dear, and not closed.

    @property
    def key(self) -> tuple[object, ...]:
        obstacles, replaces_default = self.vehicle
        vehicle_key = replaces_default, *(array.tobytes() for array in obstacles)
        return vehicle_key, self.class_flags, self.in_areas.key, self.on_ways.key, self.may_enter


class Baseline(NamedTuple):
    """The graph of a request that avoids nothing, in some period and under one state of traffic."""

    graph: QueryGraph
    still_to_close: Closure = Closure()  # what traffic closes, and its costs do not
    period: Hashable = None

    @classmethod
    def untimed(cls, built: QueryGraph, traffic: Traffic | None) -> "Baseline":
        """Traffic customises the time metric only."""
        if traffic is None:
            return cls(built)
        return cls(under_traffic(built, traffic), Closure() if built.metric_name == "time" else traffic.costs.closure)


class MetricProvider:
    """The query graphs of one profile and metric that go on from one baseline."""

    def __init__(self, baseline: Baseline, metrics: SlowCache[QueryGraph]) -> None:
        self._cache = metrics
        self.usual, self._still_to_close, self._period = baseline
        usual = self.usual
        self._closed_by_traffic = usual.traffic.closure if usual.traffic else Closure()
        self.plain = None if self._still_to_close.size else self.usual  # for a query with no avoidance or vehicle
        self._vehicle_obstacles = lru_cache(_REMEMBERED_VEHICLES)(
            lambda sizes: _compare_with_default(usual.profile, dict(sizes))
        )
        self._closed_to_classes = lru_cache(_REMEMBERED_CLASS_CLOSURES)(partial(of_classes, usual.network))
        self._allowance = allowances(usual.profile.metadata.vertices)

    def with_cache(self, metrics: SlowCache[QueryGraph]) -> "MetricProvider":
        provider = copy(self)
        provider._cache = metrics
        return provider

    def query_graph(self, query: Query, avoidance: Avoidance, budget: Budget, *, may_enter: bool) -> QueryGraph:
        sizes = query.vehicle.model_dump(exclude_none=True) if query.vehicle else {}
        vehicle = self._vehicle_obstacles(tuple(sizes.items()))
        may_enter &= bool(avoidance.class_flags or avoidance.in_areas.size)
        recipe = _Recipe(vehicle, avoidance.class_flags, avoidance.in_areas, Closure(avoidance.way_vertices), may_enter)
        if isinstance(query, NearestQuery):
            return self._for_snapping(recipe, budget)
        has_few_cells = query.cell_count and query.cell_count <= _MAX_SEARCHED_CELLS
        if has_few_cells and (graph := self._for_few_cells(recipe, budget)):
            return graph

        own = combined(recipe.in_areas, recipe.on_ways)
        overlay_room = _overlay_room(query, self.usual.network)
        if may_enter or own.size > overlay_room:
            return self._customised(recipe, budget)

        # Many requests share the rest. Where it needs a metric, one serves them all, whatever each avoids on top.
        too_large = vehicle.closure
        if recipe.class_flags or vehicle.replaces_default or too_large.size + self._still_to_close.size > overlay_room:
            return with_overlay(self._customised(_Recipe(vehicle, recipe.class_flags), budget), own)
        return with_overlay(self.usual, combined(own, too_large, self._still_to_close))

    def _for_snapping(self, recipe: _Recipe, budget: Budget) -> QueryGraph:
        """It asks only what is closed. So surcharges do not matter, and nor does the hierarchy."""
        if recipe.may_enter:
            recipe = _Recipe(recipe.vehicle, on_ways=recipe.on_ways)
        if self._key(recipe) in self._cache:
            return self._customised(recipe, budget)
        graph = self.usual
        if recipe.vehicle.replaces_default:
            own_vehicle = _Recipe(recipe.vehicle)
            key = self._key(own_vehicle, has_shortcuts=False)
            graph = self._cache.get(key, partial(self._with_costs, own_vehicle), may_wait=budget.may_customise)
        return with_overlay(graph, self._all_closed_by(recipe, budget))

    def _for_few_cells(self, recipe: _Recipe, budget: Budget) -> QueryGraph | None:
        key = self._key(recipe)
        if recipe.may_enter or recipe.vehicle.replaces_default or key in self._cache:
            return None
        allowance = self._allowance(hash(key))
        if allowance.settled <= 0:
            return None
        graph = with_overlay(self.usual, self._all_closed_by(recipe, budget))
        return replace(graph, allowance=allowance) if graph.overlay else graph

    def _all_closed_by(self, recipe: _Recipe, budget: Budget) -> Closure:
        if recipe.class_flags:
            budget.check_graph_is_small(self.usual.profile.metadata.edges)
        classes = self._closed_to_classes(recipe.class_flags)
        return combined(classes, recipe.in_areas, recipe.on_ways, recipe.vehicle.closure, self._still_to_close)

    def _key(self, recipe: _Recipe, *, has_shortcuts: bool = True) -> Key:
        return self.usual.profile.name, (self.usual.metric_name, self._period, recipe.key, has_shortcuts)

    def _customised(self, recipe: _Recipe, budget: Budget) -> QueryGraph:
        return self._cache.get(self._key(recipe), partial(self._customise, recipe), may_wait=budget.may_customise)

    def _customise(self, recipe: _Recipe) -> QueryGraph:
        graph = self._with_costs(recipe)
        return replace(graph, hierarchy=graph.hierarchy._replace(shortcuts=self._shortcuts(recipe, graph.through_cost)))

    def _shortcuts(self, recipe: _Recipe, arc_cost: Array) -> Shortcuts:
        """A few ways or areas differ with each request, so they are worth the memory of a customisation to amend."""
        customiser, name = self.usual.profile.customiser, self.usual.metric_name
        is_ad_hoc = recipe.in_areas.size or recipe.on_ways.size
        if is_ad_hoc and customiser.is_small_change(int(np.count_nonzero(arc_cost != self.usual.through_cost))):
            return customiser.shortcuts_for(name, arc_cost)
        return customiser.amended(name, arc_cost) or customise(customiser.network(), arc_cost)

    def _with_costs(self, recipe: _Recipe) -> QueryGraph:
        """Its hierarchy is still the usual one."""
        usual, network = self.usual, self.usual.network
        obstacles, replaces_default = recipe.vehicle
        metric = usual.metric
        if replaces_default:
            metric = vehicle_metric(network, usual.metric_name, metric.vertex_duration, obstacles)

        closed = combined(recipe.on_ways, recipe.vehicle.closure, self._closed_by_traffic)
        avoided = combined(self._closed_to_classes(recipe.class_flags), recipe.in_areas)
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
            usual, metric=metric, through_cost=through_cost, closed_sections=closed.sections, surcharges=surcharges
        )


def with_overlay(graph: QueryGraph, closure: Closure) -> QueryGraph:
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
