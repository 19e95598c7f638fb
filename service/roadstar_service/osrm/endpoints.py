"""The route, table and nearest services. OSRM's URLs have a grammar of their own, so one route takes them all."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request
from starlette.convertors import PathConvertor, register_url_convertor

from roadstar.api.results import Route
from roadstar.core.errors import NoRoadNearbyError
from roadstar.engine import Engine
from roadstar_service.dispatch.dependencies import ThisService
from roadstar_service.dispatch.dispatcher import Dispatcher
from roadstar_service.http.replies import Reply, json_reply, large_reply, routes_reply
from roadstar_service.http.requests import url_bytes
from roadstar_service.osrm.documents import nearest_document, routes_document, table_document
from roadstar_service.osrm.errors import OsrmError
from roadstar_service.osrm.translation import (
    NearestCall,
    RouteCall,
    TableCall,
    translate_nearest,
    translate_route,
    translate_table,
)
from roadstar_service.osrm.wire import PATH_PATTERN, Call, endpoint_name, read_call

_NOT_IMPLEMENTED = ("/match/v1", "/trip/v1", "/tile/v1")


class _OsrmPath(PathConvertor):
    regex = PATH_PATTERN


register_url_convertor("osrm", _OsrmPath())
router = APIRouter(include_in_schema=False)


@router.api_route("/{target:osrm}", methods=["GET", "POST"])
async def answer(request: Request, service: ThisService) -> Reply:
    scope, settings, dispatcher = request.scope, service.settings, service.dispatcher
    name = endpoint_name(scope["path"])
    if name in _NOT_IMPLEMENTED:
        raise OsrmError("NotImplemented", "Roadstar has route, table and nearest, but not match, trip or tile.")
    is_post = scope["method"] == "POST"
    body = await service.query_intake.read_body(request) if is_post else b""
    engine = await dispatcher.engine()
    size_bytes = url_bytes(scope) + len(body)
    # An unknown service never reaches its stand-in: `read_call` refuses it, after any fault in the URL.
    translate, respond = _SERVICES.get(name, _SERVICES["/route/v1"])
    translated = await dispatcher.read(size_bytes, lambda: translate(engine, read_call(scope, body, settings)))
    return await respond(dispatcher, engine, translated)


async def _route(dispatcher: Dispatcher, engine: Engine, call: RouteCall) -> Reply:
    def render(best: Route) -> Reply:
        return routes_reply(routes_document(best, call.options), best.distance_m)

    return await dispatcher.route(engine, call.query, render)


async def _table(dispatcher: Dispatcher, engine: Engine, call: TableCall) -> Reply:
    try:
        return await dispatcher.table(engine, call.query, lambda table: large_reply(table_document(table, call)))
    except NoRoadNearbyError as error:
        raise NoRoadNearbyError(str(error), call.coordinate_of_point[error.index]) from None


async def _nearest(dispatcher: Dispatcher, engine: Engine, call: NearestCall) -> Reply:
    return await dispatcher.nearest(engine, call.query, lambda roads: json_reply(nearest_document(roads, call.options)))


_SERVICES: dict[str | None, tuple[Callable[[Engine, Call], Any], Callable[..., Awaitable[Reply]]]] = {
    "/route/v1": (translate_route, _route),
    "/table/v1": (translate_table, _table),
    "/nearest/v1": (translate_nearest, _nearest),
}
