"""Reading the URL and the body of a request, within their limits."""

from collections import Counter

from starlette.requests import Request
from starlette.types import Scope

from roadstar.core.errors import InvalidRequestError, TooLargeError

MAX_URL_BYTES = 2_000_000  # OSRM's clients put thousands of points in one.
BODY_KEY = "roadstar.body"  # Once read, a body stays in the scope, for the access log.


def header(scope: Scope, name: bytes) -> str:
    """The first of this name, or nothing. It is several times as quick as `request.headers`."""
    for key, value in scope["headers"]:
        if key == name:
            return str(value, "latin-1")
    return ""


def url_bytes(scope: Scope) -> int:
    return len(scope["raw_path"]) + len(scope["query_string"])


async def limit_url(request: Request) -> None:
    if url_bytes(request.scope) >= MAX_URL_BYTES:
        raise TooLargeError(f"The URL is longer than {MAX_URL_BYTES:,} bytes. Use a POST.")


async def single_parameters(request: Request) -> dict[str, str]:
    """The query string. Left to itself, FastAPI would take the last of a repeated parameter."""
    pairs = request.query_params.multi_items()
    parameters = dict(pairs)
    if len(parameters) < len(pairs):
        ((repeated, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise InvalidRequestError(f"{repeated}: given more than once")
    return parameters


async def read_body(request: Request, limit: int) -> bytes:
    """One that declares too great a length is refused before any of it is read."""
    declared = int(header(request.scope, b"content-length") or 0)
    size = 0
    chunks = []
    while max(declared, size) <= limit:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise InvalidRequestError("The client left before it had sent the whole body.")
        chunks.append(message.get("body", b""))
        size += len(chunks[-1])
        if size <= limit and not message.get("more_body"):
            body = request.scope[BODY_KEY] = b"".join(chunks)
            return body
    raise TooLargeError(f"The body is larger than this server's limit of {limit:,} bytes.")
