"""Finding the numbers and the fields in lines of OPL, as `transcribe.py` prints them.

n12 v1 dV Thighway=stop x-8.6 y41.1
w34 v2 dV Thighway=primary Nn12xy,n13x-8.6y41.1
r56 v1 dD Ttype=restriction Mw34@from,n12@via
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar_preprocessing.readers.extract import PLACED_NODE

NODE, WAY, RELATION = b"nwr"
# `tags`, `parts` and `stop` are offsets in the text. Parts are a node's coordinates, a way's nodes or members.
LINE = record_type(
    kind=np.uint8,
    is_deleted=np.bool_,
    version=np.uint32,
    id=np.int64,
    tags=np.int32,
    parts=np.int32,
    stop=np.int32,
    node_count=np.int32,
)
_SPACE, _NEWLINE, _MINUS, _POINT, _ZERO, _NINE, _DELETED, _X = b" \n-.09Dx"


class Scanned(NamedTuple):
    lines: Array
    nodes: Array  # PLACED_NODE: each node's own, and those of each way. Coordinates that are left out are NaN.


class _Number(NamedTuple):
    digits: int
    divisor: int  # 0 if there is no number
    stop: int


def scan(text: bytes) -> Scanned:
    """`text` is whole lines."""
    lines, nodes = np.empty(text.count(b"\n"), LINE), np.empty(len(text) // len("n1xy,"), PLACED_NODE)
    return Scanned(lines, nodes[: _scan(np.frombuffer(text, np.uint8), lines, nodes)])


@kernel
def _scan(text: Array, lines: Array, nodes: Array) -> int:
    offset = count = 0
    for line in lines:
        line.kind = text[offset]
        line.id, _, offset = _number_at(text, offset + 1)
        line.version, _, offset = _number_at(text, offset + len(" v"))
        line.is_deleted = text[offset + len(" d")] == _DELETED
        offset += len(" dV T")
        line.tags = offset
        while text[offset] != _SPACE:
            offset += 1
        offset += 1
        line.parts = offset

        first = count
        if line.kind == NODE:
            nodes[count].id = line.id
            offset = _read_place(text, offset, nodes[count])
            count += 1
        while line.kind == WAY and text[offset] != _NEWLINE and text[offset + 1] == NODE:
            nodes[count].id, _, offset = _number_at(text, offset + len(",n"))
            offset = _read_place(text, offset, nodes[count])
            count += 1
        line.node_count = count - first

        while text[offset] != _NEWLINE:
            offset += 1
        line.stop = offset
        offset += 1
    return count


@inline
def _read_place(text: Array, offset: int, node: Record) -> int:
    node.lon = node.lat = np.nan
    if text[offset] != _X:
        return offset
    lon = _number_at(text, offset + len("x"))
    lat = _number_at(text, lon.stop + (len(" y") if text[lon.stop] == _SPACE else len("y")))
    if lon.divisor and lat.divisor:
        node.lon, node.lat = lon.digits / lon.divisor, lat.digits / lat.divisor
    return lat.stop


@subroutine
def _number_at(text: Array, start: int) -> _Number:
    is_negative = text[start] == _MINUS
    offset = start + is_negative
    digits, divisor, growth = 0, 1, 1
    while _ZERO <= text[offset] <= _NINE or text[offset] == _POINT:
        if text[offset] == _POINT:
            growth = 10
        else:
            digits = 10 * digits + int64(text[offset]) - _ZERO
            divisor *= growth
        offset += 1
    return _Number(-digits if is_negative else digits, divisor if offset > start else 0, offset)
