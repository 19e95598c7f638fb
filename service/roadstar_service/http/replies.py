"""Replies whose body is written already, so that FastAPI neither validates nor encodes it again."""

import asyncio
from typing import Any, TypeAlias

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from roadstar.api.results import Match, Route, gpx_parts
from roadstar_service.http.holdings import FREE_BYTES
from roadstar_service.rendering.json_parts import in_parts, to_json_parts
from roadstar_service.rendering.json_text import to_json

RawHeaders: TypeAlias = tuple[tuple[bytes, bytes], ...]

JSON_HEADERS: RawHeaders = ((b"content-type", b"application/json"),)
_SHORT_ROUTE_M = 500_000  # All that can be said of one is written in a few milliseconds.
_SHORT_TRACE_POINTS = 1000
_STATUS_HEADERS: dict[int, RawHeaders] = {401: ((b"www-authenticate", b"Bearer"),), 503: ((b"retry-after", b"1"),)}


class Reply(Response):
    """Its body is in parts, since joining those of a large table would double its memory."""

    def __init__(self, parts: list[bytes], status: int = 200, headers: RawHeaders = JSON_HEADERS) -> None:
        self.parts = parts
        self.size = sum(map(len, parts))
        self.status_code = status
        self.raw_headers = [*headers, (b"content-length", b"%d" % self.size)]
        self.background = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        if self.size <= FREE_BYTES:
            return await send({"type": "http.response.body", "body": b"".join(self.parts)})
        for part in self.parts:
            await send({"type": "http.response.body", "body": part, "more_body": True})
            await asyncio.sleep(0)  # A quick reader never makes `send` wait, and others need their turn.
        # This waits until the client has taken nearly all, so the reply counts as held for as long as it is.
        return await send({"type": "http.response.body"})


class Refusal(Reply):
    def __init__(self, document: dict[str, Any], status: int, media_type: str = "application/json") -> None:
        headers = ((b"content-type", media_type.encode()), *_STATUS_HEADERS.get(status, ()))
        super().__init__([to_json(document)], status, headers)
        self.code: str = document["code"]


class GpxReply(Reply):
    media_type = "application/gpx+xml"

    def __init__(self, route: Route) -> None:
        download = b"content-disposition", b'attachment; filename="route.gpx"'
        headers = (b"content-type", self.media_type.encode()), download
        super().__init__(in_parts(map(str.encode, gpx_parts(route))), headers=headers)


def json_reply(document: object) -> Reply:
    return Reply([to_json(document)])


def large_reply(document: dict[str, Any]) -> Reply:
    return Reply(to_json_parts(document))


def routes_reply(document: dict[str, Any], distance_m: float) -> Reply:
    return Reply([to_json(document)] if distance_m <= _SHORT_ROUTE_M else to_json_parts(document))


def match_reply(document: dict[str, Any], match: Match) -> Reply:
    """A long one is taken apart afterwards, since freeing it all at once would hold the GIL throughout."""
    if len(match.tracepoints) <= _SHORT_TRACE_POINTS:
        return routes_reply(document, sum(matching.distance_m for matching in match.matchings))
    reply = large_reply(document)
    while document["matchings"]:
        legs = document["matchings"].pop()["legs"]
        while legs:
            legs.pop()
    return reply
