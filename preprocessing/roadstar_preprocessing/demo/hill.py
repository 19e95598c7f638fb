"""Starford's hill, as SRTM tiles."""

from itertools import product
from pathlib import Path

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.sphere import EARTH_RADIUS_M
from roadstar_preprocessing.demo.town import ORIGIN
from roadstar_preprocessing.elevation.srtm import CELL

_SIDE = 1201
_PLAIN_M, _HILL_M = 12, 80
_SUMMIT_EAST_M, _SUMMIT_NORTH_M = 1150, 1500  # by Orchard Common
_SPREAD_M = 520


def write_hill(folder: Path) -> None:
    """The town lies where four tiles meet, in the north and the west of the globe."""
    lon, lat = map(round, ORIGIN)
    steps = np.linspace(0, 1, _SIDE)
    for west, south in product((lon - 1, lon), (lat - 1, lat)):
        east_m = np.radians(west + steps - lon) * EARTH_RADIUS_M * np.cos(np.radians(lat))
        north_m = np.radians(south + steps[::-1] - lat) * EARTH_RADIUS_M
        heights = _PLAIN_M + _HILL_M * np.outer(_bell(north_m - _SUMMIT_NORTH_M), _bell(east_m - _SUMMIT_EAST_M))
        heights.round().astype(CELL).tofile(folder / f"N{south:02}W{-west:03}.hgt")


def _bell(metres: Array) -> Array:
    return np.asarray(np.exp(-((metres / _SPREAD_M) ** 2) / 2))
