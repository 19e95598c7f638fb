"""Getting an engine ready, so that no user's request waits for a kernel to compile or load."""

from contextlib import suppress
from typing import Any

from roadstar.api.parsing import parse
from roadstar.api.queries import IsochroneQuery, RouteQuery, TableQuery
from roadstar.api.results import Route
from roadstar.closures.explorer import Explorer
from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar.graph.sections import NO_SECTIONS
from roadstar.graph.segment_times import EVEN_SPEEDS, time_ends
from roadstar.query.budget import Budget
from roadstar.query.snapped_points import SnappedPoints, snap_outside
from roadstar.samples.trips import short_trips
from roadstar.search.exploration import Exploration

_ROUTE_OPTIONS: list[dict[str, Any]] = [
    {"alternatives": 1, "steps": True, "annotations": True},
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
            engine.isochrone(parse(IsochroneQuery, {"point": points[0], "limits_s": [1], "direction": "inbound"}))
            _warm_for_closures(engine, parse(RouteQuery, {"points": points}))
            break
    return routes


def _warm_for_closures(engine: Engine, query: RouteQuery) -> None:
    """No query would reach these kernels without traffic, or without a point that is cut off."""
    context = engine.context(query)
    snapped = SnappedPoints(context, query)
    snap_outside(context, snapped.request_for(0), NO_SECTIONS, context.workspace.new_room_for_snaps(1))
    Explorer(context).explore(snapped.departures(0), Exploration(is_forward=True, passes_closures=False, max_length=1))
    time_ends(context.graph.weighted, EVEN_SPEEDS, False, snapped.departures(0))
