"""Testing what is learnt on rides that it has not seen, from end to end and by the real router."""

import io
import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.queries import RouteQuery
from roadstar.api.results import Route
from roadstar.core.arrays import Array
from roadstar.core.errors import NoRoadNearbyError, NoRouteError
from roadstar.core.units import PACE_AT_1_KMH
from roadstar.engine import Engine
from roadstar.storage.graph import Graph, ProfileGraph
from roadstar.timing.typical import NO_TYPICAL_SPEEDS, TypicalSpeeds
from roadstar_preprocessing.learning.rides import Ride
from roadstar_preprocessing.profiles.schema import Profile
from roadstar_preprocessing.speeds.patterns import ProfileRoads, typical_speeds
from roadstar_preprocessing.speeds.table import parse_speed_table

# A ride is *direct* if it is about as long as the route between its ends. Only then should the two take as long.
MIN_DIRECT_S, MAX_DETOUR = 120, 1.25


class Score(NamedTuple):
    mean_error: float  # as a share of the true time
    median_ratio: float  # to the true time

    @classmethod
    def of(cls, ratios: Array) -> "Score":
        return cls(float(np.nanmean(np.abs(ratios - 1))), float(np.nanmedian(ratios)))


class Predictor:
    """It routes on a graph as if that had been built with other typical speeds."""

    def __init__(self, graph: Graph, profile: ProfileGraph) -> None:
        assert graph.time_zones
        self._graph = graph
        self._profile = profile
        vertices, first_vertex = profile.network.vertices, profile.network.edges.dart_first_vertex[:-1]
        kmh = np.rint(vertices.length / vertices.duration * PACE_AT_1_KMH).clip(min=1)
        definition = Profile.model_validate(profile.metadata.definition)
        dart_kmh = kmh.take(first_vertex, mode="clip")
        self._roads = ProfileRoads(graph.roads, graph.time_zones, profile.network, definition, dart_kmh)

    def direct_rides(self, rides: list[Ride]) -> tuple[list[Ride], Array]:
        """And the ratio of the built time of each to its true time."""
        engine = self._engine(NO_TYPICAL_SPEEDS)
        routed = ((ride, _route(engine, ride)) for ride in rides if ride.duration_s >= MIN_DIRECT_S)
        direct = [(ride, route) for ride, route in routed if route and _is_direct(ride, route)]
        return [ride for ride, _ in direct], np.array([route.duration_s / ride.duration_s for ride, route in direct])

    def ratios(self, lines: Iterable[str], rides: list[Ride]) -> Array:
        """Of the time of each under a table of speeds, to its true time. NaN if it then meets a closed road."""
        table = parse_speed_table(io.StringIO("".join(lines)))
        engine = self._engine(typical_speeds(table, self._roads, Counter()))
        routes = [_route(engine, ride) for ride in rides]
        predicted_s = np.array([route.duration_s if route else math.nan for route in routes])
        ratios: Array = predicted_s / [ride.duration_s for ride in rides]
        return ratios

    def _engine(self, speeds: TypicalSpeeds) -> Engine:
        """With little room for metrics, it makes that of an hour only where many rides pay for it."""
        profile = self._profile._replace(typical_speeds=speeds)
        return Engine(self._graph._replace(profiles={profile.name: profile}), cached_metrics=1)


def _route(engine: Engine, ride: Ride) -> Route | None:
    try:
        return engine.route(parse(RouteQuery, {"points": ride.ends, "depart_at": ride.departure, "geometry": "none"}))
    except (NoRouteError, NoRoadNearbyError):
        return None


def _is_direct(ride: Ride, route: Route) -> bool:
    return route.distance_m / MAX_DETOUR <= ride.distance_m <= route.distance_m * MAX_DETOUR
