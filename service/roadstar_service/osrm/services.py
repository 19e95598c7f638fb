"""What each of OSRM's services does: read a call, ask the engine, and shape the reply."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from roadstar.api.results import Match, Route, Trip
from roadstar.core.errors import NoRoadNearbyError, NoRouteError
from roadstar.engine import Engine
from roadstar.query.budget import Budget
from roadstar_service.dispatch.dispatcher import Dispatcher
from roadstar_service.http.replies import Reply, json_reply, large_reply, match_reply, routes_reply
from roadstar_service.osrm.documents import (
    match_document,
    nearest_document,
    routes_document,
    table_document,
    trip_document,
)
from roadstar_service.osrm.errors import OsrmError
from roadstar_service.osrm.steps import Document
from roadstar_service.osrm.translation import (
    MatchCall,
    NearestCall,
    RouteCall,
    TableCall,
    TripCall,
    translate_match,
    translate_nearest,
    translate_route,
    translate_table,
    translate_trip,
)
from roadstar_service.osrm.wire import Call, Points


class OsrmService(NamedTuple):
    translate: Callable[[Engine, Call], Any]
    respond: Callable[[Dispatcher, Engine, Any], Awaitable[Reply]]
    document_for: Callable[[Engine, Any, Points, Budget], Document] | None = None  # the call with other points, at once


async def _route(dispatcher: Dispatcher, engine: Engine, call: RouteCall) -> Reply:
    def render(best: Route) -> Reply:
        return routes_reply(routes_document(best, call.options), best.distance_m)

    return await dispatcher.route(engine, call.query, render)


def _route_for(engine: Engine, call: RouteCall, points: Points, budget: Budget) -> Document:
    return routes_document(engine.route(call.query.with_fields(points=points), budget), call.options)


async def _trip(dispatcher: Dispatcher, engine: Engine, call: TripCall) -> Reply:
    def render(trip: Trip) -> Reply:
        return routes_reply(trip_document(trip, call), trip.distance_m)

    try:
        return await dispatcher.trip(engine, call.query, render)
    except NoRoadNearbyError as error:
        raise NoRoadNearbyError(str(error), call.coordinate_of_point[error.index]) from None
    except NoRouteError as error:
        raise OsrmError("NoTrips", str(error)) from None


async def _match(dispatcher: Dispatcher, engine: Engine, call: MatchCall) -> Reply:
    def render(match: Match) -> Reply:
        return match_reply(match_document(match, call.options), match)

    try:
        return await dispatcher.match(engine, call.query, render)
    except NoRoadNearbyError as error:
        raise OsrmError("NoSegment", str(error)) from None


async def _table(dispatcher: Dispatcher, engine: Engine, call: TableCall) -> Reply:
    try:
        return await dispatcher.table(engine, call.query, lambda table: large_reply(table_document(table, call)))
    except NoRoadNearbyError as error:
        raise NoRoadNearbyError(str(error), call.coordinate_of_point[error.index]) from None


def _table_for(engine: Engine, call: TableCall, points: Points, budget: Budget) -> Document:
    in_order, rows = [points[index] for index in call.coordinate_of_point], len(call.query.sources)
    query = call.query.with_fields(sources=in_order[:rows], destinations=in_order[rows:] or None)
    return table_document(engine.table(query, budget), call._replace(query=query))


async def _nearest(dispatcher: Dispatcher, engine: Engine, call: NearestCall) -> Reply:
    return await dispatcher.nearest(engine, call.query, lambda roads: json_reply(nearest_document(roads, call.options)))


def _nearest_for(engine: Engine, call: NearestCall, points: Points, budget: Budget) -> Document:
    return nearest_document(engine.nearest(call.query.with_fields(point=points[0]), budget), call.options)


SERVICES = {
    "/route/v1": OsrmService(translate_route, _route, _route_for),
    "/trip/v1": OsrmService(translate_trip, _trip),
    "/match/v1": OsrmService(translate_match, _match),
    "/table/v1": OsrmService(translate_table, _table, _table_for),
    "/nearest/v1": OsrmService(translate_nearest, _nearest, _nearest_for),
}
