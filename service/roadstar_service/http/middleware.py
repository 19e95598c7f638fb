"""Starlette's CORS, and two rewrites that spare every endpoint a special case."""

import re
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from roadstar_service.settings import Settings, listed

API_KEY_HEADER = "X-API-Key"
_KEY_PARAMETER = re.compile(rb"(?:^|(?<=[&?]))api_key=([^&]*)&?")
_PREFLIGHT_MAX_AGE_S = 86_400


class Cors(CORSMiddleware):
    """Where any origin is allowed, every reply says so, as OSRM's do. A cache may then serve one to all."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        super().__init__(
            app,
            allow_origins=[origin.rstrip("/") for origin in listed(settings.cors_origins)],
            allow_methods=["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
            allow_headers=["Authorization", "Content-Type", API_KEY_HEADER, "X-Requested-With"],
            max_age=_PREFLIGHT_MAX_AGE_S,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # Starlette reads the first of each header, so these stand in only where the request has none.
            if self.allow_all_origins or scope["method"] == "OPTIONS":
                scope["headers"].append((b"origin", b"null"))
            if scope["method"] == "OPTIONS":
                scope["headers"].append((b"access-control-request-method", b"GET"))
        await super().__call__(scope, receive, send)

    def preflight_response(self, request_headers: Headers) -> Response:
        """With no body, whatever the verdict: a browser reads that from the headers."""
        verdict = super().preflight_response(request_headers).headers
        headers = {name: value for name, value in verdict.items() if not name.startswith("content-")}
        return Response(status_code=HTTPStatus.NO_CONTENT, headers=headers)


@dataclass
class ApiKeyFromUrl:
    """Moves `api_key` from the query string to its header, since no endpoint has such an option."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        query = scope.get("query_string", b"")
        if b"api_key=" in query and (key := _KEY_PARAMETER.search(query)):
            scope["query_string"] = _KEY_PARAMETER.sub(b"", query)
            scope["headers"].insert(0, (API_KEY_HEADER.lower().encode(), unquote_to_bytes(key[1])))
        await self.app(scope, receive, send)


@dataclass
class HeadAsGet:
    """FastAPI's routes do not answer HEAD. The server keeps its own scope, and so still leaves out the body."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "HEAD":
            scope = {**scope, "method": "GET"}
        await self.app(scope, receive, send)
