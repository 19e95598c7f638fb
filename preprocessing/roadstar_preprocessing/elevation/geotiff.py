"""GeoTIFFs, in any CRS. Only this module needs rasterio."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any

import numpy as np
import rasterio
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.windows import Window

from roadstar.api.geometries import WGS84
from roadstar.core.arrays import Array
from roadstar.core.errors import MapError
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE
from roadstar_preprocessing.elevation.raster import Box

_METRES_PER_UNIT = {"ft|f[oe]{2}t": 0.3048, "^dm|^decim": 0.1, "^cm|^centim": 0.01, "^mm|^millim": 0.001}
_ANYWHERE = Box(-180, -90, 180, 90)


class GeoTiff:
    def __init__(self, dataset: Any) -> None:
        self._dataset, self._crs = dataset, CRS(dataset.crs.to_wkt())
        self._from_degrees = Transformer.from_crs(WGS84, self._crs.to_2d(), always_xy=True)
        self.shape: tuple[int, int] = dataset.shape
        row, column = dataset.height // 2, dataset.width // 2
        lon, lat = self._degrees_at(np.array([row, row + 1]), np.array([column, column]))
        self.cell_m = float(metres_between(lon[0] * DEGREE, lat[0] * DEGREE, lon[1] * DEGREE, lat[1] * DEGREE))

    @property
    def box(self) -> Box:
        rows, columns = self.shape
        xs, ys = self._dataset.transform @ (np.array([0, 0, columns, columns]), np.array([0, rows, 0, rows]))
        box = Box(*self._from_degrees.transform_bounds(xs.min(), ys.min(), xs.max(), ys.max(), direction="INVERSE"))
        return box if _ANYWHERE.west <= box.west <= box.east <= _ANYWHERE.east else _ANYWHERE

    def cells_at(self, lon: Array, lat: Array) -> tuple[Array, Array]:
        x, y = self._from_degrees.transform(lon, lat)
        if self._crs.is_geographic:  # Its longitudes may count on past 180.
            west = min(self._dataset.bounds.left, self._dataset.bounds.right)
            x = west + (x - west) % 360
        with np.errstate(invalid="ignore"):  # A projection gives infinity for what it cannot show.
            columns, rows = ~self._dataset.transform @ (x, y)
        return rows - 0.5, columns - 0.5

    def read(self, rows: slice, columns: slice) -> Array:
        dataset = self._dataset
        values = dataset.read(1, window=Window.from_slices(rows, columns), masked=True).astype(float).filled(np.nan)
        with np.errstate(over="ignore"):  # A void may be marked by any huge number.
            return np.asarray((values * dataset.scales[0] + dataset.offsets[0]) * self._metres_per_unit, np.float32)

    def _degrees_at(self, rows: Array, columns: Array) -> Any:
        x, y = self._dataset.transform @ (columns, rows)
        return self._from_degrees.transform(x, y, direction="INVERSE")

    @property
    def _metres_per_unit(self) -> float:
        for axis in self._crs.axis_info:
            if axis.direction == "up":
                return float(axis.unit_conversion_factor)
        unit = (self._dataset.units[0] or "").lower()
        return next((metres for pattern, metres in _METRES_PER_UNIT.items() if re.search(pattern, unit)), 1.0)


class GeoTiffFile:
    def __init__(self, name: PurePath, gdal_path: str) -> None:
        self.name, self._gdal_path = name, gdal_path
        with self.opened() as raster:
            self.box = raster.box

    @contextmanager
    def opened(self) -> Iterator[GeoTiff]:
        try:
            with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
                dataset = rasterio.open(self._gdal_path, driver="GTiff")
            with dataset:
                if not dataset.crs or dataset.transform.is_identity:
                    raise MapError(f"{self.name} does not say where it lies: it has no CRS, or no place in one.")
                if dataset.dtypes[0] == "uint8" and dataset.scales[0] == 1:
                    raise MapError(f"{self.name} has 8 bits, like a picture or a mask. Give the heights as raw data.")
                yield GeoTiff(dataset)
        except (RasterioError, ProjError) as error:
            raise MapError(f"{self.name} cannot be read as a GeoTIFF: {error.__cause__ or error}") from error
