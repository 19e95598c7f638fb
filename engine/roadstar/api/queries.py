"""What all queries share, and each kind but that of a trace."""

from abc import abstractmethod
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from roadstar.api.avoidance import Avoid, Discourage, Vehicle
from roadstar.api.parsing import Items, Options, one_or_each
from roadstar.api.points import Point
from roadstar.api.times import Moment
from roadstar.graph.metric import MetricName
from roadstar.languages.tags import ENGLISH, read_known_tag

MAX_ALTERNATIVES = 3
MAX_NEAREST = 100
MAX_LIMITS = 20
_LARGEST_LIMIT = 2e7  # In hundredths of a second or a metre, it still fits 32 bits.
DEFAULT_RADIUS_M = 1000
NO_LANGUAGE = ""  # No request can name it. It is for a caller that needs nothing but step tables.
POINT_OPTIONS = ("radiuses_m", "bearings", "approaches")
_set = object.__setattr__

Radius = Annotated[float, Field(ge=0)] | None
Limits = Annotated[Items[Annotated[float, Field(gt=0, le=_LARGEST_LIMIT)]], Field(min_length=1, max_length=MAX_LIMITS)]
WalkingSpeed = Annotated[float, Field(ge=0.5, le=100)]
Heading = Annotated[float, Field(ge=0, le=360)]
Bearing = tuple[Heading, Annotated[float, Field(ge=0, le=180)]]
Approach = Literal["unrestricted", "curb", "opposite"]
Algorithm = Literal["auto", "astar", "bidirectional", "dijkstra", "greedy", "ch"]
HeuristicName = Literal["auto", "great_circle", "landmarks", "hierarchy", "zero"]
GeometryFormat = Literal["geojson", "polyline", "polyline6", "none"]
Snapping = Literal["default", "any"]
IsochroneDirection = Literal["outbound", "inbound"]
VoiceUnits = Literal["metric", "imperial", "british_imperial"]
Language = Annotated[str, AfterValidator(read_known_tag)]
TripStart = Literal["first", "any"]
TripEnd = Literal["any", "last"]


class Query(Options):
    profile: str | None = None
    """One of the graph's profiles; by default its first."""
    metric: MetricName = "time"
    """What to minimise."""
    avoid: Avoid | None = None
    discourage: Discourage | None = None
    vehicle: Vehicle | None = None
    radius_m: Radius = DEFAULT_RADIUS_M
    """How far a point may be from a road; null is any distance."""
    snapping: Snapping = "default"
    """`any` lets points snap into tunnels and onto ferries as readily as to streets."""
    radiuses_m: Items[Radius] | None = None
    """A radius for each point, in place of `radius_m`."""
    bearings: Items[Bearing | None] | None = None
    """For each point, the heading of travel in degrees clockwise from north, and how far it may differ."""
    approaches: Annotated[Items[Approach | None], one_or_each(Approach)] | None = None
    """For each point, the side of a two-way road on which it must lie. One value stands for all."""

    @property
    @abstractmethod
    def all_points(self) -> list[tuple[float, float]]: ...

    @abstractmethod
    def point_name(self, index: int) -> str:
        """The field that holds a point, for error messages."""

    @property
    def needs_shortcuts(self) -> bool:
        """Whether it can be answered only with a hierarchy that is customised for just what it closes."""
        return False

    @property
    def cell_count(self) -> int | None:
        """For a table, how many separate searches would answer it."""
        return None

    @property
    def has_point_options(self) -> bool:
        return not (self.radiuses_m is None and self.bearings is None and self.approaches is None)

    def with_fields(self, **fields: object) -> Self:
        """A copy with other values, which must be valid. It is `model_copy`, less what no query needs of that."""
        query = object.__new__(type(self))
        _set(query, "__dict__", self.__dict__ | fields)
        _set(query, "__pydantic_fields_set__", self.__pydantic_fields_set__)
        _set(query, "__pydantic_extra__", None)
        _set(query, "__pydantic_private__", None)
        return query

    def _check(self) -> None:
        """Refuse options that are each valid, but at odds."""

    @model_validator(mode="after")
    def _validate(self) -> Self:
        self._check()
        if self.has_point_options:
            self._check_point_options()
        return self

    def _check_point_options(self) -> None:
        self.fit_point_options(len(self.all_points))

    def fit_point_options(self, count: int) -> None:
        """A single approach holds for all points. Otherwise each of these options has a value for each."""
        if self.approaches is not None and len(self.approaches) == 1:
            self.approaches = self.approaches * count
        self._check_one_for_each_point(count, *POINT_OPTIONS)

    def _check_one_for_each_point(self, count: int, *names: str) -> None:
        for name in names:
            values = getattr(self, name)
            if values is not None and len(values) != count:
                raise ValueError(f"{name}: give one value for each of the {count} points, not {len(values)}")


class TimedQuery(Query):
    """One that may name a time."""

    depart_at: Moment | None = None
    """When to set out: `now`, or ISO 8601. With no offset, it is the local time at the first point."""
    arrive_by: Moment | None = None
    """When to arrive. With no offset, it is the local time at the last point."""

    @property
    def last_point(self) -> int:
        return len(self.all_points) - 1

    def common_fields(self) -> dict[str, Any]:
        """Those that a query of another kind can take over."""
        return {name: getattr(self, name) for name in TimedQuery.model_fields}

    def _check(self) -> None:
        if self.depart_at and self.arrive_by:
            raise ValueError("depart_at, arrive_by: give one of the two")


class PathQuery(Query):
    """One that is answered with routes, and what to tell of them."""

    points: Annotated[Items[Point], Field(min_length=2)]
    """Where to start, stop on the way, and end."""
    geometry: GeometryFormat = "geojson"
    simplify: bool = False
    """Drop the points that a map of the whole leg would not show."""
    elevation: bool = False
    """The height of each point of the line."""

    steps: bool = False
    """Turn-by-turn steps for each leg."""
    language: Language = ENGLISH
    """Of the steps: a tag such as `de` or `pt-PT`."""
    roundabout_exits: bool = False
    """A second step at each roundabout, for leaving it."""
    voice_instructions: bool = False
    """Steps, with what to say along each and when."""
    banner_instructions: bool = False
    """Steps, with what to show along each and when."""
    voice_units: VoiceUnits | None = None
    """By default `metric`, but `imperial` for a language of the US, and `british_imperial` for one of Great Britain."""
    details: bool = False
    """The way id, class and speed limit of each stretch of a leg."""
    annotations: bool = False
    """The OSM nodes of each leg, and the duration and distance between them."""
    speed_annotations: bool = False
    """Annotations, with the speed limit and the congestion of each segment."""

    @property
    def needs_step_tables(self) -> bool:
        return False

    @property
    def all_points(self) -> list[tuple[float, float]]:
        return self.points

    def point_name(self, index: int) -> str:
        return f"points[{index}]"

    @property
    def is_described(self) -> bool:
        return self.steps or self.details or self.annotations

    @property
    def stop_points(self) -> list[tuple[float, float]]:
        """The places at which its legs start and end, if it names any."""
        return []

    def _check(self) -> None:
        if self.voice_instructions or self.banner_instructions:
            self.steps = True
        if self.speed_annotations:
            self.annotations = True
        if self.elevation and self.geometry == "none":
            raise ValueError("elevation: it is given for the points of the line, so geometry cannot be none")


class WithStepTables:
    """A base for the query of a caller that writes steps from their arrays."""

    @property
    def needs_step_tables(self) -> bool:
        return True


class RouteQuery(TimedQuery, PathQuery):
    algorithm: Algorithm = "auto"
    """`auto` is the fastest exact search, or A* if a heuristic or a weight is named."""
    heuristic: HeuristicName = "auto"
    """`auto` is the tightest that fits the algorithm."""
    weight: Annotated[float, Field(ge=1, le=1000)] = 1
    """A* orders by g + weight x h, and its answer costs at most `weight` times the optimum."""
    heading: Heading | None = None
    """Of a traveller who is under way at the first point, in degrees clockwise from north."""
    continue_straight: bool = False
    """Leave each stop in the direction of arrival, wherever the road allows it."""
    pass_through: Items[int] | None = None
    """Positions in `points` that are not stops: the route keeps its direction there, and no leg ends."""
    alternatives: Annotated[int, Field(ge=0, le=MAX_ALTERNATIVES)] = 0
    """At most this many other routes, for a trip with two points."""
    trace: bool = False
    """Return the roads that the search settled, in order."""

    @property
    def needs_shortcuts(self) -> bool:
        return self.algorithm == "ch" or self.alternatives > 0

    @property
    def ends_are_stops(self) -> tuple[bool, bool]:
        """Whether the first point and the last must, like those between, be possible both to reach and to leave."""
        return False, False

    @property
    def stop_points(self) -> list[tuple[float, float]]:
        if not self.pass_through:
            return self.points
        passed = set(self.pass_through)
        return [point for index, point in enumerate(self.points) if index not in passed]

    @property
    def implies_astar(self) -> bool:
        return self.heuristic != "auto" or "weight" in self.__pydantic_fields_set__

    def _check(self) -> None:
        PathQuery._check(self)
        if self.heading is not None and self.bearings and self.bearings[0]:
            raise ValueError("heading, bearings: give one of the two for the first point")
        algorithm, heuristic = self.algorithm, self.heuristic
        if self.depart_at or self.arrive_by:
            super()._check()
            if algorithm in ("ch", "bidirectional"):
                raise ValueError(f"algorithm: {algorithm} searches from both ends, so it cannot follow the clock")
        if self.weight != 1 and algorithm not in ("auto", "astar"):
            raise ValueError(f"weight: only astar takes a weight, not {algorithm}")
        if heuristic != "auto" and (algorithm == "ch" or (algorithm == "dijkstra" and heuristic != "zero")):
            raise ValueError(f"heuristic: {algorithm} uses no heuristic; astar, bidirectional and greedy do")
        if algorithm == "greedy" and heuristic == "zero":
            raise ValueError("heuristic: greedy follows its heuristic alone, so that cannot be zero")
        if self.pass_through and not all(0 < index < len(self.points) - 1 for index in self.pass_through):
            raise ValueError("pass_through: name positions between the first point and the last")


class TripQuery(RouteQuery):
    """A route that visits its points in the best order."""

    points: Annotated[Items[Point], Field(min_length=2)]
    """The stops, in any order."""
    roundtrip: bool = True
    """End where it started."""
    start: TripStart = "first"
    """Which of the points comes first."""
    end: TripEnd = "any"
    """Which comes last, before any return to the start."""

    @property
    def needs_shortcuts(self) -> bool:
        return True

    @property
    def last_point(self) -> int:
        return 0 if self.roundtrip else len(self.points) - 1

    @property
    def ends_are_stops(self) -> tuple[bool, bool]:
        return self.roundtrip or self.start == "any", self.roundtrip or self.end == "any"


class TableQuery(TimedQuery):
    """Options for each point list the sources, and then the destinations."""

    sources: Annotated[Items[Point], Field(min_length=1)]
    destinations: Annotated[Items[Point], Field(min_length=1)] | None = None
    """By default, the sources."""
    strict: bool = True
    """With false, a point that has no road nearby gives empty cells and a warning, in place of an error."""
    walk_kmh: WalkingSpeed | None = None
    """Count the straight line between each point and its road too, at this speed."""

    @property
    def all_points(self) -> list[tuple[float, float]]:
        return self.sources + (self.destinations or [])

    def point_name(self, index: int) -> str:
        return f"sources[{index}]" if index < len(self.sources) else f"destinations[{index - len(self.sources)}]"

    @property
    def cell_count(self) -> int:
        return len(self.sources) * len(self.destinations or self.sources)

    @property
    def needs_shortcuts(self) -> bool:
        return True


class PointQuery(Query):
    point: Point

    @property
    def all_points(self) -> list[tuple[float, float]]:
        return [self.point]

    def point_name(self, index: int) -> str:
        return "point"


class NearestQuery(PointQuery):
    count: Annotated[int, Field(ge=1, le=MAX_NEAREST)] = 1
    """How many roads to find."""


class IsochroneQuery(TimedQuery, PointQuery):
    """With `limits_m` the metric is by default `distance`."""

    limits_s: Limits | None = None
    limits_m: Limits | None = None
    direction: IsochroneDirection = "outbound"
    """From the point, or towards it."""
    walk_kmh: WalkingSpeed | None = None
    """The straight line between the point and its road counts towards each limit, at this speed."""

    @property
    def needs_shortcuts(self) -> bool:
        return True

    @property
    def limits(self) -> list[float]:
        return self.limits_s or self.limits_m or []

    @property
    def limit_name(self) -> str:
        return "limit_s" if self.limits_s else "limit_m"

    def _check(self) -> None:
        super()._check()
        if (self.limits_s is None) == (self.limits_m is None):
            raise ValueError("limits_s, limits_m: give one of the two")
        if self.limits_m and "metric" not in self.model_fields_set:
            self.metric = "distance"
