"""Files of elevation for drawn maps. A terrain is a function of the metres east and north of a map's origin."""

import numpy as np
import rasterio
from pyproj import Transformer

from roadstar.core.sphere import EARTH_RADIUS_M

ORIGIN = (10.5, 50.5)
VOID = -32768


def _heights(terrain, lon, lat, origin):
    east = np.radians((lon - origin[0] + 180) % 360 - 180) * EARTH_RADIUS_M * np.cos(np.radians(origin[1]))
    north = np.radians(lat - origin[1]) * EARTH_RADIUS_M
    return np.broadcast_to(terrain(east, north), east.shape)


def srtm_bytes(terrain, origin=ORIGIN):
    """Of the tile that the origin lies in."""
    (west, south), steps = np.floor(origin), np.linspace(0, 1, 1201)
    heights = _heights(terrain, *np.meshgrid(west + steps, south + steps[::-1]), origin)
    return np.nan_to_num(heights.clip(-400, 8000), nan=VOID).round().astype(">i2").tobytes()


def write_geotiff(path, terrain, *, crs="EPSG:32632", cell=5, origin=ORIGIN, **options):
    """500 cells each way, with the origin near its north-west corner. NaN becomes its `nodata`."""
    to_crs = Transformer.from_crs(4326, crs, always_xy=True)
    x, y = to_crs.transform(*origin)[:2]
    transform = rasterio.Affine(cell, 0, x - 100 * cell, 0, -cell, y + 100 * cell)
    lon, lat = to_crs.transform(*transform @ np.meshgrid(*[np.arange(500) + 0.5] * 2), direction="INVERSE")
    options = {"dtype": "float32", "nodata": -9999, "count": 1} | options
    described = {name: options.pop(name) for name in ("units", "scales", "offsets") if name in options}
    with rasterio.open(path, "w", "GTiff", 500, 500, crs=crs, transform=transform, **options) as file:
        file.write(np.nan_to_num(_heights(terrain, lon, lat, origin), nan=options["nodata"] or -9999), 1)
        for name, value in described.items():
            setattr(file, name, value)
    return path


def rising_east(percent):
    return lambda east, north: 300 + east * percent / 100


def ridge(east_m, height_m, half_width_m):
    return lambda east, north: 300 + height_m * np.maximum(0, 1 - np.abs(east - east_m) / half_width_m)
