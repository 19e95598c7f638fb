"""Starlette's CORS, also for the replies that take a way past it."""

from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roadstar_service.http.replies import RawHeaders
from roadstar_service.http.requests import API_KEY_HEADER, REQUEST_ID_HEADER, header
from roadstar_service.settings import Settings, listed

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
