"""The library's front door."""

from collections.abc import Callable, Iterable, Sequence
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Never, Self

import numpy as np

from roadstar.api.options import (
    Accuracies,
    Approaches,
    AvoidOptions,
    Bearings,
    Moment,
    PointLike,
    Radiuses,
    Times,
    VehicleOptions,
)
from roadstar.api.parsing import Model, parse
from roadstar.api.queries import (
    DEFAULT_RADIUS_M,
    Algorithm,
    GeometryFormat,
    HeuristicName,
    IsochroneDirection,
    IsochroneQuery,
    NearestQuery,
    RouteQuery,
    Snapping,
    TableQuery,
    TripEnd,
    TripQuery,
    TripStart,
    VoiceUnits,
)
from roadstar.api.results import Match, NearbyRoads, Route, Table, Trip
from roadstar.api.traces import MatchQuery
from roadstar.core.errors import InvalidRequestError
from roadstar.engine import Engine
from roadstar.graph.export import junction_graph
from roadstar.graph.metric import MetricName
from roadstar.languages.tags import ENGLISH
from roadstar.traffic.metric import apply_reports
from roadstar.traffic.reports import merged
from roadstar.updates.reading import Speeds, read_speeds

if TYPE_CHECKING:
    from networkx import MultiDiGraph


class Router:
    """Answers queries on one graph. It is safe to share between threads.

    A point is `(lon, lat)` or `{"lon": ..., "lat": ...}`. Options have the names and values of the HTTP API.
    Any other option is an error to a type checker, and raises InvalidRequestError.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def open(cls, directory: str | PathLike[str]) -> Self:
        """Map a graph directory into memory."""
        return cls(Engine.open(Path(directory)))

    @property
    def profiles(self) -> list[str]:
        """The graph's profiles. The first is the default."""
        return list(self._engine.graph.profiles)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north. West exceeds east on a map that crosses the antimeridian."""
        return self._engine.graph.manifest.bounds

    def route(
        self,
        points: Iterable[PointLike],
        *,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: Moment | None = None,
        arrive_by: Moment | None = None,
        avoid: AvoidOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        algorithm: Algorithm = "auto",
        heuristic: HeuristicName = "auto",
        weight: float | None = None,
        geometry: GeometryFormat = "geojson",
        simplify: bool = False,
        heading: float | None = None,
        continue_straight: bool = False,
        pass_through: Iterable[int] | None = None,
        steps: bool = False,
        language: str = ENGLISH,
        roundabout_exits: bool = False,
        voice_instructions: bool = False,
        banner_instructions: bool = False,
        voice_units: VoiceUnits | None = None,
        details: bool = False,
        annotations: bool = False,
        speed_annotations: bool = False,
        alternatives: int = 0,
        trace: bool = False,
        **unknown: Never,
    ) -> Route:
        """The best route through two or more points. Naming a `heuristic` or a `weight` selects A*."""
        return self._engine.route(_query(RouteQuery, locals()))

    def trip(
        self,
        points: Iterable[PointLike],
        *,
        roundtrip: bool = True,
        start: TripStart = "first",
        end: TripEnd = "any",
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: Moment | None = None,
        arrive_by: Moment | None = None,
        avoid: AvoidOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        algorithm: Algorithm = "auto",
        heuristic: HeuristicName = "auto",
        weight: float | None = None,
        geometry: GeometryFormat = "geojson",
        simplify: bool = False,
        heading: float | None = None,
        continue_straight: bool = False,
        pass_through: Iterable[int] | None = None,
        steps: bool = False,
        language: str = ENGLISH,
        roundabout_exits: bool = False,
        voice_instructions: bool = False,
        banner_instructions: bool = False,
        voice_units: VoiceUnits | None = None,
        details: bool = False,
        annotations: bool = False,
        speed_annotations: bool = False,
        alternatives: int = 0,
        trace: bool = False,
        **unknown: Never,
    ) -> Trip:
        """The route that visits all points in the best order. That is exact for up to 12 of them."""
        return self._engine.trip(_query(TripQuery, locals()))

    def match(
        self,
        points: Iterable[PointLike],
        times: Times | None = None,
        *,
        accuracy_m: Accuracies | None = None,
        max_gap_s: float | None = None,
        stops: Iterable[int] | None = None,
        profile: str | None = None,
        metric: MetricName = "time",
        avoid: AvoidOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        geometry: GeometryFormat = "geojson",
        simplify: bool = False,
        steps: bool = False,
        language: str = ENGLISH,
        roundabout_exits: bool = False,
        voice_instructions: bool = False,
        banner_instructions: bool = False,
        voice_units: VoiceUnits | None = None,
        details: bool = False,
        annotations: bool = False,
        speed_annotations: bool = False,
        **unknown: Never,
    ) -> Match:
        """The roads that a GPS trace followed. A time is a number of seconds, a datetime, or ISO 8601."""
        return self._engine.match(_query(MatchQuery, locals()))

    def table(
        self,
        sources: Iterable[PointLike],
        destinations: Iterable[PointLike] | None = None,
        *,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: Moment | None = None,
        arrive_by: Moment | None = None,
        avoid: AvoidOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        **unknown: Never,
    ) -> Table:
        """Durations and distances from each source to each destination, or to each source."""
        return self._engine.table(_query(TableQuery, locals()))

    def nearest(
        self,
        point: PointLike,
        *,
        count: int = 1,
        profile: str | None = None,
        metric: MetricName = "time",
        avoid: AvoidOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        **unknown: Never,
    ) -> NearbyRoads:
        """Where a point snaps to, followed by the next nearest roads up to `count`."""
        return self._engine.nearest(_query(NearestQuery, locals()))

    def isochrone(
        self,
        point: PointLike,
        *,
        limits_s: Iterable[float] | None = None,
        limits_m: Iterable[float] | None = None,
        direction: IsochroneDirection = "outbound",
        profile: str | None = None,
        metric: MetricName | None = None,
        depart_at: Moment | None = None,
        arrive_by: Moment | None = None,
        avoid: AvoidOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        **unknown: Never,
    ) -> dict[str, Any]:
        """A GeoJSON FeatureCollection with the area within reach for each of `limits_s` or `limits_m`.

        The metric is by default the one that the limits measure.
        """
        return self._engine.isochrone(_query(IsochroneQuery, locals()))

    def with_traffic(self, speeds: Speeds, *, profile: str | Sequence[str] | None = None) -> Self:
        """A router on which these speeds replace any earlier ones of the profile. This one stays as it is.

        A speed is `{"way": id, "kmh": 30}`, with a `direction` if it holds one way only, or
        `{"from_node": id, "to_node": id, "kmh": 30}`. 0 km/h closes. `speeds` may also be any document that
        `/v1/traffic` takes, or the path of one. `profile` may be a list, or `*` for all.
        """
        engine, update = self._engine, read_speeds(speeds)
        if np.isfinite(update.reports["expires_at"]).any():
            raise InvalidRequestError("ttl_s: a Router never changes, so its speeds cannot expire")
        reports = merged(update.reports)
        traffic = dict(engine.traffic)
        for name in engine.profile_names(profile, update.profile):
            traffic[name] = apply_reports(engine.graph.roads, engine.profile(name), reports)
        return type(self)(engine.with_traffic(traffic))

    def to_networkx(self, *, profile: str | None = None) -> "MultiDiGraph[int]":
        """Junctions and roads in OSMnx's form. It has no place for turn restrictions, turn costs or barriers."""
        return junction_graph(self._engine.graph.roads, self._engine.profile(profile).network)


def _defaults_of(method: Callable[..., object]) -> list[tuple[str, object]]:
    _self, *named, _unknown = signature(method).parameters.values()
    return [(parameter.name, parameter.default) for parameter in named]


_DEFAULTS: dict[type, list[tuple[str, object]]] = {
    RouteQuery: _defaults_of(Router.route),
    TripQuery: _defaults_of(Router.trip),
    MatchQuery: _defaults_of(Router.match),
    TableQuery: _defaults_of(Router.table),
    NearestQuery: _defaults_of(Router.nearest),
    IsochroneQuery: _defaults_of(Router.isochrone),
}


def _query(model: type[Model], arguments: dict[str, Any]) -> Model:
    """Validate the arguments of a call. Options at their defaults are left to the model, which is quicker."""
    given = arguments["unknown"]
    for name, default in _DEFAULTS[model]:
        if arguments[name] is not default:
            given[name] = arguments[name]
    return parse(model, given)
