"""Getting an engine ready, so that no user's request waits for a kernel to compile or load."""

from contextlib import suppress
from typing import Any

from roadstar.api.parsing import parse
from roadstar.api.queries import IsochroneQuery, RouteQuery, TableQuery
from roadstar.api.results import Route
from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar.query.budget import Budget
from roadstar.samples.trips import short_trips

_ROUTE_OPTIONS: list[dict[str, Any]] = [
    {"alternatives": 1, "steps": True},
    {"algorithm": "astar", "geometry": "polyline", "simplify": True, "steps": True},
    {"algorithm": "bidirectional", "avoid": {"areas": [{"type": "Polygon", "coordinates": [[[0, 90]] * 4]}]}},
]
_BUDGET = Budget(settled=20_000)


def warm(engine: Engine) -> list[Route]:
    """Run every kernel once, on a trip too short to depend on the size of the graph. Gives the routes that it found."""
    routes = []
    for points in short_trips(engine):
        with suppress(RoadstarError):
            for options in _ROUTE_OPTIONS:
                routes.append(engine.route(parse(RouteQuery, {"points": points, **options}), _BUDGET))
                _ = routes[-1].geometry
            engine.table(parse(TableQuery, {"sources": points}))
            engine.isochrone(parse(IsochroneQuery, {"point": points[0], "limits_s": [1]}))
            break
    return routes
