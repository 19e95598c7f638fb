"""The cells of a table as JSON text. They are whole hundredths, which are far quicker to print than floats."""

import numpy as np
import orjson

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, inline, int64, kernel
from roadstar_service.rendering.writers import (
    END_OF_LIST,
    START_OF_LIST,
    literal,
    write_closing,
    write_hundredths,
    write_literal,
)

_MAX_VALUE = 1e12  # Any other is left to orjson.
_MAX_BYTES_PER_CELL = len("999999999999.99,")
_NULL = literal("null,")
_NOT_WRITTEN = -1

# A *word* is up to eight characters in one integer, with the first in its lowest byte.
_WORD_BYTES, _SHORT_DIGITS = 8, 6
_MAX_SHORT_VALUE = 10**_SHORT_DIGITS
_THREE_DIGITS = np.array([int.from_bytes(b"%03d" % number, "little") for number in range(1000)], np.uint32)
_ENDINGS = [f"{hundredths / 100},"[1:].encode() for hundredths in range(100)]  # from the decimal point on
_ENDING_WORDS = np.array([int.from_bytes(ending, "little") for ending in _ENDINGS], np.uint32)
_ENDING_SIZES = np.array(list(map(len, _ENDINGS)), np.uint8)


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
            is_whole = value >= 0 and hundredths / 100 == value
            if is_whole and value < _MAX_SHORT_VALUE:
                size = _write_short(text, size, index(int64(hundredths)))
            elif is_whole and value < _MAX_VALUE:
                size = write_hundredths(text, size, int64(hundredths))
            elif np.isnan(value):
                size = write_literal(text, size, _NULL)
            else:
                return _NOT_WRITTEN
        size = write_closing(text, size, END_OF_LIST)
    return write_closing(text, size, END_OF_LIST) - 1


@inline
def _write_short(text: Array, size: int, hundredths: int) -> int:
    """As `write_hundredths`, but with no branch, since no processor could predict the number of digits."""
    whole, fraction = divmod(hundredths, index(100))
    thousands, rest = divmod(whole, index(1000))
    digits = _THREE_DIGITS[thousands] | _THREE_DIGITS[rest] << 24
    count = 1 + (whole >= 10) + (whole >= 100) + (whole >= 1000) + (whole >= 10_000) + (whole >= 100_000)
    _write_word(text, size, digits >> 8 * (_SHORT_DIGITS - count))
    _write_word(text, size + count, _ENDING_WORDS[fraction])
    return int64(size + count + _ENDING_SIZES[fraction])


@inline
def _write_word(text: Array, size: int, word: int) -> None:
    """This compiles to one store. What follows overwrites its unused bytes."""
    for position in range(_WORD_BYTES):
        text[index(size) + index(position)] = word >> 8 * position
