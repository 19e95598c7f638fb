"""The library's front door."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from roadstar.arrays import Array
from roadstar.changes.reports import TrafficUpdate
from roadstar.changes.traffic import apply_reports, merged
from roadstar.engine import Engine
from roadstar.errors import InvalidRequestError
from roadstar.graph.exchange import junction_graph
from roadstar.queries.models import IsochroneQuery, NearestQuery, RouteQuery, TableQuery
from roadstar.queries.parsing import parse
from roadstar.results import NearbyRoad, Route, Table

if TYPE_CHECKING:
    from networkx import MultiDiGraph

Point: TypeAlias = Sequence[float] | Mapping[str, float] | Array


class Router:
    """Answers queries on one graph. It is safe to share between threads.

    A point is `(lon, lat)` or `{"lon": ..., "lat": ...}`. Options have the names and values of the HTTP API.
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

    def route(self, points: Iterable[Point], **options: Any) -> Route:
        """The best route through two or more points."""
        return self._engine.route(parse(RouteQuery, {"points": points, **options}))

    def table(self, sources: Iterable[Point], destinations: Iterable[Point] | None = None, **options: Any) -> Table:
        """Durations and distances from each source to each destination, or to each source."""
        return self._engine.table(parse(TableQuery, {"sources": sources, "destinations": destinations, **options}))

    def nearest(self, point: Point, **options: Any) -> list[NearbyRoad]:
        """Where a point snaps to, followed by the next nearest roads up to `count`."""
        return self._engine.nearest(parse(NearestQuery, {"point": point, **options}))

    def isochrone(self, point: Point, **options: Any) -> dict[str, Any]:
        """A GeoJSON FeatureCollection with the area within reach for each of `limits_s` or `limits_m`."""
        return self._engine.isochrone(parse(IsochroneQuery, {"point": point, **options}))

    def with_traffic(self, speeds: Iterable[Mapping[str, Any]], *, profile: str | None = None) -> Self:
        """A router on which these speeds replace any earlier ones of the profile. This one stays as it is.

        A speed is `{"way": id, "kmh": 30}`, with a `direction` if it holds one way only. 0 km/h closes.
        """
        update, graph = parse(TrafficUpdate, {"speeds": speeds}), self._engine.profile(profile)
        if any(speed.get("ttl_s") for speed in update.speeds):
            raise InvalidRequestError("ttl_s: a Router never changes, so its speeds cannot expire")
        traffic = apply_reports(self._engine.graph.roads, graph, merged(update.reports(now=0)))
        return type(self)(self._engine.with_traffic({**self._engine.traffic, graph.name: traffic}))

    def to_networkx(self, *, profile: str | None = None) -> "MultiDiGraph[int]":
        """Junctions and roads in OSMnx's form. It has no place for turn restrictions, turn costs or barriers."""
        return junction_graph(self._engine.graph.roads, self._engine.profile(profile))
