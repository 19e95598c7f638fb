"""The cells of a table as JSON text. They are whole hundredths, which are far quicker to print than floats."""

import numpy as np
import orjson

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, inline, kernel
from roadstar_service.rendering.writers import COMMA, END_OF_LIST, START_OF_LIST, literal, write_closing, write_literal

_MAX_VALUE = 1e12  # Any other is left to orjson.
_MAX_BYTES_PER_CELL = len("999999999999.99,")
_NULL = literal("null,")
_POINT, _ZERO = b".0"
_NOT_WRITTEN = -1


def cells_json(cells: Array) -> bytes:
    """A matrix of floats, as orjson writes it."""
    text = np.empty(cells.size * _MAX_BYTES_PER_CELL + len(cells) * len("[],") + len("[],"), np.uint8)
    size = _write_cells(cells, text)
    return orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY) if size == _NOT_WRITTEN else text[:size].tobytes()


@kernel
def _write_cells(cells: Array, text: Array) -> int:
    text[0] = START_OF_LIST
    size = 1
    for row in cells:
        text[size] = START_OF_LIST
        size += 1
        for value in row:
            hundredths = np.rint(value * 100)
            if 0 <= value < _MAX_VALUE and hundredths / 100 == value:
                size = _write_hundredths(text, size, index(hundredths))
            elif np.isnan(value):
                size = write_literal(text, size, _NULL)
            else:
                return _NOT_WRITTEN
        size = write_closing(text, size, END_OF_LIST)
    return write_closing(text, size, END_OF_LIST) - 1


@inline
def _write_hundredths(text: Array, size: int, hundredths: int) -> int:
    """As `write_hundredths`, but inlined and all unsigned, as division is then a multiplication."""
    ten = index(10)
    whole, fraction = hundredths // index(100), hundredths % index(100)
    point, limit = size + 1, ten
    while whole >= limit:
        point += 1
        limit *= ten
    for position in range(point - 1, size - 1, -1):
        text[index(position)] = _ZERO + whole % ten
        whole //= ten
    text[index(point)] = _POINT
    text[index(point + 1)] = _ZERO + fraction // ten
    text[index(point + 2)] = _ZERO + fraction % ten
    stop = point + 2 + (fraction % ten > 0)
    text[index(stop)] = COMMA
    return int(stop + 1)
