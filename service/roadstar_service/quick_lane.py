"""The shortest way through the service, for OSRM's GET requests that the event loop can answer itself.

A client sends the same options and headers again and again. So the usual functions judge them once, which makes a
*plan*, and each request then only puts its points in. A request that fails in any way is left to the usual way.
"""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from starlette.types import Scope

from roadstar_service.dispatch.dispatcher import is_quick
from roadstar_service.dispatch.service import Service
from roadstar_service.http.cors import Cors
from roadstar_service.http.holdings import FREE_BYTES
from roadstar_service.http.protocol import header_lines
from roadstar_service.http.quick_protocol import plain_headers
from roadstar_service.http.replies import JSON_HEADERS
from roadstar_service.http.requests import RAW_API_KEY_HEADER, header
from roadstar_service.http.rewrites import move_api_key
from roadstar_service.operations.recording import Recorder, echo_of, request_id_of
from roadstar_service.operations.warming import kernels_are_missing
from roadstar_service.osrm.services import SERVICES
from roadstar_service.osrm.wire import endpoint_name, read_call, read_points
from roadstar_service.rendering.json_text import to_json

_REMEMBERED_PLANS = 512


class _PlanKey(NamedTuple):
    """All of a request but its coordinates."""

    build: str  # of the graph
    folder: bytes
    point_count: int
    query_string: bytes
    header_lines: bytes


class _Plan(NamedTuple):
    endpoint: str
    call: Any  # for other points
    document: Callable[..., dict[str, Any]]
    request_id: str
    reply_lines: bytes


class QuickLane:
    def __init__(self, service: Service, cors: Cors, recorder: Recorder) -> None:
        self._service = service
        self._cors = cors
        self._recorder = recorder
        self._plan = lru_cache(_REMEMBERED_PLANS)(lambda *key: self._new_plan(_PlanKey(*key)))

    def answer(self, folder: bytes, coordinates: bytes, query_string: bytes, headers: bytes) -> bytes | None:
        started = time.perf_counter()
        live = self._service.live
        engine = live.current_engine()
        if engine is None or live.damage or kernels_are_missing.is_set():
            return None
        try:
            points = read_points(coordinates.decode())
            plan = self._plan(engine.graph.manifest.folder, folder, len(points), query_string, headers)
            if plan is None:
                return None
            body = to_json(plan.document(engine, plan.call, points, self._service.dispatcher.quick_budget))
            if len(body) > FREE_BYTES:
                self._service.query_intake.holdings.check_room(len(body))
        except Exception:
            return None
        self._recorder.note("GET", (plan.endpoint, 200, time.perf_counter() - started, None, plan.request_id))
        return b"%bcontent-length: %d\r\n\r\n%b" % (plan.reply_lines, len(body), body)

    def _new_plan(self, key: _PlanKey) -> _Plan | None:
        headers, name = plain_headers(key.header_lines), endpoint_name(key.folder.decode())
        engine = self._service.live.current_engine()
        if headers is None or name not in SERVICES or not (document_for := SERVICES[name].document_for):
            return None
        if engine is None or engine.graph.manifest.folder != key.build:
            raise LookupError("The engine has just changed.")  # Unlike None, this is not remembered.

        path = key.folder + b";".join([b"0,0"] * key.point_count)
        scope: Scope = {"method": "GET", "raw_path": path, "query_string": key.query_string, "headers": headers}
        move_api_key(scope)
        self._service.access.admit_user(header(scope, RAW_API_KEY_HEADER))
        call = SERVICES[name].translate(engine, read_call(scope, b"", self._service.settings))
        self._service.dispatcher.check_limits(call.query)
        if not is_quick(call.query):
            return None
        request_id = request_id_of(scope)
        lines = header_lines([*JSON_HEADERS, *echo_of(request_id), *self._cors.reply_headers(scope)])
        return _Plan(name, call, document_for, request_id, lines)
