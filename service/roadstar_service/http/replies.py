"""Replies whose body is written already, so that FastAPI neither validates nor encodes it again."""

from typing import Any, TypeAlias

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from roadstar_service.rendering.json_text import to_json, to_json_parts

RawHeaders: TypeAlias = tuple[tuple[bytes, bytes], ...]

JSON: RawHeaders = ((b"content-type", b"application/json"),)
STATUS_HEADERS: dict[int, RawHeaders] = {401: ((b"www-authenticate", b"Bearer"),), 503: ((b"retry-after", b"1"),)}


class Reply(Response):
    """Its body is in parts, since joining those of a large table would double its memory."""

    def __init__(self, parts: list[bytes], status: int = 200, headers: RawHeaders = JSON) -> None:
        self.parts = parts
        self.status_code = status
        self.raw_headers = [*headers, (b"content-length", b"%d" % sum(map(len, parts)))]
        self.background = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        for part in self.parts[:-1]:
            await send({"type": "http.response.body", "body": part, "more_body": True})
        await send({"type": "http.response.body", "body": self.parts[-1]})


def json_reply(document: object) -> Reply:
    return Reply([to_json(document)])


def matrix_reply(document: dict[str, Any]) -> Reply:
    return Reply(to_json_parts(document))
