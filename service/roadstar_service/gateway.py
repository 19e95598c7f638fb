"""The outermost ASGI application. It runs the API's endpoints itself, and leaves pages and documents to FastAPI."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadstar.errors import RoadstarError, TooLargeError
from roadstar_service.exchange import Endpoint, Reply, Request, read_body
from roadstar_service.operations.access import PREFLIGHT, Access
from roadstar_service.operations.chores import Chores
from roadstar_service.operations.logs import AccessLog
from roadstar_service.operations.metrics import Metrics
from roadstar_service.protocol import MAX_URL_BYTES, SEND_WHOLE
from roadstar_service.settings import Settings

log = logging.getLogger("roadstar")


@dataclass
class Gateway:
    find_endpoint: Callable[[str, str], Endpoint | None]
    site: ASGIApp
    settings: Settings
    access: Access
    metrics: Metrics
    access_log: AccessLog | None
    chores: Chores

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._live(receive, send)
        started, method, cors = time.perf_counter(), scope["method"], self.access.cors_headers(scope)
        if method == "OPTIONS":
            await send({"type": "http.response.start", "status": 204, "headers": cors + PREFLIGHT})
            return await send({"type": "http.response.body"})
        endpoint = self.find_endpoint("GET" if method == "HEAD" else method, scope["path"])
        if endpoint is None:

            async def send_for_site(message: Message) -> None:
                if message["type"] == "http.response.start":
                    message["headers"] = [*message["headers"], *cors]
                    self._record(Request(scope, b""), "other", message["status"], started)
                await send(message)

            return await self.site(scope, receive, send_for_site)

        request, (status, parts, headers) = await self._answer(endpoint, scope, receive)
        self._record(request, endpoint.name, status, started)
        headers = (*headers, *cors, (b"content-length", b"%d" % sum(map(len, parts))))
        # Taking it out of the scope also frees the request at once: the two refer to each other.
        shortcut = scope.get("extensions", {}).pop(SEND_WHOLE, None)
        if shortcut and len(parts) == 1 and method != "HEAD" and shortcut["call"](status, headers, parts[0]):
            return None
        await send({"type": "http.response.start", "status": status, "headers": headers})
        for part in parts[:-1]:
            await send({"type": "http.response.body", "body": part, "more_body": True})
        return await send({"type": "http.response.body", "body": parts[-1]})

    async def _answer(self, endpoint: Endpoint, scope: Scope, receive: Receive) -> tuple[Request, Reply]:
        request = Request(scope, b"")
        try:
            if len(scope["raw_path"]) + len(scope["query_string"]) >= MAX_URL_BYTES:
                raise TooLargeError(f"The URL is longer than {MAX_URL_BYTES:,} bytes. Use a POST.")
            self.access.admit(endpoint.audience, scope)
            if scope["method"] != "GET":
                is_traffic = endpoint.audience == "admin"
                limit = self.settings.max_traffic_bytes if is_traffic else self.settings.max_body_bytes
                request = Request(scope, await read_body(scope, receive, limit))
            return request, await endpoint.answer(request)
        except RoadstarError as error:
            return request, endpoint.refuse(error)
        except Exception:
            log.exception("A request to %s failed", endpoint.name)
            return request, endpoint.refuse(RoadstarError("The server failed. Its log has the details."))

    def _record(self, request: Request, endpoint: str, status: int, started: float) -> None:
        seconds = time.perf_counter() - started
        self.metrics.count_request(endpoint, status, seconds)
        if self.access_log:
            self.access_log.add(request, endpoint, status, seconds)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self.chores.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        self.chores.stop()
        await send({"type": "lifespan.shutdown.complete"})
