"""What kernels write JSON text with.

Each writer appends to `text` at `size`, and gives the new size. Every value ends in a comma, which a closing
bracket then takes the place of.
"""

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, inline, int64
from roadstar.core.units import DEGREE

MAX_BYTES_PER_COORDINATE = len("-179.1234567,")
COMMA, START_OF_LIST, END_OF_LIST, END_OF_OBJECT = b",[]}"
_POINT, _MINUS, _ZERO = b".-0"
_DECIMALS = 7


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
    """From 0 to 9,999."""
    count = 1 + int(value >= 10) + int(value >= 100) + int(value >= 1000)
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
    size = write_integer(text, size, magnitude // DEGREE)
    text[size - 1] = _POINT
    _write_digits(text, size, magnitude % DEGREE, _DECIMALS)
    stop = size + _DECIMALS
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
