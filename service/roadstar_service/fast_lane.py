"""A way past FastAPI, for the few requests that it would take longer to dispatch than the engine takes to answer.

The lane calls the endpoints' own functions and dependencies, in FastAPI's order. Without it, only the speed changes.
"""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from roadstar.api.parsing import parse
from roadstar.core.errors import RoadstarError
from roadstar_service.dispatch.dependencies import key_as_bearer, require_api_key
from roadstar_service.dispatch.service import Service
from roadstar_service.http.cors import Cors
from roadstar_service.http.replies import Reply
from roadstar_service.http.requests import (
    MAX_NATIVE_URL_BYTES,
    MAX_URL_BYTES,
    RAW_API_KEY_HEADER,
    header,
    limit_url,
    single_parameters,
)
from roadstar_service.http.rewrites import move_api_key
from roadstar_service.native import queries
from roadstar_service.native.parameters import NearestParameters, RouteParameters
from roadstar_service.operations.recording import Recorder
from roadstar_service.osrm import endpoints as osrm
from roadstar_service.osrm.services import SERVICES
from roadstar_service.osrm.wire import endpoint_name
from roadstar_service.refusals import refuse

log = logging.getLogger("roadstar")
Endpoint: TypeAlias = Callable[[Request, Service], Awaitable[Reply]]


async def _route(request: Request, service: Service) -> Reply:
    return await queries.route(await queries.route_body(request, service), service)


async def _route_between(request: Request, service: Service) -> Reply:
    return await queries.route_between(parse(RouteParameters, await single_parameters(request)), service)


async def _match(request: Request, service: Service) -> Reply:
    return await queries.match(await queries.match_body(request, service), service)


async def _table(request: Request, service: Service) -> Reply:
    return await queries.table(await queries.table_body(request, service), service)


async def _nearest(request: Request, service: Service) -> Reply:
    return await queries.nearest(parse(NearestParameters, await single_parameters(request)), service)


ENDPOINTS: dict[tuple[str, str], Endpoint] = {
    ("POST", "/v1/route"): _route,
    ("GET", "/v1/route"): _route_between,
    ("POST", "/v1/match"): _match,
    ("POST", "/v1/table"): _table,
    ("GET", "/v1/nearest"): _nearest,
    **dict.fromkeys(product(["GET", "POST"], SERVICES), osrm.answer),
}


@dataclass
class FastLane:
    framework: Cors
    service: Service
    recorder: Recorder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.framework(scope, receive, send)
        osrm_name = endpoint_name(scope["path"])
        name = osrm_name or scope["path"]
        endpoint = ENDPOINTS.get((scope["method"], name))
        if endpoint is None:
            return await self.framework(scope, receive, send)

        started = time.perf_counter()
        request = Request(scope, receive)
        try:
            limit_url(scope, MAX_URL_BYTES if osrm_name else MAX_NATIVE_URL_BYTES)
            move_api_key(scope)
            if self.service.access.needs_api_key:
                key = header(scope, RAW_API_KEY_HEADER)
                await require_api_key(self.service, key, None if key else await key_as_bearer(request))
            reply = await endpoint(request, self.service)
        except Exception as error:
            if not isinstance(error, RoadstarError):
                log.exception("A request to %s failed", name)
            reply = await refuse(request, error)
        reply.raw_headers += self.recorder.record(scope, name, reply.status_code, started)
        reply.raw_headers += self.framework.reply_headers(scope)
        return await reply(scope, receive, send)
