"""Counting and logging each request."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadstar_service.operations.logs import AccessLog
from roadstar_service.operations.metrics import Metrics


@dataclass(frozen=True)
class Recorder:
    metrics: Metrics
    access_log: AccessLog | None

    def record(self, scope: Scope, endpoint: str, status: int, started: float) -> None:
        """`endpoint` is one of a fixed few names, and `started` is by `time.perf_counter`."""
        seconds = time.perf_counter() - started
        self.metrics.count_request(endpoint, status, seconds)
        if self.access_log:
            self.access_log.add(scope, endpoint, status, seconds)


@dataclass
class RecordingMiddleware:
    app: ASGIApp
    recorder: Recorder
    endpoint_name: Callable[[Scope], str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def record_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self.recorder.record(scope, self.endpoint_name(scope), message["status"], started)
            await send(message)

        await self.app(scope, receive, record_and_send)
