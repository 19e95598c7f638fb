"""What kernels write JSON text with.

Each writer appends to `text` at `size`, and gives the new size. Every value ends in a comma, which a closing
bracket then takes the place of.
"""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, inline, int64, subroutine
from roadstar.core.units import DEGREE

MAX_BYTES_PER_COORDINATE = len("-179.1234567,")
MAX_BYTES_PER_CHARACTER = len("\\u0000")
COMMA, START_OF_LIST, END_OF_LIST, END_OF_OBJECT = b",[]}"
_POINT, _MINUS, _ZERO, _SPACE, _QUOTE, _BACKSLASH = b'.-0 "\\'
_DEGREE_DECIMALS = 7


def literal(text: str) -> Array:
    return np.frombuffer(text.encode(), np.uint8)


END_OF_STRING, _CONTROL, _HEX_DIGITS = map(literal, ('",', "\\u00", "0123456789abcdef"))


@inline
def write_literal(text: Array, size: int, characters: Array) -> int:
    for position in range(len(characters)):
        text[index(size + position)] = characters[index(position)]
    return size + len(characters)


@inline
def write_closing(text: Array, size: int, bracket: int) -> int:
    text[size - 1] = bracket
    text[size] = COMMA
    return size + 1


@inline
def write_integer(text: Array, size: int, value: int) -> int:
    """It is not negative."""
    count, bound = 1 + int(value >= 10) + int(value >= 100), 1000
    while value >= bound:
        count, bound = count + 1, bound * 10
    _write_digits(text, size, value, count)
    text[size + count] = COMMA
    return size + count + 1


@inline
def write_degrees(text: Array, size: int, units: int) -> int:
    """A fixed-point coordinate, with no more decimals than it needs."""
    if units < 0:
        text[size] = _MINUS
        size += 1
    magnitude = int64(abs(units))
    return _write_decimal(text, size, magnitude // DEGREE, magnitude % DEGREE, _DEGREE_DECIMALS)


@subroutine
def write_hundredths(text: Array, size: int, hundredths: int) -> int:
    return _write_decimal(text, size, hundredths // 100, hundredths % 100, 2)


@inline
def write_character(text: Array, size: int, character: int) -> int:
    """One byte of a string in UTF-8, with no comma after it."""
    if character < _SPACE:
        size = write_literal(text, size, _CONTROL)
        text[size] = _ZERO + (character >> 4)
        text[size + 1] = _HEX_DIGITS[character & 15]
        return size + 2
    if character in (_QUOTE, _BACKSLASH):
        text[size] = _BACKSLASH
        size += 1
    text[size] = character
    return size + 1


@subroutine
def write_string(text: Array, size: int, utf8: Array) -> int:
    text[size] = _QUOTE
    size += 1
    for character in utf8:
        size = write_character(text, size, character)
    return write_literal(text, size, END_OF_STRING)


@inline
def _write_decimal(text: Array, size: int, whole: int, fraction: int, decimals: int) -> int:
    size = write_integer(text, size, whole)
    text[size - 1] = _POINT
    _write_digits(text, size, fraction, decimals)
    stop = size + decimals
    while stop > size + 1 and text[stop - 1] == _ZERO:
        stop -= 1
    text[stop] = COMMA
    return stop + 1


@inline
def _write_digits(text: Array, size: int, value: int, count: int) -> None:
    """Unsigned, as division is then one multiplication."""
    rest, ten = index(value), index(10)
    for position in range(size + count - 1, size - 1, -1):
        text[index(position)] = _ZERO + rest % ten
        rest //= ten
