"""From what a request avoids and discourages to the query graph that answers it.

A few closed or dearer roads are an overlay on the usual costs, and A* finds its way round them: the hierarchy
stays a valid heuristic, because both only raise costs. Many such roads would blunt it, and
large tables cannot use it at all. Those get a metric customised for them. Snapping never needs one.
"""

from collections.abc import Hashable
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from roadstar.api.avoidance import Vehicle
from roadstar.api.queries import NearestQuery, Query
from roadstar.cch.customisation import customise
from roadstar.cch.structure import Shortcuts
from roadstar.core.arrays import Array, distinct
from roadstar.graph.closures import (
    NOTHING,
    Closure,
    Overlay,
    combined,
    through_costs,
    with_closed,
)
from roadstar.graph.factors import Factors, dart_factors, extra_on_exits
from roadstar.graph.metric import ArcCosts, with_dearer_arcs
from roadstar.graph.network import Network
from roadstar.graph.sections import sections, united
from roadstar.graph.segment_times import EVEN_SPEEDS
from roadstar.graph.surcharges import RATES, Surcharges
from roadstar.graph.top_speed import ANY_PACE, top_pace
from roadstar.graph.vehicles import vehicle_metric
from roadstar.query.allowance import Allowance, allowances
from roadstar.query.avoidance import Avoidance, of_classes
from roadstar.query.budget import Budget
from roadstar.query.discouragement import Discouragement
from roadstar.query.graph import QueryGraph, at_top_speed, under_traffic, with_overlay
from roadstar.query.recipe import Recipe, compare_with_default
from roadstar.query.slow_cache import Key, SlowCache
from roadstar.traffic.metric import Traffic

# An overlay may close this many vertices, or one in so many of the graph's if that is more.
_MAX_OVERLAY_VERTICES = 10_000
_MAX_OVERLAY_ONE_IN = 100
_MAX_SEARCHED_CELLS = 100
_REMEMBERED_VEHICLES = 64
_REMEMBERED_CLASSES = 4
_OWN_VEHICLE = Vehicle()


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
        self.plain = None if self._still_to_close.size else self.usual  # for a query that changes no cost
        self._vehicle_obstacles = lru_cache(_REMEMBERED_VEHICLES)(
            lambda sizes: compare_with_default(usual.profile, dict(sizes))
        )
        self._closed_to_classes = lru_cache(_REMEMBERED_CLASSES)(partial(of_classes, usual.network))
        self._dart_factors = lru_cache(_REMEMBERED_CLASSES)(partial(dart_factors, usual.network))
        self._allowance = allowances(usual.profile.metadata.vertices)

    def with_cache(self, metrics: SlowCache[QueryGraph]) -> "MetricProvider":
        provider = copy(self)
        provider._cache = metrics
        return provider

    def recipe(self, query: Query, avoidance: Avoidance, discouragement: Discouragement) -> Recipe:
        vehicle = query.vehicle or _OWN_VEHICLE
        return Recipe(
            vehicle=self._vehicle_obstacles(tuple(vehicle.sizes.items()) if query.vehicle else ()),
            class_flags=avoidance.class_flags,
            in_areas=avoidance.in_areas,
            on_ways=Closure(avoidance.way_vertices),
            discouraged=discouragement,
            top_pace=top_pace(vehicle.top_speed_kmh),
        )

    def query_graph(self, query: Query, recipe: Recipe, budget: Budget) -> QueryGraph:
        if isinstance(query, NearestQuery):
            return self._for_snapping(recipe, budget)
        has_few_cells = query.cell_count and query.cell_count <= _MAX_SEARCHED_CELLS
        if has_few_cells and (graph := self._for_few_cells(recipe, budget)):
            return graph

        own, dear_count = combined(recipe.in_areas, recipe.on_ways), len(recipe.discouraged.dear.sections)
        overlay_room = _overlay_room(query, self.usual.network)
        if recipe.may_enter or own.size > overlay_room:
            return self._customised(recipe, budget)
        allowance = None
        if dear_count:
            # A zone tends to come back, and a trip that must enter it would send A* far afield.
            zoned = recipe.without_own_closures()
            key = self._key(zoned)
            allowance = self._allowance(hash(key))
            if dear_count > overlay_room or allowance.settled <= 0 or key in self._cache:
                graph = self._customised(zoned, budget)
                allowance.renew()  # for when the metric has been forgotten
                return with_overlay(graph, own)

        # Many requests share the rest. Where it needs a metric, one serves them all, whatever each adds on top.
        too_large = recipe.vehicle.closure
        if recipe.class_flags or recipe.changes_many_costs or too_large.size + self._still_to_close.size > overlay_room:
            graph = with_overlay(self._customised(recipe.shared(), budget), own)
        else:
            graph = with_overlay(self.usual, combined(own, too_large, self._still_to_close))
        return self._with_dearer_overlay(graph, recipe.discouraged, allowance) if allowance else graph

    def _for_snapping(self, recipe: Recipe, budget: Budget) -> QueryGraph:
        """It asks only what is closed. So surcharges do not matter, and nor does the hierarchy."""
        recipe = recipe._replace(top_pace=ANY_PACE)
        if recipe.may_enter:
            recipe = Recipe(recipe.vehicle, on_ways=recipe.on_ways)
        if self._key(recipe) in self._cache:
            return self._customised(recipe, budget)
        graph = self.usual
        if recipe.vehicle.replaces_default:
            own_vehicle = Recipe(recipe.vehicle)
            key = self._key(own_vehicle, has_shortcuts=False)
            graph = self._cache.get(key, partial(self._with_costs, own_vehicle), may_wait=budget.may_customise)
        return with_overlay(graph, self._all_closed_by(recipe, budget))

    def _for_few_cells(self, recipe: Recipe, budget: Budget) -> QueryGraph | None:
        key = self._key(recipe)
        if recipe.may_enter or recipe.changes_many_costs or key in self._cache:
            return None
        allowance = self._allowance(hash(key))
        if allowance.settled <= 0:
            return None
        graph = with_overlay(self.usual, self._all_closed_by(recipe, budget))
        if len(recipe.discouraged.dear.sections):
            return self._with_dearer_overlay(graph, recipe.discouraged, allowance)
        return replace(graph, allowance=allowance) if graph.overlay else graph

    def _with_dearer_overlay(self, graph: QueryGraph, discouraged: Discouragement, allowance: Allowance) -> QueryGraph:
        """The graph's own costs have the factors of classes."""
        factors, edges = self._factors(graph, discouraged), graph.network.edges
        darts = distinct(discouraged.dear.sections["dart"])
        arcs, costs = extra_on_exits(graph.weighted, edges, factors, darts)
        if graph.factors:
            costs -= extra_on_exits(graph.weighted, edges, graph.factors, darts).costs
        overlay = graph.overlay or Overlay(Closure(), exits=NOTHING)
        overlay = overlay._replace(dearer=ArcCosts(arcs, costs))
        return replace(graph, factors=factors, overlay=overlay, allowance=allowance)

    def _factors(self, graph: QueryGraph, discouraged: Discouragement) -> Factors:
        times = graph.segment_times if graph.metric_name == "time" else EVEN_SPEEDS
        return Factors(self._dart_factors(discouraged.classes), discouraged.dear, discouraged.ceiling, times)

    def _with_factors(self, graph: QueryGraph, discouraged: Discouragement) -> QueryGraph:
        factors = self._factors(graph, discouraged)
        darts = distinct(np.concatenate([np.flatnonzero(factors.of_dart > 1), discouraged.dear.sections["dart"]]))
        extra = extra_on_exits(graph.weighted, graph.network.edges, factors, darts)
        return replace(graph, metric=with_dearer_arcs(graph.metric, *extra), factors=factors)

    def _all_closed_by(self, recipe: Recipe, budget: Budget) -> Closure:
        if recipe.class_flags:
            budget.check_graph_is_small(self.usual.profile.metadata.edges)
        classes = self._closed_to_classes(recipe.class_flags)
        return combined(classes, recipe.in_areas, recipe.on_ways, recipe.vehicle.closure, self._still_to_close)

    def _key(self, recipe: Recipe, *, has_shortcuts: bool = True) -> Key:
        return self.usual.profile.name, (self.usual.metric_name, self._period, recipe.key, has_shortcuts)

    def _customised(self, recipe: Recipe, budget: Budget) -> QueryGraph:
        return self._cache.get(self._key(recipe), partial(self._customise, recipe), may_wait=budget.may_customise)

    def _customise(self, recipe: Recipe) -> QueryGraph:
        graph = self._with_costs(recipe)
        return replace(graph, hierarchy=graph.hierarchy._replace(shortcuts=self._shortcuts(recipe, graph.through_cost)))

    def _shortcuts(self, recipe: Recipe, arc_cost: Array) -> Shortcuts:
        """A few ways or areas differ with each request, so they are worth the memory of a customisation to amend."""
        customiser, name = self.usual.profile.customiser, self.usual.metric_name
        changed_turns = int(np.count_nonzero(arc_cost != self.usual.through_cost))
        if not changed_turns:
            return self.usual.hierarchy.shortcuts
        is_ad_hoc = recipe.in_areas.size or recipe.on_ways.size or len(recipe.discouraged.dear.sections)
        if is_ad_hoc and customiser.is_small_change(changed_turns):
            return customiser.shortcuts_for(name, arc_cost)
        return customiser.amended(name, arc_cost) or customise(customiser.network(), arc_cost)

    def _with_costs(self, recipe: Recipe) -> QueryGraph:
        """Its hierarchy is still the usual one."""
        graph, network = self.usual, self.usual.network
        obstacles, replaces_default = recipe.vehicle
        if replaces_default:
            durations = graph.metric.vertex_duration
            graph = replace(graph, metric=vehicle_metric(network, graph.metric_name, durations, obstacles))
        if recipe.top_pace:
            graph = at_top_speed(graph, recipe.top_pace)
        if recipe.discouraged.classes or len(recipe.discouraged.dear.sections):
            graph = self._with_factors(graph, recipe.discouraged)

        metric = graph.metric
        closed = combined(recipe.on_ways, recipe.vehicle.closure, self._closed_by_traffic)
        avoided = combined(self._closed_to_classes(recipe.class_flags), recipe.in_areas)
        surcharges = None
        if recipe.may_enter:
            whole = sections(network.vertices.dart[avoided.vertices], 0, network.vertices.length[avoided.vertices])
            surcharges = Surcharges(united(whole, avoided.sections), RATES[graph.metric_name])
            metric = surcharges.added_to(network, metric, gates=avoided.arcs)
        else:
            closed = combined(closed, avoided)

        metric = with_closed(network, metric, closed.vertices, closed.arcs)
        through_cost = through_costs(network, metric, closed.sections)
        return replace(
            graph, metric=metric, through_cost=through_cost, closed_sections=closed.sections, surcharges=surcharges
        )


def _overlay_room(query: Query, network: Network) -> int:
    """How much an overlay may close. A search along shortcuts would not see one at all."""
    if query.needs_shortcuts:
        return 0
    return max(_MAX_OVERLAY_VERTICES, len(network.vertices.dart) // _MAX_OVERLAY_ONE_IN)
