"""A way past FastAPI, for the few requests that it would take longer to dispatch than the engine takes to answer.

The lane calls the endpoints' own functions and dependencies, in FastAPI's order. Without it, only the speed changes.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from roadstar.api.parsing import parse
from roadstar.core.errors import RoadstarError
from roadstar_service.dispatch.dependencies import key_as_bearer, key_in_header, require_api_key
from roadstar_service.dispatch.service import Service
from roadstar_service.http.replies import Reply
from roadstar_service.http.requests import limit_url, single_parameters
from roadstar_service.native import queries
from roadstar_service.native.parameters import NearestParameters, RouteParameters
from roadstar_service.osrm import endpoints as osrm
from roadstar_service.osrm.wire import service_name
from roadstar_service.refusals import refuse

Endpoint: TypeAlias = Callable[[Request, Service], Awaitable[Reply]]


async def _route(request: Request, service: Service) -> Reply:
    return await queries.route(await queries.route_body(request, service), service)


async def _route_between(request: Request, service: Service) -> Reply:
    return await queries.route_between(parse(RouteParameters, await single_parameters(request)), service)


async def _table(request: Request, service: Service) -> Reply:
    return await queries.table(await queries.table_body(request, service), service)


async def _nearest(request: Request, service: Service) -> Reply:
    return await queries.nearest(parse(NearestParameters, await single_parameters(request)), service)


# By method, and by a native path or the name of an OSRM service.
ENDPOINTS: dict[tuple[str, str], Endpoint] = {
    ("POST", "/v1/route"): _route,
    ("GET", "/v1/route"): _route_between,
    ("POST", "/v1/table"): _table,
    ("GET", "/v1/nearest"): _nearest,
    **{(method, name): osrm.answer for method in ("GET", "POST") for name in ("route", "table", "nearest")},
}


@dataclass
class FastLane:
    app: ASGIApp
    service: Service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_http = scope["type"] == "http"
        endpoint = ENDPOINTS.get((scope["method"], service_name(scope["path"]) or scope["path"])) if is_http else None
        if endpoint is None:
            return await self.app(scope, receive, send)

        request = Request(scope, receive)
        try:
            await limit_url(request)
            if self.service.access.needs_api_key:
                await require_api_key(self.service, await key_in_header(request), await key_as_bearer(request))
            reply = await endpoint(request, self.service)
        except Exception as error:
            reply = await refuse(request, error)
            if not isinstance(error, RoadstarError):
                await reply(scope, receive, send)
                raise  # As FastAPI does, for the server to log.
        return await reply(scope, receive, send)
