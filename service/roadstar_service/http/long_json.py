"""JSON with very many values. A compiled parser would hold the GIL from start to end, and so stall all requests."""

import json
import json.scanner
from typing import Any

from roadstar.core.errors import InvalidRequestError, TooLargeError

_QUICK_VALUES = 100_000  # They take a compiled parser a few milliseconds.
_BYTES_PER_VALUE = 5  # of the limit on a body. Real bodies have about eight.
_MAX_MEMBERS = 10_000


def decoded_if_long(body: bytes, max_body_bytes: int) -> Any:
    """One that is quick to parse is given back as it is."""
    if len(body) <= _QUICK_VALUES:
        return body
    values = sum(map(body.count, b",[{"))  # Each value follows one of these.
    if values <= _QUICK_VALUES:
        return body
    if values > (max_values := max_body_bytes // _BYTES_PER_VALUE):
        raise TooLargeError(f"The body has more values than this server's limit of {max_values:,}.")

    decoder = json.JSONDecoder(object_pairs_hook=_object_of)
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(body.decode())
    except InvalidRequestError:
        raise
    except (ValueError, RecursionError) as error:
        raise InvalidRequestError(f"Invalid JSON: {error}") from None


def _object_of(members: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members) > _MAX_MEMBERS:
        raise InvalidRequestError(f"An object in the body has {len(members):,} fields.")
    return dict(members)
