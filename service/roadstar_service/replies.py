"""Writing documents as JSON replies."""

from typing import Any

import numpy as np
import orjson

from roadstar.guidance.intersections import Intersections
from roadstar_service.exchange import Reply

_CELLS_AT_ONCE = 30_000


def to_json(document: object) -> bytes:
    return orjson.dumps(document, _as_written, orjson.OPT_SERIALIZE_NUMPY)


def _as_written(intersections: Intersections) -> orjson.Fragment:
    return orjson.Fragment(intersections.json)


def json_reply(document: object) -> Reply:
    return Reply(200, [to_json(document)])


def matrix_reply(document: dict[str, Any]) -> Reply:
    """Writes large arrays a few rows at a time: orjson holds the GIL, and other requests need their turn."""
    arrays = {key: value for key, value in document.items() if isinstance(value, np.ndarray)}
    large = {key: array for key, array in arrays.items() if array.size > _CELLS_AT_ONCE}
    parts = [to_json({key: value for key, value in document.items() if key not in large})[:-1]]
    for key, matrix in large.items():
        rows = max(1, _CELLS_AT_ONCE // matrix.shape[1])
        for first in range(0, len(matrix), rows):
            parts += [b"," if first else b',"%s":[' % key.encode(), to_json(matrix[first : first + rows])[1:-1]]
        parts.append(b"]")
    return Reply(200, [*parts, b"}"])
