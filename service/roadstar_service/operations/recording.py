"""The middleware that counts and logs each request."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadstar_service.operations.logs import LOGGED_CHARACTERS, AccessLog, Outcome
from roadstar_service.operations.metrics import Metrics


@dataclass
class Recording:
    app: ASGIApp
    endpoint_name: Callable[[Scope], str]  # one of a fixed few
    metrics: Metrics
    access_log: AccessLog | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started = time.perf_counter()
        body_start = b""

        async def receive_and_keep() -> Message:
            nonlocal body_start
            message = await receive()
            body_start += message.get("body", b"")[: LOGGED_CHARACTERS - len(body_start)]
            return message

        async def record_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                outcome = Outcome(self.endpoint_name(scope), message["status"], time.perf_counter() - started)
                self.metrics.count_request(outcome.endpoint, outcome.status, outcome.seconds)
                if self.access_log:
                    self.access_log.add(scope, body_start, outcome)
            await send(message)

        logs_body = self.access_log and self.access_log.with_coordinates
        return await self.app(scope, receive_and_keep if logs_body else receive, record_and_send)
