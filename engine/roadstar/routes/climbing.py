"""Telling of a route's hills."""

from collections.abc import Iterable

from roadstar.api.queries import PathQuery
from roadstar.api.results import Route, whole_shape
from roadstar.core.errors import InvalidRequestError
from roadstar.graph.classes import Travelled
from roadstar.graph.heights import Climb, Relief, climb_of, heights_of
from roadstar.graph.paths import Path


def climb_on(relief: Relief, paths: Iterable[Path]) -> Climb:
    climbs = (climb_of(relief, Travelled(path.vertices, path.skipped_distance, path.distance)) for path in paths)
    return Climb._make(map(sum, zip(*climbs, strict=True)))


def add_hills(route: Route, query: PathQuery, relief: Relief, climb: Climb) -> None:
    route.ascent_m = round(climb.ascent_m, 1)
    route.descent_m = round(climb.descent_m, 1)
    if (shape := whole_shape(route)) is not None:
        route._heights = heights_of(relief, shape)
        route.elevations_m = route._heights if query.elevation else None


def no_elevation() -> InvalidRequestError:
    return InvalidRequestError("elevation: this graph has none. Build it again with `--elevation`.")
