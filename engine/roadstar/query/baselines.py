"""The baselines of requests with a time.

A route's has the least costs of some period, for its heuristic. A table or an isochrone gets a *snapshot*, which has
the true costs of one moment.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from roadstar.cch.customisation import customise
from roadstar.cch.structure import Shortcuts
from roadstar.core.arrays import Array
from roadstar.graph.closures import Closure, through_costs, with_closed
from roadstar.graph.network import Network
from roadstar.graph.vehicles import least_metric, obstacles_to, vehicle_metric
from roadstar.query.graph import QueryGraph
from roadstar.query.metric_provider import Baseline
from roadstar.traffic.metric import Traffic


class Period(NamedTuple):
    """What holds in it."""

    key: Hashable
    network: Network
    durations: Array
    closure: Closure  # by traffic


def least_costs(built: QueryGraph, period: Period, traffic: Traffic | None, peers: Sequence[QueryGraph]) -> Baseline:
    """Closures stay out of its hierarchy, which can then outlive them. That of one of `peers` may serve."""
    graph = _with_costs(built, period, traffic)
    least = partial(least_metric, period.network, built.metric_name, period.durations)
    bounds = built.bounds.under(built.network, built.roads.points, least, built.metric_name)
    return Baseline(_customised(replace(graph, bounds=bounds), [built, *peers]), period.closure, period.key)


def snapshot(built: QueryGraph, period: Period, traffic: Traffic | None, peers: Sequence[QueryGraph]) -> Baseline:
    graph, closed_sections = _with_costs(built, period, traffic), period.closure.sections
    metric = with_closed(period.network, graph.metric, period.closure.vertices)
    through_cost = through_costs(period.network, metric, closed_sections)
    graph = replace(graph, metric=metric, through_cost=through_cost, closed_sections=closed_sections)
    return Baseline(_customised(graph, [built, *peers]), period=period.key)


def reporting(graph: QueryGraph, closure: Closure) -> QueryGraph:
    """One whose messages blame traffic for just these closures."""
    if graph.traffic is None:
        return graph
    live = graph.traffic._replace(closed_vertices=closure.vertices, closed_sections=closure.sections)
    return replace(graph, traffic=live)


def _with_costs(built: QueryGraph, period: Period, traffic: Traffic | None) -> QueryGraph:
    network, profile = period.network, built.profile._replace(network=period.network)
    metric = vehicle_metric(network, built.metric_name, period.durations, obstacles_to(network, profile.vehicle))
    graph = replace(built, profile=profile, metric=metric, through_cost=metric.arc_cost)
    return reporting(replace(graph, traffic=traffic.costs), period.closure) if traffic else graph


def _customised(graph: QueryGraph, peers: list[QueryGraph]) -> QueryGraph:
    return replace(graph, hierarchy=graph.hierarchy._replace(shortcuts=_shortcuts(graph, peers)))


def _shortcuts(graph: QueryGraph, peers: list[QueryGraph]) -> Shortcuts:
    for peer in peers:
        if np.array_equal(peer.through_cost, graph.through_cost):
            return peer.hierarchy.shortcuts
    customiser, costs = graph.profile.customiser, graph.through_cost
    return customiser.amended(graph.metric_name, costs) or customise(customiser.network(), costs)
