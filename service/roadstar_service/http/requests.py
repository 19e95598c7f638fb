"""Reading the URL and the headers of a request, within their limits."""

from collections import Counter

from starlette.requests import Request
from starlette.types import Scope

from roadstar.core.errors import InvalidRequestError, TooLargeError

API_KEY_HEADER, REQUEST_ID_HEADER = "X-API-Key", "X-Request-ID"
RAW_API_KEY_HEADER = API_KEY_HEADER.lower().encode()

MAX_URL_BYTES = 2_000_000  # OSRM's clients put thousands of points in one.
MAX_NATIVE_URL_BYTES = 16_000  # It holds two points at most, and is parsed on the event loop.


def header(scope: Scope, name: bytes) -> str:
    """The first of this name, or nothing. It is several times as quick as `request.headers`."""
    for key, value in scope["headers"]:
        if key == name:
            return str(value, "latin-1")
    return ""


def url_bytes(scope: Scope) -> int:
    return len(scope["raw_path"]) + len(scope["query_string"])


def limit_url(scope: Scope, limit: int) -> None:
    if url_bytes(scope) >= limit:
        raise TooLargeError(f"The URL is longer than {limit:,} bytes. Use a POST.")


async def single_parameters(request: Request) -> dict[str, str]:
    """The query string. Left to itself, FastAPI would take the last of a repeated parameter."""
    pairs = request.query_params.multi_items()
    parameters = dict(pairs)
    if len(parameters) < len(pairs):
        ((repeated, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise InvalidRequestError(f"{repeated}: given more than once")
    return parameters
