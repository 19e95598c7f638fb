"""Starlette's CORS, and the rewrites that spare every endpoint a special case."""

import re
from collections.abc import Container
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadstar_service.http.replies import RawHeaders
from roadstar_service.http.requests import header
from roadstar_service.settings import Settings, listed

API_KEY_HEADER, REQUEST_ID_HEADER = "X-API-Key", "X-Request-ID"
RAW_API_KEY_HEADER = API_KEY_HEADER.lower().encode()
_KEY_PARAMETER = re.compile(rb"api_key=(?<![^&?]api_key=)([^&]{0,3000})[^&]*&?")
_TOKEN_PARAMETER = re.compile(_KEY_PARAMETER.pattern.replace(b"api_key", b"access_token"))
_MAX_KEYS_MOVED = 8
_PREFLIGHT_MAX_AGE_S = 86_400
_VARY: RawHeaders = ((b"vary", b"Origin"),)
_ANY_ORIGIN: RawHeaders = ((b"access-control-allow-origin", b"*"),)
_EXPOSED_NAMES = ["Retry-After", REQUEST_ID_HEADER]
_EXPOSED: RawHeaders = ((b"access-control-expose-headers", ", ".join(_EXPOSED_NAMES).encode()),)


class Cors(CORSMiddleware):
    """Where any origin is allowed, every reply says so, as OSRM's do, whether or not the request names one."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        super().__init__(
            app,
            allow_origins=[origin.rstrip("/") for origin in listed(settings.cors_origins)],
            allow_methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
            allow_headers=["Authorization", "Content-Encoding", "X-Requested-With", API_KEY_HEADER, REQUEST_ID_HEADER],
            expose_headers=_EXPOSED_NAMES,
            max_age=_PREFLIGHT_MAX_AGE_S,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_to_any_origin(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self.reply_headers(scope)]
            await send(message)

        if scope.get("method") == "OPTIONS":
            # Every one is taken for a preflight. Starlette reads the first of each header, so these only stand in.
            scope["headers"] += [(b"origin", b"null"), (b"access-control-request-method", b"GET")]
        elif self.allow_all_origins:
            return await self.app(scope, receive, send_to_any_origin)
        return await super().__call__(scope, receive, send)

    def reply_headers(self, scope: Scope) -> RawHeaders:
        """What it would add to a reply, for one that does not pass through it."""
        origin = header(scope, b"origin")
        exposed = _EXPOSED if origin else ()
        if self.allow_all_origins:
            return exposed + _ANY_ORIGIN
        if not self.is_allowed_origin(origin):
            return exposed + _VARY
        return (*exposed, (b"access-control-allow-origin", origin.encode("latin-1")), *_VARY)

    def preflight_response(self, request_headers: Headers) -> Response:
        """With no body, whatever the verdict: a browser reads that from the headers."""
        verdict = super().preflight_response(request_headers).headers
        headers = {name: value for name, value in verdict.items() if not name.startswith("content-")}
        return Response(status_code=HTTPStatus.NO_CONTENT, headers=headers)


def move_api_key(scope: Scope) -> None:
    """From the query string to its header, since no endpoint has such an option."""
    if b"api_key=" in scope["query_string"] and (key := _taken_out(scope, _KEY_PARAMETER)):
        scope["headers"].insert(0, key)
    # Navigation apps send one even if they have none, so a key that is given in another way comes first.
    if b"access_token=" in scope["query_string"] and (token := _taken_out(scope, _TOKEN_PARAMETER)):
        scope["headers"] += [] if header(scope, b"authorization") else [token]


def _taken_out(scope: Scope, parameter: re.Pattern[bytes]) -> tuple[bytes, bytes] | None:
    """Its first value, as a header."""
    found = parameter.search(scope["query_string"])
    scope["query_string"] = parameter.sub(b"", scope["query_string"], _MAX_KEYS_MOVED)
    return (RAW_API_KEY_HEADER, unquote_to_bytes(found[1])) if found else None


@dataclass
class Rewrites:
    """Moves the API key, takes HEAD for GET, which is all that FastAPI's routes answer, and drops a stray slash."""

    app: ASGIApp
    paths: Container[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        path, query = scope["path"], scope["query_string"]
        move_api_key(scope)
        if path.endswith("/") and path.rstrip("/") in self.paths:
            return await _redirect(path, query)(scope, receive, send)  # It keeps the key, and the log does not.
        if scope["method"] == "HEAD":
            scope = {**scope, "method": "GET"}  # The server keeps its own, and so still leaves out the body.
        return await self.app(scope, receive, send)


def _redirect(path: str, query: bytes) -> Response:
    """It is relative, and so keeps a proxy's prefix and scheme. Starlette's own would not."""
    bare = path.rstrip("/")
    target = "../" * (len(path) - len(bare)) + bare.rpartition("/")[2]
    return RedirectResponse(f"{target}?{query.decode('latin-1')}" if query else target)
