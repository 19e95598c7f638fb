"""The replies of the native API, as the routes declare them. Endpoints write them without these models, for speed."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from roadstar.api.results import Leg, NearbyRoad, Notice, Search, TimedLeg, Tracepoint, Waypoint
from roadstar_service.http.problems import Code


class Document(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)


class LineString(Document):
    type: Literal["LineString"]
    coordinates: list[tuple[float, float]]


class MultiLineString(Document):
    type: Literal["MultiLineString"]
    coordinates: list[list[tuple[float, float]]]


class IsochroneArea(Document):
    type: Literal["MultiPolygon"]
    coordinates: list[list[list[tuple[float, float]]]]


class ClassDistances(Document):
    """Metres. A road may be of several classes."""

    toll: float
    motorway: float
    ferry: float
    tunnel: float
    unpaved: float
    steps: float


class Path(Document):
    duration_s: float
    distance_m: float
    cost: float
    """The minimised value, in the metric's seconds or metres. It includes preferences and penalties."""
    geometry: LineString | str | None
    legs: list[TimedLeg | Leg]
    class_distances_m: ClassDistances
    ascent_m: float | None = None
    """Only where the graph has elevation, like the next."""
    descent_m: float | None = None
    elevations_m: list[float | None] | None = None
    """With `elevation`, the height of each point of the line; null where it is unknown."""


class Alternative(Path):
    departure: datetime | None = None
    """With `depart_at` or `arrive_by` only. Each time has the UTC offset of its place."""
    arrival: datetime | None = None


class RouteReply(Alternative):
    waypoints: list[Waypoint]
    search: Search
    warnings: list[Notice]
    alternatives: list[Alternative]
    trace: MultiLineString | None = None
    """The roads that the search settled, in order."""


class TripReply(RouteReply):
    order: list[int]
    """The positions of the points, as they are visited. The waypoints and the legs follow it."""


class ObservedSpeed(Document):
    """On one segment, without the time for turns. `/v1/traffic` takes it as it is."""

    way: int
    direction: Literal["forward", "backward"]
    from_node: int
    to_node: int
    kmh: float


class Matching(Path):
    confidence: float
    """From 0 to 1: the chance that at least nine tenths of it are right."""
    waypoints: list[Tracepoint]
    """The ends of its legs."""
    speeds: list[ObservedSpeed]
    """Empty without `times`."""


class MatchReply(Document):
    matchings: list[Matching]
    tracepoints: list[Tracepoint | None]
    """One for each point; null if it was left out."""
    warnings: list[Notice]


class TableReply(Document):
    durations_s: list[list[float | None]]
    """A row for each source; null where there is no route."""
    distances_m: list[list[float | None]]
    sources: list[Waypoint | None]
    """Null only where `strict` is false, for a point with no road."""
    destinations: list[Waypoint | None]
    warnings: list[Notice]


class NearestReply(Document):
    waypoints: list[NearbyRoad]
    warnings: list[Notice]


class IsochroneLimit(Document):
    """It has the one that was asked for."""

    limit_s: float | None = None
    limit_m: float | None = None


class Isochrone(Document):
    type: Literal["Feature"]
    properties: IsochroneLimit
    geometry: IsochroneArea


class IsochroneReply(Document):
    type: Literal["FeatureCollection"]
    features: list[Isochrone]
    """One for each limit, in the order asked."""
    warnings: list[Notice]


class FeedStatus(Document):
    source: str
    checked_at: str
    applied_at: str | None
    error: str | None


class RefusedUpdate(Document):
    at: str
    detail: str


class TrafficReply(Document):
    profile: str
    profiles: list[str]
    """All that were named. `speeds` are those of the first."""
    version: int
    """Rises with each change, to any profile."""
    updated_at: str | None
    applied: int
    """How many speeds found a road, in any of the profiles: of those just sent, or else of all in force."""
    unmatched_count: int
    unmatched: list[dict[str, Any]]
    """The first thousand that found no road. They are kept, as a later map may have it."""
    speeds_count: int
    speeds: list[dict[str, Any]]
    """The first thousand in force."""
    feed: FeedStatus | None
    last_error: RefusedUpdate | None


class Versioned(Document):
    """An answer that a client keeps is out of date once either of these has changed."""

    build: str
    """Changes whenever the graph is built again."""
    traffic_version: int
    """The `version` of `/v1/traffic`, which rises with each change. It is 0 while traffic is off."""


class InfoReply(Versioned):
    format: str
    format_version: int
    built_at: str
    built_with: str
    source: str
    attribution: str
    bounds: tuple[float, float, float, float]
    """West, south, east, north."""
    driving_side: str
    """That of most roads."""
    units: dict[str, str]
    bytes: int
    ways: int
    dropped: dict[str, int]
    notes: list[str]
    profiles: dict[str, dict[str, Any]]
    """The size of each profile's network, and its `metrics`. The first is the default."""
    layers: list[str]
    """The optional data that the graph has, such as `elevation` and `time zones`."""
    languages: list[str]
    """Those that directions can be given in."""
    example: list[tuple[float, float]]
    """Two points that have a route."""


class Status(Document):
    status: str


class Problem(Document):
    type: str
    title: str
    status: int
    code: Code
    """Stable, for programs to act on."""
    detail: str
    """Names the cause and the field."""
