"""Dropping the points of a line that a map of the whole would not show (Douglas and Peucker)."""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.sphere import RADIANS_PER_UNIT, wrapped
from roadstar.graph.shapes import SHAPE

_OVERVIEW_PIXELS = 700  # A simplified line is off by a pixel at most, on a map this wide.
_ONE_PIXEL = 1000  # A *deviation* is a squared distance in pixels, times this.
_MIN_SQUARED_LENGTH = 1e-9


def simplified(shape: Array) -> Array:
    kept = np.empty(len(shape), SHAPE)
    scratch = np.empty((4, len(shape)), np.int32)
    return kept[: _simplify(shape, scratch, kept)]


@kernel
def _simplify(shape: Array, scratch: Array, kept: Array) -> int:
    return write_simplified(shape, scratch, kept)


@subroutine
def write_simplified(shape: Array, scratch: Array, kept: Array) -> int:
    """From left to right: `pending` is a stack of the points that are to be kept further on."""
    xs, ys = scratch[0].view(np.float32), scratch[1].view(np.float32)
    pending, deviations = scratch[2], scratch[3]
    _to_pixels(shape, xs, ys)

    first = 0
    kept[0] = shape[first]
    count = 1
    pending[0] = len(shape) - 1
    depth = 1
    while depth:
        last = int64(pending[depth - 1])
        greatest = _measure_deviations(xs[first : last + 1], ys[first : last + 1], deviations)
        if greatest <= _ONE_PIXEL:
            kept[count] = shape[last]
            count += 1
            first = last
            depth -= 1
        else:
            farthest = 0
            while deviations[farthest] != greatest:
                farthest += 1
            pending[depth] = first + farthest
            depth += 1
    return count


@inline
def _to_pixels(shape: Array, xs: Array, ys: Array) -> None:
    east_scale = np.cos(shape[0].lat * RADIANS_PER_UNIT)
    west = east = south = north = 0
    for row in range(len(shape)):
        x = int(wrapped(shape[row].lon - shape[0].lon) * east_scale)
        y = shape[row].lat - shape[0].lat
        west, east = min(west, x), max(east, x)
        south, north = min(south, y), max(north, y)
        xs[row], ys[row] = x, y
    scale = np.float32(_OVERVIEW_PIXELS / max(east - west, north - south, 1))
    for row in range(len(shape)):
        xs[row] *= scale
        ys[row] *= scale


@inline
def _measure_deviations(xs: Array, ys: Array, deviations: Array) -> int:
    """Of each point, from the segment between the first and the last. Gives the greatest.

    With 32 bits throughout and whole results, the loop takes eight points at a time.
    """
    zero, one = np.float32(0), np.float32(1)
    start_x, start_y = xs[0], ys[0]
    along_x, along_y = xs[-1] - start_x, ys[-1] - start_y
    scale = one / max(along_x * along_x + along_y * along_y, np.float32(_MIN_SQUARED_LENGTH))
    greatest = np.int32(0)
    for row in range(len(xs)):
        x, y = xs[row] - start_x, ys[row] - start_y
        share = min(one, max(zero, (x * along_x + y * along_y) * scale))
        x, y = x - share * along_x, y - share * along_y
        deviation = np.int32((x * x + y * y) * np.float32(_ONE_PIXEL))
        deviations[row] = deviation
        greatest = max(greatest, deviation)
    return int(greatest)
