"""Counting and logging each request."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadstar_service.http.replies import RawHeaders
from roadstar_service.http.requests import REQUEST_ID_HEADER, header
from roadstar_service.operations.logs import AccessLog, Outcome
from roadstar_service.operations.metrics import Metrics

_RAW_REQUEST_ID_HEADER = REQUEST_ID_HEADER.lower().encode()
_MAX_REQUEST_ID_BYTES = 200
_FIRST_ERROR_STATUS = 400


@dataclass(frozen=True)
class Recorder:
    metrics: Metrics
    access_log: AccessLog | None

    def record(self, scope: Scope, endpoint: str, status: int, started: float) -> RawHeaders:
        """Gives the header that echoes the request's id, if it has one.

        `endpoint` is one of a fixed few names, and `started` is by `time.perf_counter`.
        """
        code = scope["state"].get("error_code") if status >= _FIRST_ERROR_STATUS else None
        if code:
            self.metrics.count_error(code)
        request_id = request_id_of(scope)
        self.note(scope["method"], (endpoint, status, time.perf_counter() - started, code, request_id), scope)
        return echo_of(request_id)

    def note(self, method: str, outcome: Outcome, scope: Scope | None = None) -> None:
        self.metrics.uncounted.append(outcome)
        if self.access_log:
            self.access_log.add(method, outcome, scope)


def request_id_of(scope: Scope) -> str:
    """No control character gets into a header, so the id cannot break out of its echo."""
    return header(scope, _RAW_REQUEST_ID_HEADER)[:_MAX_REQUEST_ID_BYTES]


def echo_of(request_id: str) -> RawHeaders:
    return ((_RAW_REQUEST_ID_HEADER, request_id.encode("latin-1")),) if request_id else ()


@dataclass
class RecordingMiddleware:
    app: ASGIApp
    recorder: Recorder
    endpoint_name: Callable[[Scope], str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        scope.setdefault("state", {})  # Before anything copies the scope.

        async def record_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                echo = self.recorder.record(scope, self.endpoint_name(scope), message["status"], started)
                message["headers"] = [*message["headers"], *echo]
            await send(message)

        await self.app(scope, receive, record_and_send)
