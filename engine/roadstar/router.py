"""The library's front door."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Never, Self

import numpy as np

from roadstar.api.arguments import Defaults, defaults_of, fields_of
from roadstar.api.options import (
    Accuracies,
    Approaches,
    AvoidOptions,
    Bearings,
    DiscourageOptions,
    ManyPoints,
    MomentLike,
    PointLike,
    PointsLike,
    Radiuses,
    Times,
    VehicleOptions,
)
from roadstar.api.parsing import Model, parse
from roadstar.api.point_sets import is_frame, read_point_set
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
from roadstar.api.results import Isochrone, Match, NearbyRoads, Route, Table, Trip
from roadstar.api.traces import MatchQuery
from roadstar.bulk.table import labelled_table
from roadstar.bulk_router import BulkRouter
from roadstar.core.errors import InvalidRequestError
from roadstar.engine import Engine
from roadstar.graph.export import junction_graph
from roadstar.graph.metric import MetricName
from roadstar.languages.tags import ENGLISH
from roadstar.reopening import EngineAddress
from roadstar.traffic.metric import apply_reports
from roadstar.traffic.reports import merged
from roadstar.updates.reading import SpeedsLike, read_speeds

if TYPE_CHECKING:
    from networkx import MultiDiGraph
    from pandas import DataFrame


class Router(BulkRouter):
    """Answers queries on one graph. It is safe to share between threads, and can be pickled for other processes.

    A point is `(lon, lat)`, `{"lon": ..., "lat": ...}` or one of Shapely's; a polygon stands for a point inside it.
    Several may be a GeoSeries or a GeoDataFrame, in any CRS. Options have the names and values of the HTTP API.
    Any other option is an error to a type checker, and raises InvalidRequestError.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __reduce__(self) -> tuple[Any, ...]:
        """Its graph stays on disk, where the other process must find the same build at the same path."""
        return _reopened, (type(self), EngineAddress.of(self._engine))

    def __copy__(self) -> Self:
        return type(self)(self._engine)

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
        points: PointsLike,
        *,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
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
        elevation: bool = False,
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
        points = _listed(points)
        return self._engine.route(_query(RouteQuery, locals()))

    def trip(
        self,
        points: PointsLike,
        *,
        roundtrip: bool = True,
        start: TripStart = "first",
        end: TripEnd = "any",
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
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
        elevation: bool = False,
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
        points = _listed(points)
        return self._engine.trip(_query(TripQuery, locals()))

    def match(
        self,
        points: PointsLike,
        times: Times | None = None,
        *,
        accuracy_m: Accuracies | None = None,
        max_gap_s: float | None = None,
        stops: Iterable[int] | None = None,
        profile: str | None = None,
        metric: MetricName = "time",
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        geometry: GeometryFormat = "geojson",
        simplify: bool = False,
        elevation: bool = False,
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
        points = _listed(points)
        return self._engine.match(_query(MatchQuery, locals()))

    def table(
        self,
        sources: ManyPoints,
        destinations: ManyPoints | None = None,
        *,
        strict: bool = True,
        walk_kmh: float | None = None,
        profile: str | None = None,
        metric: MetricName = "time",
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        **unknown: Never,
    ) -> Table:
        """Durations and distances from each source to each destination, or to each source.

        With `strict=False`, a point with no road gives empty cells, and the call one warning.
        """
        fields = fields_of(_DEFAULTS[TableQuery], locals())
        if strict is True and type(sources) is list and (destinations is None or type(destinations) is list):
            return self._engine.table(parse(TableQuery, fields))
        table, losses = labelled_table(self._engine, fields)
        losses.warn()
        return table

    def nearest(
        self,
        point: PointLike,
        *,
        count: int = 1,
        profile: str | None = None,
        metric: MetricName = "time",
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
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
        walk_kmh: float | None = None,
        profile: str | None = None,
        metric: MetricName | None = None,
        depart_at: MomentLike | None = None,
        arrive_by: MomentLike | None = None,
        avoid: AvoidOptions | None = None,
        discourage: DiscourageOptions | None = None,
        vehicle: VehicleOptions | None = None,
        radius_m: float | None = DEFAULT_RADIUS_M,
        snapping: Snapping = "default",
        radiuses_m: Radiuses | None = None,
        bearings: Bearings | None = None,
        approaches: Approaches | None = None,
        **unknown: Never,
    ) -> Isochrone:
        """A GeoJSON FeatureCollection with the area within reach for each of `limits_s` or `limits_m`.

        The metric is by default the one that the limits measure.
        """
        return self._engine.isochrone(_query(IsochroneQuery, locals()))

    def with_traffic(self, speeds: "SpeedsLike | DataFrame", *, profile: str | Sequence[str] | None = None) -> Self:
        """A router on which these speeds replace any earlier ones of the profile. This one stays as it is.

        A speed is `{"way": id, "kmh": 30}`, with a `direction` if it holds one way only, or
        `{"from_node": id, "to_node": id, "kmh": 30}`. 0 km/h closes. `speeds` may also be any document that
        `/v1/traffic` takes, or the path of one. `profile` may be a list, or `*` for all.

        A frame is keyed by `u`, `v` and `key`, like the edges of `to_networkx` for the first of the profiles. It has
        a `speed_kph` or a `travel_time`.
        """
        engine = self._engine
        if is_frame(speeds):
            from roadstar.updates.frames import read_frame

            update = read_frame(engine.graph.roads, engine.profile(engine.profile_names(profile)[0]).network, speeds)
        else:
            update = read_speeds(speeds)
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


_DEFAULTS: dict[type, Defaults] = {
    RouteQuery: defaults_of(Router.route),
    TripQuery: defaults_of(Router.trip),
    MatchQuery: defaults_of(Router.match),
    TableQuery: defaults_of(Router.table),
    NearestQuery: defaults_of(Router.nearest),
    IsochroneQuery: defaults_of(Router.isochrone),
}


def _query(model: type[Model], arguments: dict[str, Any]) -> Model:
    return parse(model, fields_of(_DEFAULTS[model], arguments))


def _listed(points: PointsLike) -> PointsLike:
    """A frame's own rows would not tell of its CRS."""
    if type(points) is list or not is_frame(points):
        return points
    locations: list[list[float]] = read_point_set("points", points).locations.tolist()
    return locations


def _reopened(cls: type[Router], address: EngineAddress) -> Router:
    return cls(address.open())
