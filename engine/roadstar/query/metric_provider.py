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

from roadstar.api.areas import polygons_of
from roadstar.api.avoidance import Avoid, Vehicle
from roadstar.api.queries import Query
from roadstar.cch.customisation import customise
from roadstar.core.arrays import Array, distinct
from roadstar.graph.closures import NOTHING, closure_of, with_closed
from roadstar.graph.network import CLASS_FLAGS, TOLL, Network
from roadstar.graph.vehicles import Obstacles, obstacles_to, vehicle_metric
from roadstar.query.budget import Budget
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.metric_cache import MetricCache
from roadstar.query.workspace import Workspace
from roadstar.spatial.polygons import edges_touching
from roadstar.storage.graph import ProfileGraph
from roadstar.traffic.metric import Traffic

# An overlay may close this many vertices, or one in so many of the graph's if that is more.
_MAX_OVERLAY_VERTICES = 10_000
_MAX_OVERLAY_ONE_IN = 100
_REMEMBERED_VEHICLES = 64


class _VehicleClosure(NamedTuple):
    """What a vehicle's sizes close, set against the profile's own vehicle."""

    vertices: Array
    arcs: Array
    local_entries: Array
    replaces_default: bool  # It passes somewhere that the default cannot, so these are all that it closes.


class _Avoidance(NamedTuple):
    class_flags: int
    vehicle: _VehicleClosure
    vertices: Array  # of areas and ways: each once, in order


class MetricProvider:
    """The query graphs of one profile and metric, under one state of traffic."""

    def __init__(self, built: QueryGraph, traffic: Traffic | None, cache: MetricCache) -> None:
        self._cache = cache
        self._usual = built if traffic is None else _under_traffic(built, traffic)
        self._closed_by_traffic = NOTHING if traffic is None else traffic.closed_vertices
        # Traffic customises the time metric only, so under the other its closures are still to be applied.
        self._still_to_close = self._closed_by_traffic if built.metric_name == "distance" else NOTHING
        self._vehicle_closure = lru_cache(_REMEMBERED_VEHICLES)(
            lambda sizes: _compare_with_default(built.profile, dict(sizes))
        )

    def with_cache(self, cache: MetricCache) -> "MetricProvider":
        provider = copy(self)
        provider._cache = cache
        return provider

    def query_graph(self, query: Query, workspace: Workspace, budget: Budget) -> QueryGraph:
        if query.avoid is None and query.vehicle is None and not len(self._still_to_close):
            return self._usual
        network = self._usual.network
        avoidance = self._avoidance(query, workspace, budget)
        vehicle = avoidance.vehicle
        overlay_room = _overlay_room(query, network)
        if len(avoidance.vertices) > overlay_room:
            return self._customised(avoidance, budget)

        # Many requests share the rest. Where it needs a metric, one serves them all, whatever each avoids on top.
        shared_count = len(vehicle.vertices) + len(vehicle.arcs) + len(self._still_to_close)
        if avoidance.class_flags or vehicle.replaces_default or shared_count > overlay_room:
            base = self._customised(avoidance._replace(vertices=NOTHING), budget)
            overlay = closure_of(network, avoidance.vertices)
        else:
            base = self._usual
            vertices = np.concatenate([avoidance.vertices, vehicle.vertices, self._still_to_close])
            overlay = closure_of(network, vertices, vehicle.arcs)
        return replace(base, overlay=overlay) if len(overlay.vertices) or len(overlay.arcs) else base

    def _avoidance(self, query: Query, workspace: Workspace, budget: Budget) -> _Avoidance:
        avoid = query.avoid or Avoid()
        sizes = (query.vehicle or Vehicle()).model_dump(exclude_none=True)
        return _Avoidance(
            class_flags=sum(CLASS_FLAGS[name] for name in set(avoid.classes)),
            vehicle=self._vehicle_closure(tuple(sizes.items())),
            vertices=_avoided_vertices(Context(self._usual, workspace, budget), avoid),
        )

    def _customised(self, avoidance: _Avoidance, budget: Budget) -> QueryGraph:
        vehicle = avoidance.vehicle
        key = (
            self._usual.metric_name,
            avoidance.class_flags,
            avoidance.vertices.tobytes(),
            vehicle.vertices.tobytes(),
            vehicle.arcs.tobytes(),
            vehicle.local_entries.tobytes(),
            vehicle.replaces_default,
        )
        make = partial(self._customise, avoidance)
        return self._cache.get((self._usual.profile.name, key), make, may_wait=budget.may_customise)

    def _customise(self, avoidance: _Avoidance) -> QueryGraph:
        usual, network = self._usual, self._usual.network
        vehicle = avoidance.vehicle
        metric = usual.metric
        if vehicle.replaces_default:
            metric = vehicle_metric(network, usual.metric_name, metric.vertex_duration, Obstacles(*vehicle[:3]))

        of_classes = network.edges.vertices(np.flatnonzero(network.edges.flags & avoidance.class_flags))
        closed = np.concatenate([of_classes, avoidance.vertices, vehicle.vertices, self._closed_by_traffic])
        booths = network.toll_arcs if avoidance.class_flags & TOLL else NOTHING
        metric = with_closed(metric, closure_of(network, closed, np.concatenate([vehicle.arcs, booths])))
        shortcuts = customise(usual.profile.topology, network, metric)
        return replace(usual, metric=metric, hierarchy=usual.hierarchy._replace(shortcuts=shortcuts))


def _overlay_room(query: Query, network: Network) -> int:
    """How much an overlay may close. A search along shortcuts would not see one at all."""
    if query.needs_shortcuts:
        return 0
    return max(_MAX_OVERLAY_VERTICES, len(network.vertices.dart) // _MAX_OVERLAY_ONE_IN)


def _avoided_vertices(context: Context, avoid: Avoid) -> Array:
    edges = context.graph.network.edges
    avoided = edges_touching(polygons_of(avoid.areas), edges, context.range_search(), context.budget.settled)
    if avoid.ways:
        ways, _ = context.graph.roads.ways.with_ids(distinct(np.array(avoid.ways)))
        way_edges, _ = edges.of_ways(ways)
        avoided.append(way_edges)
    return edges.vertices(distinct(np.concatenate(avoided))) if avoided else NOTHING


def _compare_with_default(profile: ProfileGraph, sizes: dict[str, float]) -> _VehicleClosure:
    default = obstacles_to(profile.network, profile.vehicle)
    own = obstacles_to(profile.network, profile.vehicle | sizes)
    is_stricter = np.isin(default.vertices, own.vertices).all() and np.isin(default.arcs, own.arcs).all()
    if not (is_stricter and np.array_equal(default.local_entries, own.local_entries)):
        return _VehicleClosure(*own, replaces_default=True)
    further_vertices = np.setdiff1d(own.vertices, default.vertices)
    further_arcs = np.setdiff1d(own.arcs, default.arcs)
    return _VehicleClosure(further_vertices, further_arcs, NOTHING, replaces_default=False)


def _under_traffic(built: QueryGraph, traffic: Traffic) -> QueryGraph:
    if built.metric_name == "distance":
        return replace(built, metric=built.metric._replace(vertex_duration=traffic.metric.vertex_duration))
    # A road that is faster than it was built would break the stored bounds, so they shrink to match.
    share = traffic.cheapest_share.item()
    return replace(
        built,
        metric=traffic.metric,
        hierarchy=built.hierarchy._replace(shortcuts=traffic.shortcuts),
        great_circle=built.great_circle._replace(cost_per_metre=built.great_circle.cost_per_metre * share),
        landmarks=built.landmarks._replace(unit=built.landmarks.unit * share),
    )
