"""Requests and replies at their lightest. A route takes less time to find than a framework takes to wrap it."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from starlette.types import Receive, Scope

from roadstar.errors import InvalidRequestError, RoadstarError, TooLargeError

Audience = Literal["anyone", "users", "admin"]
Headers = tuple[tuple[bytes, bytes], ...]
JSON: Headers = ((b"content-type", b"application/json"),)
STATUS_HEADERS: dict[int, Headers] = {401: ((b"www-authenticate", b"Bearer"),), 503: ((b"retry-after", b"1"),)}


class Reply(NamedTuple):
    status: int
    parts: list[bytes]  # of the body
    headers: Headers = JSON


class Request(NamedTuple):
    scope: Scope
    body: bytes


class Endpoint(NamedTuple):
    name: str  # for metrics and logs
    answer: Callable[[Request], Awaitable[Reply]]
    refuse: Callable[[RoadstarError], Reply]
    audience: Audience = "users"


def header(scope: Scope, name: bytes) -> bytes:
    for key, value in scope["headers"]:
        if key == name:
            return bytes(value)
    return b""


async def read_body(scope: Scope, receive: Receive, limit: int) -> bytes:
    declared, size, chunks = int(header(scope, b"content-length") or 0), 0, []
    while max(declared, size) <= limit:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise InvalidRequestError("The client left before it had sent the whole body.")
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size <= limit and not message.get("more_body"):
            return b"".join(chunks)
    raise TooLargeError(f"The body is larger than this server's limit of {limit:,} bytes.")
