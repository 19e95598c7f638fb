"""Sorting places along a Hilbert curve, which keeps neighbours on the map close in memory."""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.core.threads import in_pieces

_BITS = 24


def curve_order(locations: Array) -> Array:
    return np.argsort(in_pieces(_distances, locations), kind="stable")


def _distances(locations: Array) -> Array:
    cells = ((locations.astype(np.int64) + 2**31) >> (32 - _BITS)).astype(np.int32)
    distances = np.empty(len(cells), np.int64)
    _distances_along_curve(cells, distances)
    return distances


@kernel
def _distances_along_curve(cells: Array, distances: Array) -> None:
    for row in range(len(cells)):
        x, y = cells[row, 0], cells[row, 1]
        distance = 0
        for bit in range(_BITS - 1, -1, -1):
            east, north = (x >> bit) & 1, (y >> bit) & 1
            distance = distance * 4 + ((3 * east) ^ north)
            if not north:  # The curve enters the two southern quadrants mirrored.
                x, y = (~y, ~x) if east else (y, x)
        distances[row] = distance
