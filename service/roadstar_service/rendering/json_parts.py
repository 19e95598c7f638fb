"""A large document as JSON text, a little at a time: orjson holds the GIL, and other requests need their turn."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import orjson

from roadstar.core.cancellation import checkpoint
from roadstar_service.rendering.json_text import to_json
from roadstar_service.rendering.tables import cells_json

_PART_BYTES = 200_000
_NUMBERS_AT_ONCE, _OBJECTS_AT_ONCE = 10_000, 500
_LISTS_OF_LARGE_OBJECTS = ("routes", "trips", "matchings", "alternatives", "legs", "features")


def to_json_parts(document: dict[str, Any]) -> list[bytes]:
    """Joined, they are what `to_json` gives."""
    return in_parts(_pieces(document))


def in_parts(small_pieces: Iterable[bytes | memoryview]) -> list[bytes]:
    parts = []
    pieces: list[bytes | memoryview] = []
    size = 0
    for piece in small_pieces:
        pieces.append(piece)
        size += len(piece)
        if size >= _PART_BYTES:
            checkpoint()
            parts.append(b"".join(pieces))
            pieces.clear()
            size = 0
    return [*parts, b"".join(pieces)]


def _pieces(value: Any, key: str = "") -> Iterator[bytes | memoryview]:
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, dict) and value:
        for number, (name, member) in enumerate(value.items()):
            yield b'%b"%b":' % (b"," if number else b"{", name.encode())
            yield from _pieces(member, name)
        yield b"}"
    elif (key in _LISTS_OF_LARGE_OBJECTS and value) or _has_long_rows(value):
        for number, item in enumerate(value):
            yield b"," if number else b"["
            yield from _pieces(item)
        yield b"]"
    elif isinstance(value, list | np.ndarray) and len(value) > 1:
        count = _items_at_once(value[0])
        write: Callable[[Any], bytes] = cells_json if _is_table(value) else to_json
        for first in range(0, len(value), count):
            yield b"," if first else b"["
            yield memoryview(write(value[first : first + count]))[1:-1]
        yield b"]"
    else:
        yield to_json(value)


def _is_table(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype == float and value.size > 0


def _has_long_rows(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.size > len(value) * _NUMBERS_AT_ONCE


def _items_at_once(item: object) -> int:
    if isinstance(item, np.ndarray | np.number | int | float):
        return max(1, _NUMBERS_AT_ONCE // np.size(item))
    return 1 if isinstance(item, orjson.Fragment) else _OBJECTS_AT_ONCE
