"""Documents as JSON text. orjson writes dataclasses and arrays as they are."""

from typing import Any

import numpy as np
import orjson

from roadstar_service.rendering.intersections import intersections_json

_CELLS_AT_ONCE = 30_000


def to_json(document: object) -> bytes:
    return orjson.dumps(document, intersections_json, orjson.OPT_SERIALIZE_NUMPY)


def to_json_parts(document: dict[str, Any]) -> list[bytes]:
    """Writes large matrices a few rows at a time: orjson holds the GIL, and other requests need their turn."""
    large = {key: value for key, value in document.items() if _is_large_matrix(value)}
    rest = to_json({key: value for key, value in document.items() if key not in large})
    if not large:
        return [rest]
    parts = [rest.removesuffix(b"}")]
    for key, matrix in large.items():
        rows = max(1, _CELLS_AT_ONCE // matrix.shape[1])
        for first in range(0, len(matrix), rows):
            parts.append(b"," if first else b',"%s":[' % key.encode())
            parts.append(to_json(matrix[first : first + rows])[1:-1])
        parts.append(b"]")
    return [*parts, b"}"]


def _is_large_matrix(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.size > _CELLS_AT_ONCE
