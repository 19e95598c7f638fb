"""The pairs of a call, and what is found for a part of them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from roadstar.api.bulk_queries import PairsQuery
from roadstar.bulk.climbs import climbs_of
from roadstar.bulk.lines import lines_of
from roadstar.bulk.paths import PairPaths, paths_between
from roadstar.bulk.points import CallPoints, order_along_a_curve
from roadstar.bulk.timed_paths import timed_paths_between
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.engine import Engine
from roadstar.graph.heights import Climb
from roadstar.query.graph import relief_of
from roadstar.query.walks import walks_to
from roadstar.storage.graph import Graph

_PAIRS_AT_ONCE = 256
_TIMED_PAIRS_AT_ONCE = 32


class RouteRows(NamedTuple):
    """NaN, and None for a line, where a pair has no route."""

    measures: Array  # [measure, pair], as `measure_names` lists them
    geometry: Array


def measure_names(graph: Graph) -> list[str]:
    return ["duration_s", "distance_m", *(Climb._fields if graph.elevation else ())]


class Pairs:
    """Each origin goes with the destination in the same place. A single point goes with all of the other side."""

    def __init__(self, engine: Engine, query: PairsQuery, points: CallPoints) -> None:
        self._engine, self._query, self._points = engine, query, points
        self.network = engine.profile(query.profile).network
        origins, destinations = points.origins.size, points.destinations.size
        if origins != destinations and 1 not in (origins, destinations):
            raise InvalidRequestError(
                f"origins, destinations: there are {origins:,} of the one and {destinations:,} of the other. "
                "Give as many of each, or a single point for one side."
            )
        self.count = destinations if origins == 1 else origins

        self._find: Callable[[PairsQuery], PairPaths]
        if query.depart_at or query.arrive_by:
            engine.when(query)  # The graph may lack what it takes.
            self._find, self.at_once = lambda part: timed_paths_between(engine, part), _TIMED_PAIRS_AT_ONCE
        else:
            context = engine.held_for_all_threads(query)
            self._find, self.at_once = lambda part: paths_between(context(), part), _PAIRS_AT_ONCE

    def order(self) -> Array:
        """By the district of the origin, and then by the destination, so that a part's routes lie close together."""
        starts, ends = self._points.locations[self.positions(np.arange(self.count))]
        district = np.empty(self.count, np.int64)
        district[order_along_a_curve(starts)] = np.arange(self.count) // math.isqrt(1 + self.count * self.at_once)
        by_destination = order_along_a_curve(ends)
        return by_destination[np.argsort(district[by_destination], kind="stable")]

    def positions(self, pairs: Array) -> Array:
        """[origin or destination, pair]"""
        origins, destinations = self._points.origins.size, self._points.destinations.size
        return np.stack([pairs % origins, origins + pairs % destinations])

    def paths(self, pairs: Array) -> PairPaths:
        return self._find(self._query.with_fields(**self._points.table_fields(*self.positions(pairs))))

    def rows(self, pairs: Array, found: PairPaths) -> RouteRows:
        query, given = self._query, self._points.locations[self.positions(pairs)]
        is_walked = (given[0] != given[1]).any(axis=1)  # As in a table.
        walks = walks_to(found.snaps, query.walk_kmh)
        duration = found.paths["duration"] + walks.duration.sum(axis=0) * is_walked
        distance = found.paths["distance"] + walks.distance.sum(axis=0) * is_walked

        lines = np.full(len(pairs), None)
        if query.geometry:
            given[(walks.distance == 0) | ~is_walked] = np.nan
            lines = lines_of(self._engine.graph.roads.points, self.network, found, given)
        measures = np.where(found.has_route, [duration / TICKS_PER_SECOND, distance / CM_PER_METRE], np.nan)
        if relief := relief_of(self._engine.graph, self.network):
            measures = np.concatenate([measures, climbs_of(relief, found)])
        return RouteRows(measures, lines)
