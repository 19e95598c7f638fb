"""Getting an engine ready, so that no user's request waits for a kernel to compile or load."""

from contextlib import suppress
from typing import Any

from roadstar.changes.scenarios import Budget
from roadstar.engine import Engine
from roadstar.errors import RoadstarError
from roadstar.examples import short_trips
from roadstar.queries.models import IsochroneQuery, RouteQuery, TableQuery
from roadstar.queries.parsing import parse

_ROUTE_OPTIONS: list[dict[str, Any]] = [
    {"alternatives": 1, "steps": True},
    {"algorithm": "astar", "geometry": "polyline", "simplify": True},
    {"algorithm": "bidirectional", "avoid": {"areas": [{"type": "Polygon", "coordinates": [[[0, 90]] * 4]}]}},
]


def warm(engine: Engine) -> None:
    """Run every kernel once, on a trip too short to depend on the size of the graph."""
    for points in short_trips(engine):
        with suppress(RoadstarError):
            for options in _ROUTE_OPTIONS:
                _ = engine.route(parse(RouteQuery, {"points": points, **options}), Budget(settled=20_000)).geometry
            engine.table(parse(TableQuery, {"sources": points}))
            engine.isochrone(parse(IsochroneQuery, {"point": points[0], "limits_s": [1]}))
            return
