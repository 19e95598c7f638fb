"""JSON with very many values. A compiled parser would hold the GIL from start to end, and so stall all requests."""

import json
import json.decoder
import json.scanner
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from roadstar.core.errors import InvalidRequestError, TooLargeError

_QUICK_VALUES = 100_000  # They take a compiled parser a few milliseconds.
_BYTES_PER_VALUE = 5  # of the limit on a body. Real bodies have about eight.
_MAX_MEMBERS = 10_000  # Each may be an unknown field, which takes far longer to report than to parse.
_SHORT_RUN = 50  # in characters. It is not worth the call.
# Up to a thousand items of a list that are short and flat, each followed by another.
_FLAT_ITEM = r'\[[^][{}"]{0,200}\]|[-+.\w]{1,40}|"[^"\\]{0,100}"'
_FLAT_RUN = re.compile(rf"(?:\s{{0,99}}(?:{_FLAT_ITEM}),(?=\s{{0,99}}[^]\s])){{1,1000}}")


def decoded_if_long(body: bytes, max_body_bytes: int) -> Any:
    """One that is quick to parse is given back as it is."""
    if len(body) <= _QUICK_VALUES:
        return body
    values = sum(map(body.count, b",[{"))  # Each value follows one of these.
    if values <= _QUICK_VALUES and body.count(b":") <= _MAX_MEMBERS:
        return body
    if values > (max_values := max(_QUICK_VALUES, max_body_bytes // _BYTES_PER_VALUE)):
        raise TooLargeError(f"The body has more values than this server's limit of {max_values:,}.")

    decoder: Any = json.JSONDecoder(object_pairs_hook=_object_of)
    decoder.parse_array = _parse_array
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(body.decode())
    except InvalidRequestError:
        raise
    except (ValueError, RecursionError) as error:
        raise InvalidRequestError(f"Invalid JSON: {error}") from None


def _parse_array(place: tuple[str, int], scan_once: Callable[..., Any]) -> tuple[list[Any], int]:
    """Runs of flat items go to the compiled parser. The slow one takes the rest, and so places any fault rightly."""
    text, position = place
    items = []
    with suppress(ValueError):
        while (run := _FLAT_RUN.match(text, position)) and len(run[0]) > _SHORT_RUN:
            items += json.loads(f"[{run[0].removesuffix(',')}]")
            position = run.end()
    rest, end = json.decoder.JSONArray((text, position), scan_once)  # type: ignore[attr-defined]
    items += rest
    return items, end


def _object_of(members: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members) > _MAX_MEMBERS:
        raise InvalidRequestError(f"An object in the body has {len(members):,} fields.")
    return dict(members)
