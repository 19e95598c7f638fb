"""The height of the terrain at many places, from the finest raster that has one."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.errors import MapError
from roadstar.core.units import DEGREE
from roadstar_preprocessing.elevation.raster import Raster, RasterFile

_LOWEST_M, _HIGHEST_M = -500, 9000  # Beyond them lies no road, but many a file's mark for a void.
_MAX_VOID_M = 1500  # from a place to the rim of its void. In a larger gap, the height stays unknown.
_MAX_VOID_CELLS = 256
_BLOCK_CELLS = 1024
_MAX_DISAGREEMENT_M = 30


class Terrain(NamedTuple):
    """For each place."""

    height: Array  # NaN where no raster has one
    cell_m: Array  # of the raster that it is from


class _Samples(NamedTuple):
    file: int
    cell_m: np.float32
    height: Array
    is_filled: Array


class _Block(NamedTuple):
    """A window of a raster, and the places that lie well within it."""

    heights: Array
    rows: Array
    columns: Array
    reach: int  # in cells, to look for the rim of a void


def sample_terrain(files: list[RasterFile], location: Array) -> Terrain:
    best = _Best(files, len(location))
    from_west = np.argsort(location[:, 0])
    lon, lat = location[from_west].T / DEGREE
    for number, file in enumerate(files):
        first, stop = np.searchsorted(lon, file.box.west), np.searchsorted(lon, file.box.east, "right")
        near = first + np.flatnonzero((file.box.south <= lat[first:stop]) & (lat[first:stop] <= file.box.north))
        if not len(near):
            continue
        with file.opened() as raster:
            for chosen, block in _blocks(raster, lon[near], lat[near]):
                height, is_filled = np.empty(len(chosen)), np.empty(len(chosen), bool)
                _interpolate(block, height, is_filled)
                best.offer(from_west[near[chosen]], _Samples(number, np.float32(raster.cell_m), height, is_filled))
    return best.terrain


class _Best:
    """For each place, the best sample so far."""

    def __init__(self, files: list[RasterFile], count: int) -> None:
        self.terrain = Terrain(np.full(count, np.nan), np.full(count, np.inf, np.float32))
        self._files = files
        self._file = np.zeros(count, np.uint32)
        self._is_guess = np.ones(count, bool)

    def offer(self, places: Array, samples: _Samples) -> None:
        """A measured height beats a filled one, and then a finer raster a coarser."""
        is_guess, cell_m = self._is_guess[places], self.terrain.cell_m[places]
        has_height = ~np.isnan(samples.height)
        are_rivals = has_height & ~samples.is_filled & ~is_guess & np.isclose(cell_m, samples.cell_m)
        self._check_agreement(places[are_rivals], samples.height[are_rivals], samples.file)

        is_better = has_height & np.where(samples.is_filled == is_guess, samples.cell_m < cell_m, is_guess)
        places = places[is_better]
        self.terrain.height[places] = samples.height[is_better]
        self.terrain.cell_m[places] = samples.cell_m
        self._file[places] = samples.file
        self._is_guess[places] = samples.is_filled[is_better]

    def _check_agreement(self, places: Array, heights: Array, file: int) -> None:
        """A download may hold masks and error maps on the same grid as its heights."""
        if len(places) and (apart_m := np.median(np.abs(heights - self.terrain.height[places]))) > _MAX_DISAGREEMENT_M:
            names = self._files[self._file[places[0]]].name, self._files[file].name
            raise MapError(
                f"{names[0]} and {names[1]} are equally fine, and differ by {apart_m:,.0f} m on the same roads. "
                "One may hold something other than heights: give only the files that do."
            )


def _blocks(raster: Raster, lon: Array, lat: Array) -> Iterator[tuple[Array, _Block]]:
    """Only those with a place in them are read, one at a time. Each comes with the positions of its places."""
    cells, last = np.column_stack(raster.cells_at(lon, lat)), np.subtract(raster.shape, 1)
    inside = np.flatnonzero((np.abs(cells - last / 2) <= last / 2 + 0.5).all(axis=1))
    cells = cells.clip(0, last)
    reach = min(math.ceil(_MAX_VOID_M / raster.cell_m), _MAX_VOID_CELLS)

    block_rows, block_columns = (cells[inside] // _BLOCK_CELLS).astype(np.int64).T
    block = block_rows * raster.shape[1] + block_columns
    order = np.argsort(block, kind="stable")
    for chosen in filter(len, np.split(inside[order], 1 + np.flatnonzero(np.diff(block[order])))):
        first = np.maximum(cells[chosen].min(axis=0).astype(int) - reach, 0)
        stop = np.minimum(cells[chosen].max(axis=0).astype(int) + reach + 2, raster.shape)
        heights = np.ascontiguousarray(raster.read(*map(slice, first.tolist(), stop.tolist())))
        heights[(heights < _LOWEST_M) | (heights > _HIGHEST_M)] = np.nan
        rows, columns = (cells[chosen] - first).T
        yield chosen, _Block(heights, rows.copy(), columns.copy(), reach)


@kernel
def _interpolate(block: _Block, heights: Array, is_filled: Array) -> None:
    """Bilinearly, among those of the four cells round a place that have a height or can be given one."""
    last_row, last_column = block.heights.shape[0] - 1, block.heights.shape[1] - 1
    for place in range(len(heights)):
        at_row, at_column = block.rows[place], block.columns[place]
        total = weights = 0.0
        is_filled[place] = False
        for row in range(int(at_row), min(int(at_row) + 1, last_row) + 1):
            for column in range(int(at_column), min(int(at_column) + 1, last_column) + 1):
                height = float(block.heights[row, column])
                if math.isnan(height):
                    height = _fill(block, row, column)
                    is_filled[place] = True
                if not math.isnan(height):
                    weight = (1 - abs(at_row - row)) * (1 - abs(at_column - column))
                    total += weight * height
                    weights += weight
        heights[place] = total / weights


@inline
def _fill(block: _Block, row: int, column: int) -> float:
    """On straight lines across the void, of which a short one counts most. A gap that is open to one side is none."""
    total = weights = 0.0
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        ahead, height_ahead = _rim(block, row, column, down, right)
        behind, height_behind = _rim(block, row, column, -down, -right)
        if ahead and behind:
            total += height_ahead / ahead + height_behind / behind
            weights += 1 / ahead + 1 / behind
    return total / weights


@inline
def _rim(block: _Block, row: int, column: int, down: int, right: int) -> tuple[int, float]:
    """The steps to the next cell with a height, or 0 if there is none in reach; and that height."""
    row_count, column_count = block.heights.shape
    for steps in range(1, block.reach + 1):
        row += down
        column += right
        if not (0 <= row < row_count and 0 <= column < column_count):
            break
        if not math.isnan(block.heights[row, column]):
            return steps, float(block.heights[row, column])
    return 0, 0.0
