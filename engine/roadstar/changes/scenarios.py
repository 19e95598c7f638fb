"""From what a request avoids to the conditions that answer it.

A few closed roads are laid over the usual costs, and A* finds its way round them: the hierarchy
stays a valid heuristic, because closing only raises costs. Many closed roads would blunt it, and
tables cannot use it at all. Those get a metric customised for them.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.changes.areas import edges_touching
from roadstar.changes.cache import MetricCache
from roadstar.changes.traffic import Traffic
from roadstar.conditions import Conditions
from roadstar.graph.metric import closure_of, price, too_small_for, with_closed
from roadstar.graph.network import CLASS_FLAGS
from roadstar.hierarchy.customisation import customise
from roadstar.queries.areas import polygons_of
from roadstar.queries.avoidance import Avoid, Vehicle
from roadstar.queries.models import Query
from roadstar.workspace import Workspace

_FEW_VERTICES = 10_000  # or a hundredth of the graph, if that is more
_NOTHING = np.empty(0, np.int64)


class Budget(NamedTuple):
    """What one query may spend. Past it, the query raises SearchLimitError."""

    settled: int = 2**62
    may_customise: bool = True


class _Sizes(NamedTuple):
    """What a vehicle's sizes close, set against the profile's own vehicle."""

    vertices: Array
    arcs: Array
    replaces_default: bool  # It passes somewhere that the default cannot, so these are all that it closes.


class Scenarios:
    """All conditions for one profile and metric, under one state of traffic."""

    def __init__(self, built: Conditions, traffic: Traffic | None, cache: MetricCache) -> None:
        self._cache, self._traffic_closed = cache, _NOTHING if traffic is None else traffic.closed_vertices
        self.usual = built if traffic is None else _under_traffic(built, traffic)
        self._pending = self._traffic_closed if built.metric == "distance" else _NOTHING  # closed, but not in `usual`
        self._sizes = lru_cache(64)(lambda sizes: _compare_sizes(built, dict(sizes)))

    def conditions(self, query: Query, workspace: Workspace, budget: Budget) -> Conditions:
        if query.avoid is None and query.vehicle is None and not len(self._pending):
            return self.usual
        avoid, network = query.avoid or Avoid(), self.usual.profile.network
        sizes = self._sizes(tuple((query.vehicle or Vehicle()).model_dump(exclude_none=True).items()))
        flags = sum(CLASS_FLAGS[name] for name in set(avoid.classes))
        avoided = self._avoided_vertices(avoid, workspace, budget)
        few = 0 if query.needs_shortcuts else max(_FEW_VERTICES, len(network.vertices.dart) // 100)

        if len(avoided) > few:
            return self._customised(flags, sizes, np.unique(avoided), budget)
        # Many requests share the rest. Where it needs a metric, one serves them all, whatever each avoids on top.
        if flags or sizes.replaces_default or len(sizes.vertices) + len(sizes.arcs) + len(self._pending) > few:
            base, closure = self._customised(flags, sizes, _NOTHING, budget), closure_of(network, avoided)
        else:
            vertices = np.concatenate([avoided, sizes.vertices, self._pending])
            base, closure = self.usual, closure_of(network, vertices, sizes.arcs)
        return replace(base, closure=closure) if len(closure.vertices) or len(closure.arcs) else base

    def _avoided_vertices(self, avoid: Avoid, workspace: Workspace, budget: Budget) -> Array:
        roads, profile = self.usual.roads, self.usual.profile
        edges, allowance = [], budget.settled
        for polygon in polygons_of(avoid.areas):
            touching, looked_at = edges_touching(polygon, roads.points, profile, workspace.edge_marks, allowance)
            edges.append(touching)
            allowance -= looked_at
        if avoid.ways:
            edges.append(profile.network.edges.of_ways(roads.ways.with_ids(np.array(avoid.ways))[0])[0])
        return profile.network.edges.vertices(np.concatenate(edges)) if edges else _NOTHING

    def _customised(self, flags: int, sizes: _Sizes, vertices: Array, budget: Budget) -> Conditions:
        def make() -> Conditions:
            usual, profile = self.usual, self.usual.profile
            network = profile.network
            costs = price(network, usual.metric, usual.costs.vertex_duration) if sizes.replaces_default else usual.costs
            classed = network.edges.vertices(np.flatnonzero(network.edges.flags & flags))
            closed = np.concatenate([classed, vertices, sizes.vertices, self._traffic_closed])
            costs = with_closed(costs, closure_of(network, closed, sizes.arcs))
            shortcuts = customise(profile.topology, network, costs)
            return replace(usual, costs=costs, heuristics=usual.heuristics._replace(shortcuts=shortcuts))

        contents = sizes.vertices.tobytes(), sizes.arcs.tobytes(), vertices.tobytes()
        key = self.usual.profile.name, self.usual.metric, flags, sizes.replaces_default, contents
        return self._cache.get(key, make, budget.may_customise)


def _compare_sizes(built: Conditions, sizes: dict[str, float]) -> _Sizes:
    network, default = built.profile.network, built.profile.facts.vehicle
    default_vertices, default_arcs = too_small_for(network, default)
    vertices, arcs = too_small_for(network, default | sizes)
    if not (np.isin(default_vertices, vertices).all() and np.isin(default_arcs, arcs).all()):
        return _Sizes(vertices, arcs, True)
    return _Sizes(np.setdiff1d(vertices, default_vertices), np.setdiff1d(arcs, default_arcs), False)


def _under_traffic(built: Conditions, traffic: Traffic) -> Conditions:
    if built.metric == "distance":
        return replace(built, costs=built.costs._replace(vertex_duration=traffic.costs.vertex_duration))
    # A road that is faster than it was built would break the stored bounds, so they shrink to match.
    share, (circle, landmarks, *_) = traffic.cheapest_share.item(), built.heuristics
    heuristics = built.heuristics._replace(
        great_circle=circle._replace(cost_per_metre=circle.cost_per_metre * share),
        landmarks=landmarks._replace(unit=landmarks.unit * share),
        shortcuts=traffic.shortcuts,
    )
    return replace(built, costs=traffic.costs, heuristics=heuristics)
