"""Running every kernel once, so that no user's request waits for one to compile or load.

Each exercise is too small to depend on the size of the graph. None needs another's kernels, but for a few short ones,
so processes can compile them side by side.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.queries import IsochroneQuery, NearestQuery, RouteQuery, TableQuery, WithStepTables
from roadstar.api.results import Route, Table
from roadstar.api.traces import MatchQuery
from roadstar.closures.explorer import Explorer
from roadstar.core.arrays import frozen
from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar.graph.classes import Travelled
from roadstar.graph.closures import NOTHING
from roadstar.graph.ends import ends_at
from roadstar.graph.factors import NO_FACTORS, add_extra_to_ends, extra_on_exits
from roadstar.graph.heights import Elevation, climb_of, heights_of
from roadstar.graph.sections import NO_SECTIONS, SECTION, united
from roadstar.graph.segment_times import EVEN_SPEEDS, durations_along, time_ends
from roadstar.graph.shapes import SHAPE
from roadstar.guidance.directions import Directions
from roadstar.query.budget import Budget
from roadstar.query.graph import relief_of
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.snapping import snap_outside
from roadstar.routes.alternatives import path_via
from roadstar.routes.overlap import comparison_in, overlap
from roadstar.routes.plateaus import exact_costs_in, set_both_targets
from roadstar.samples.clock import route_by_the_clock
from roadstar.samples.loop import customise_a_loop
from roadstar.samples.trips import short_trips
from roadstar.search.exploration import Exploration
from roadstar.traffic.matching import is_matched
from roadstar.traffic.reports import REPORT
from roadstar.trips.held_karp import MAX_EXACT_STOPS
from roadstar.trips.ordering import Ends, order_stops

TripPoints: TypeAlias = list[list[float]]
Exercise: TypeAlias = Callable[[Engine, TripPoints], Route | Table | None]

_BUDGET = Budget(settled=20_000)
_NOWHERE = {"type": "Polygon", "coordinates": [[[0, 90]] * 4]}


class _TabledQuery(WithStepTables, RouteQuery):
    pass


def run(exercise: Exercise, engine: Engine) -> Route | Table | None:
    """On the first trip that suits it."""
    for trip in short_trips(engine):
        with suppress(RoadstarError):
            return exercise(engine, trip)
    return None


def _route(engine: Engine, trip: TripPoints, **options: Any) -> Route:
    route = engine.route(parse(RouteQuery, {"points": trip, **options}), _BUDGET)
    _ = route.geometry
    return route


def plain_route(engine: Engine, trip: TripPoints) -> Route:
    _route(engine, trip, geometry="polyline")
    return _route(engine, trip)


def _directions(engine: Engine, trip: TripPoints) -> None:
    """Their kernel is the longest to compile. A path of no length reaches it without waiting for a search."""
    query = parse(RouteQuery, {"points": trip})
    Directions(engine.context(query).graph, query, 1).add_path(np.zeros(1, np.uint32), np.zeros(2, SHAPE))


def _described_route(engine: Engine, trip: TripPoints) -> Route:
    """A trace makes it take the full way."""
    _route(engine, trip, trace=True, steps=True, geometry="polyline", simplify=True)
    return engine.route(
        parse(_TabledQuery, {"points": trip, "trace": True, "steps": True, "annotations": True}), _BUDGET
    )


def _table(engine: Engine, trip: TripPoints) -> Table:
    engine.nearest(parse(NearestQuery, {"point": trip[0]}))
    return engine.table(parse(TableQuery, {"sources": trip}))


def _match(engine: Engine, trip: TripPoints) -> None:
    """Standing still can be matched on any road."""
    engine.match(parse(MatchQuery, {"points": [trip[0]] * 2, "times": [0, 1], "details": True}), _BUDGET)


def _order(_engine: Engine, _trip: TripPoints) -> None:
    """The rest of a trip is a table and a route."""
    for count in (2, MAX_EXACT_STOPS + 1):
        order_stops(np.ones((count, count), np.int64), Ends(0, None, returns=True))


def _alternatives(engine: Engine, trip: TripPoints) -> None:
    """So short a trip has no plateau, and would leave out the last two kernels."""
    _route(engine, trip, trace=True, alternatives=1)
    query = parse(RouteQuery, {"points": trip})
    context = engine.context(query)
    snapped = SnappedPoints(context, query)
    problem, costs = context.path_problem(snapped.departures(0), snapped.arrivals(1)), exact_costs_in(context)
    set_both_targets(problem, costs)
    path = path_via(problem, costs, 0, context.workspace.via_search, ends_at([0])).taken_from(problem.path)
    overlap(comparison_in(context), path, path)


def _isochrone(engine: Engine, trip: TripPoints) -> None:
    for direction in ("inbound", "outbound"):
        engine.isochrone(parse(IsochroneQuery, {"point": trip[0], "limits_s": [1], "direction": direction}))


def _closures(engine: Engine, trip: TripPoints) -> None:
    """No query would reach these kernels without traffic, a discouraged road, or a point that is cut off."""
    query = parse(RouteQuery, {"points": trip})
    context = engine.context(query)
    snapped = SnappedPoints(context, query)
    snap_outside(context, snapped.request_for(0), NO_SECTIONS, context.workspace.new_room_for_snaps(1))
    Explorer(context).explore(snapped.departures(0), Exploration(is_forward=True, passes_closures=False, max_length=1))
    time_ends(context.graph.weighted, EVEN_SPEEDS, False, snapped.departures(0))
    add_extra_to_ends(context.graph.weighted, NO_FACTORS, snapped.departures(0))
    extra_on_exits(context.graph.weighted, context.graph.network.edges, NO_FACTORS, NOTHING)
    united(np.zeros(1, SECTION))


def _hills(engine: Engine, trip: TripPoints) -> None:
    """A graph with no elevation may be replaced by one that has it."""
    flat = engine.graph._replace(elevation=frozen(Elevation(np.zeros(2, np.float32))))
    relief = relief_of(flat, engine.profile(None).network)
    assert relief
    climb_of(relief, Travelled(np.empty(0, np.uint32), 0, 0))
    heights_of(relief, np.empty(0, SHAPE))


def _timed_route(engine: Engine, trip: TripPoints) -> None:
    query = parse(RouteQuery, {"points": trip, "annotations": True})
    route_by_the_clock(engine.context(query, _BUDGET), query)


def _traffic(engine: Engine, trip: TripPoints) -> None:
    roads = engine.graph.roads
    few_points = roads._replace(points=roads.points._replace(node_id=roads.points.node_id[:1]))
    is_matched(few_points, engine.profile(None).network.edges, np.zeros(1, REPORT))
    weighted = engine.context(parse(RouteQuery, {"points": trip})).graph.weighted
    durations_along(weighted, EVEN_SPEEDS, NOTHING, NOTHING)
    customise_a_loop()


# Those that a newcomer needs soonest come first.
OTHER_EXERCISES: list[Exercise] = [
    _directions,
    _alternatives,
    _described_route,
    _table,
    _isochrone,
    partial(_route, algorithm="astar"),
    _closures,
    _hills,
    _traffic,
    _match,
    _order,
    _timed_route,
    partial(_route, algorithm="bidirectional", avoid={"areas": [_NOWHERE]}),
]
