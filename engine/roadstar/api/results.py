"""What queries return. Fields carry the names that the HTTP API gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from roadstar.api.frames import cells_frame
from roadstar.api.gpx import NamedPoint, TrackSegment, write_gpx
from roadstar.api.plain_yaml import dump_as_dict
from roadstar.api.queries import GeometryFormat
from roadstar.api.svg import isochrone_svg, route_svg
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.graph.shapes import chained, coordinates_of, geometries_of, geometry_of

if TYPE_CHECKING:
    from pandas import DataFrame

ManeuverType: TypeAlias = Literal[
    "turn",
    "continue",
    "new name",
    "end of road",
    "fork",
    "merge",
    "on ramp",
    "off ramp",
    "notification",
    "roundabout",
    "exit roundabout",
    "depart",
    "arrive",
]
# From left to right, so that a direction's place in the list is its distance from straight on.
Modifier: TypeAlias = Literal[
    "sharp left", "left", "slight left", "straight", "slight right", "right", "sharp right", "uturn"
]
Indication: TypeAlias = Literal[Modifier, "none"]
Feature: TypeAlias = Literal["crossing", "stairs", "escalator", "lift"]
Congestion: TypeAlias = Literal["unknown", "low", "moderate", "heavy", "severe"]
_DIRECTIONS = ("forward", "backward")


@dataclass(slots=True)
class Waypoint:
    """Where a point snapped to, how far that is from the point, and the road's name."""

    location: tuple[float, float]
    distance_m: float
    name: str


@dataclass(slots=True)
class NearbyRoad(Waypoint):
    """A waypoint, with the OSM way that it lies on and the nodes at the ends of its segment."""

    way_id: int
    node_ids: list[int]


@dataclass(slots=True)
class Tracepoint(Waypoint):
    """Where a point of a trace lies on a matching, and how far along that. It had so many other likely places."""

    matchings_index: int
    along_m: float
    alternatives_count: int


@dataclass(slots=True, frozen=True)
class Notice:
    """One of a reply's `warnings`. `index` is the place in the request of the point that it is about."""

    code: Literal["on_closed_road", "cut_off", "left_out", "split", "no_road_nearby"]
    detail: str
    index: int


class NearbyRoads(list[NearbyRoad]):
    """A plain list, which also has the query's warnings."""

    warnings: Sequence[Notice] = ()


@dataclass(slots=True)
class Search:
    """How a route was found. `bound` is the proven ratio of its cost to the optimum, if there is one."""

    algorithm: str
    heuristic: str | None
    settled: int
    bound: float | None


@dataclass(slots=True)
class Maneuver:
    """In OSRM's vocabulary. Bearings are degrees clockwise from north; `exit` counts a roundabout's exits."""

    type: ManeuverType
    modifier: Modifier | None
    location: list[float]
    bearing_before: int
    bearing_after: int
    exit: int | None


@dataclass(slots=True)
class Lane:
    """Its painted arrows, and whether it leads the route's way."""

    indications: list[Indication]
    valid: bool


@dataclass(slots=True)
class Announcement:
    """What to say when the end of the step is `distance_m` away."""

    distance_m: float
    text: str


@dataclass(slots=True)
class Banner:
    """What to show of the next manoeuvre, once it is `distance_m` away. `then` is one that comes just after that.

    At a roundabout, `modifier` is the direction of its exit, and `degrees` how far round that is: 180 is straight on.
    """

    distance_m: float
    text: str
    modifier: Modifier
    secondary_text: str = ""
    degrees: int | None = None
    lanes: list[Lane] | None = None
    then: str = ""


@dataclass(slots=True)
class Step:
    """A manoeuvre, and the road from there to the next one. `lanes` are those before it, from the left."""

    instruction: str
    maneuver: Maneuver
    name: str
    ref: str
    destination: str
    mode: str
    duration_s: float
    distance_m: float
    geometry: dict[str, Any] | str | None = field(repr=False)
    intersections: Sequence[dict[str, Any]] = field(repr=False)
    driving_side: Literal["right", "left"] = field(default="right", repr=False)
    destination_ref: str = field(default="", repr=False)
    exit_number: str = field(default="", repr=False)
    exit_name: str = field(default="", repr=False)
    roundabout_name: str = field(default="", repr=False)
    feature: Feature | None = field(default=None, repr=False)
    lanes: list[Lane] | None = field(default=None, repr=False)
    voice_instructions: list[Announcement] | None = field(default=None, repr=False)
    banner_instructions: list[Banner] | None = field(default=None, repr=False)


@dataclass(slots=True)
class Stretch:
    """A part of a leg on one way. The indices are into the route's line, before any simplification."""

    way_id: int
    direction: str
    name: str
    road_class: str
    classes: list[str]
    speed_limit_kmh: float | None
    duration_s: float
    distance_m: float
    from_index: int
    to_index: int


@dataclass(slots=True)
class Annotations:
    """The OSM nodes of a leg, from the one before its start to the one after its end, and the segments between."""

    node_ids: list[int]
    durations_s: list[float]
    distances_m: list[float]
    turn_durations_s: list[float] = field(default_factory=list)
    """The time spent turning and waiting to enter each segment, which its own duration leaves out."""
    speed_limits_kmh: list[float | None] | None = None
    """With `speed_annotations`, like the next. A limit is None if it is unknown, and infinite if there is none."""
    congestion: list[Congestion] | None = None


@dataclass(slots=True)
class Leg:
    """A route from one stop to the next. The last four fields are filled on request."""

    duration_s: float
    distance_m: float
    cost: float
    summary: str = ""
    steps: list[Step] | None = field(default=None, repr=False)
    details: list[Stretch] | None = field(default=None, repr=False)
    annotations: Annotations | None = field(default=None, repr=False)

    if TYPE_CHECKING:
        departure: datetime | None = field(init=False)
        arrival: datetime | None = field(init=False)
    else:
        departure = arrival = None


@dataclass(slots=True, kw_only=True)
class TimedLeg(Leg):
    """One of a route with `depart_at` or `arrive_by`. Each time has the UTC offset of its place."""

    departure: datetime = field()
    arrival: datetime = field()


@dataclass
class Route:
    """`cost` is what was minimised, preferences and penalties included. Duration and distance hold neither."""

    duration_s: float
    distance_m: float
    cost: float
    legs: list[Leg] = field(repr=False)
    waypoints: list[Waypoint] = field(repr=False)
    search: Search
    _shapes: list[Array] = field(repr=False, compare=False)
    geometry_format: GeometryFormat = field(repr=False, compare=False)
    alternatives: list["Route"] = field(default_factory=list, repr=False)
    trace: dict[str, Any] | None = field(default=None, repr=False)
    class_distances_m: dict[str, float] = field(default_factory=dict, repr=False)
    warnings: list[Notice] = field(default_factory=list, repr=False)
    ascent_m: float | None = field(default=None, repr=False)
    """None if the graph has no elevation, like the next."""
    descent_m: float | None = field(default=None, repr=False)
    elevations_m: Array | None = field(default=None, repr=False, compare=False)
    """With `elevation`, one for each of `coordinates`; NaN where it is unknown."""
    _heights: Array | None = field(default=None, repr=False, compare=False)  # the same, even if not asked for

    @property
    def departure(self) -> datetime | None:
        """None without `depart_at` or `arrive_by`."""
        return self.legs[0].departure

    @property
    def arrival(self) -> datetime | None:
        return self.legs[-1].arrival

    @property
    def coordinates(self) -> Array | None:
        """The line as an array of (lon, lat) rows; None with `geometry="none"`."""
        shape = whole_shape(self)
        return None if shape is None else coordinates_of(shape)

    @cached_property
    def geometry(self) -> dict[str, Any] | str | None:
        """A GeoJSON LineString, an encoded polyline or None, as the `geometry` option asked."""
        shape = whole_shape(self)
        return None if shape is None else geometry_of(shape, self.geometry_format)

    @property
    def leg_geometries(self) -> list[dict[str, Any] | str | None]:
        return [geometry_of(shape, self.geometry_format) for shape in self._shapes]

    def to_gpx(self) -> str:
        """Its stops as waypoints, any steps as a route, and its line as a track. Save it as UTF-8."""
        return "".join(gpx_parts(self))

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON Feature, for Shapely, GeoPandas and their like."""
        shape = whole_shape(self)
        return {
            "type": "Feature",
            "properties": {"duration_s": self.duration_s, "distance_m": self.distance_m},
            "geometry": None if shape is None else geometry_of(shape, "geojson"),
        }

    def _repr_svg_(self) -> str | None:
        lines = [line for each in (self, *self.alternatives) if (line := each.coordinates) is not None]
        stops = [waypoint.location for waypoint in self.waypoints]
        return route_svg(lines, stops, self.duration_s, self.distance_m) if lines else None


@dataclass(kw_only=True)
class Trip(Route):
    """`order` lists the positions of the points as they are visited. The waypoints and the legs follow it."""

    order: list[int]


@dataclass(kw_only=True)
class Matching(Route):
    """The roads that a part of a trace followed. Its duration is the profile's, and not the one observed."""

    confidence: float
    _speeds: Array = field(repr=False, compare=False)
    _stop_rows: list[int] = field(repr=False, compare=False)  # It has many legs, and one shape for them all.

    @property
    def leg_geometries(self) -> list[dict[str, Any] | str | None]:
        return geometries_of(self._shapes[0], self._stop_rows, self.geometry_format) if self._shapes else []

    @cached_property
    def speeds(self) -> list[dict[str, Any]]:
        """Those observed on each segment, as traffic reports. A trace without times has none."""
        return next(observed_speeds(self, at_once=len(self._speeds) + 1), [])


@dataclass(slots=True)
class Match:
    """There is a tracepoint for each point, which is None if the point was left out."""

    matchings: list[Matching]
    tracepoints: list[Tracepoint | None] = field(repr=False)
    warnings: list[Notice] = field(repr=False)


def observed_speeds(matching: Matching, at_once: int) -> Iterator[list[dict[str, Any]]]:
    for first in range(0, len(matching._speeds), at_once):
        yield [
            {"way": way, "direction": _DIRECTIONS[is_backward], "from_node": tail, "to_node": head, "kmh": kmh}
            for way, is_backward, tail, head, kmh in matching._speeds[first : first + at_once].tolist()
        ]


def gpx_parts(route: Route) -> Iterator[str]:
    """Each alternative is another track."""
    routes = route, *route.alternatives
    lines = [TrackSegment(line, each._heights) for each in routes if (line := each.coordinates) is not None]
    if not lines:
        raise InvalidRequestError("geometry: a GPX file needs the line, so that cannot be none")
    times = [route.departure, *(leg.arrival for leg in route.legs)]
    stops = [
        NamedPoint(stop.name or str(number), stop.location, time)
        for number, (stop, time) in enumerate(zip(route.waypoints, times, strict=True))
    ]
    turns = [NamedPoint(step.instruction, step.maneuver.location) for leg in route.legs for step in leg.steps or ()]
    title = f"{stops[0].name} - {stops[-1].name}"
    names = [title, *(f"{title} ({number})" for number in range(2, len(lines) + 1))]
    return write_gpx(stops, turns, dict(zip(names, lines, strict=True)))


def whole_shape(route: Route) -> Array | None:
    """Not a member, since it is not public."""
    return chained(route._shapes) if route._shapes else None


@dataclass(slots=True, eq=False)
class Table:
    """A row for each source and a column for each destination; NaN where there is no route."""

    durations_s: Array
    distances_m: Array
    sources: list[Waypoint] = field(repr=False)
    destinations: list[Waypoint] = field(repr=False)
    warnings: list[Notice] = field(default_factory=list, repr=False)
    _labels: tuple[Any, Any] = field(default=(None, None), repr=False)

    def to_frame(self) -> "DataFrame":
        """A row for each cell. A point is called by its label if it came in a frame, and else by its position."""
        return cells_frame(self._labels, self.durations_s, self.distances_m)


class Isochrone(dict[str, Any]):
    """A plain GeoJSON FeatureCollection, which also draws itself in a notebook."""

    def __new__(cls, *_items: Any, **_members: Any) -> Self:
        dump_as_dict(cls)  # Not on import, which would cost every program time. Unpickling comes here too.
        return super().__new__(cls)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": self["type"], "features": self["features"]}

    def _repr_svg_(self) -> str | None:
        return isochrone_svg(self["features"])
