"""SRTM's `.hgt` tiles: a square of big-endian 16-bit metres, from the north, and named after its south-west corner."""

import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.errors import MapError
from roadstar.core.sphere import METRES_PER_UNIT
from roadstar.core.units import DEGREE
from roadstar_preprocessing.elevation.raster import Box

CELL = np.dtype(">i2")
_CORNER = re.compile(r"([NS])(\d\d)_?([EW])(\d{3})", re.IGNORECASE)


class SrtmTile:
    """The middles of its outer cells lie on the whole degrees."""

    def __init__(self, box: Box, heights: Array) -> None:
        self._box, self._heights = box, heights
        self._steps = len(heights) - 1
        self.shape = len(heights), len(heights)
        self.cell_m = METRES_PER_UNIT * DEGREE / self._steps

    def cells_at(self, lon: Array, lat: Array) -> tuple[Array, Array]:
        return (self._box.north - lat) * self._steps, (lon - self._box.west) * self._steps

    def read(self, rows: slice, columns: slice) -> Array:
        return self._heights[rows, columns].astype(np.float32)


class SrtmFile:
    def __init__(self, name: PurePath, read_bytes: Callable[[], bytes]) -> None:
        corner = _CORNER.search(name.name)
        if corner is None:
            raise MapError(f"{name} does not say where it lies. An SRTM tile needs a name such as N42E001.hgt.")
        south = int(corner[2]) * (1 if corner[1] in "Nn" else -1)
        west = int(corner[4]) * (1 if corner[3] in "Ee" else -1)
        self.box = Box(west, south, west + 1, south + 1)
        self.name, self._read_bytes = name, read_bytes

    @contextmanager
    def opened(self) -> Iterator[SrtmTile]:
        try:
            contents = self._read_bytes()
        except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
            raise MapError(f"{self.name} cannot be read: {error}.") from error
        side = math.isqrt(len(contents) // CELL.itemsize)
        if side < 2 or side * side * CELL.itemsize != len(contents):
            raise MapError(
                f"{self.name} is not a whole SRTM tile: its {len(contents):,} bytes make no square of heights. "
                "The download may have failed."
            )
        yield SrtmTile(self.box, np.frombuffer(contents, CELL).reshape(side, side))
