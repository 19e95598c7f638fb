"""What the readers of elevation have in common."""

from contextlib import AbstractContextManager
from pathlib import PurePath
from typing import NamedTuple, Protocol

from roadstar.core.arrays import Array


class Box(NamedTuple):
    """In degrees."""

    west: float
    south: float
    east: float
    north: float


class Raster(Protocol):
    """A grid of heights. A cell's height is that of its middle, which has a whole row and column."""

    shape: tuple[int, int]
    cell_m: float

    def cells_at(self, lon: Array, lat: Array) -> tuple[Array, Array]:
        """The rows and the columns, with fractions."""
        ...

    def read(self, rows: slice, columns: slice) -> Array:
        """Metres, as float32."""
        ...


class RasterFile(Protocol):
    """Its box is known before it is read, so a folder may hold far more than a map needs."""

    name: PurePath
    box: Box

    def opened(self) -> AbstractContextManager[Raster]: ...
