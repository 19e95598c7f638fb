"""The rewrites of a request that spare every endpoint a special case."""

import re
from collections.abc import Container
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from roadstar_service.http.requests import RAW_API_KEY_HEADER, header

_KEY_PARAMETER = re.compile(rb"api_key=(?<![^&?]api_key=)([^&]{0,3000})[^&]*&?")
_TOKEN_PARAMETER = re.compile(_KEY_PARAMETER.pattern.replace(b"api_key", b"access_token"))
_MAX_KEYS_MOVED = 8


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
