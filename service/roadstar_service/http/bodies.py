"""Receiving a body and inflating it, within its limits."""

import gzip
import io
import zlib

from starlette.requests import Request

from roadstar.core.errors import InvalidRequestError, TooLargeError, quoted
from roadstar_service.errors import ClientLeftError
from roadstar_service.http.holdings import Holdings
from roadstar_service.http.requests import header

BODY_START_KEY = "roadstar.body"  # in the scope, for the access log
_KEPT_BYTES = 2000
_OTHER_COMPRESSIONS = ("br", "compress", "deflate", "zstd")
_INFLATED_AT_ONCE = 1 << 20


async def receive_body(request: Request, limit: int, holdings: Holdings) -> bytes:
    """One that declares too great a length is refused before any of it is read."""
    declared = int(header(request.scope, b"content-length") or 0)
    body = io.BytesIO()
    while max(declared, body.tell()) <= limit:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise ClientLeftError
        body.write(message.get("body", b""))
        holdings.hold_for_request(body.tell())
        if body.tell() <= limit and not message.get("more_body"):
            return body.getvalue()
    raise _too_large(limit)


def is_compressed(request: Request) -> bool:
    encoding = header(request.scope, b"content-encoding").lower()
    if encoding in _OTHER_COMPRESSIONS:  # Any other word is a slip, such as UTF-8.
        raise InvalidRequestError(f"Content-Encoding: a body may be gzip, but not {quoted(encoding)}")
    return encoding.endswith("gzip")


def inflated(body: bytes, limit: int) -> bytes:
    whole = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(body)) as file:
            while whole.tell() <= limit and (block := file.read(_INFLATED_AT_ONCE)):
                whole.write(block)
    except (OSError, EOFError, zlib.error) as error:
        raise InvalidRequestError(f"The body is not the gzip that its Content-Encoding says: {error}.") from None
    if whole.tell() > limit:
        raise _too_large(limit)
    return whole.getvalue()


def keep_start(request: Request, body: bytes) -> None:
    request.scope[BODY_START_KEY] = body[:_KEPT_BYTES]


def _too_large(limit: int) -> TooLargeError:
    return TooLargeError(f"The body is larger than this server's limit of {limit:,} bytes.")
