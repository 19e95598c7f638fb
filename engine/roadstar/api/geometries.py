"""Shapely's geometries, in any coordinate reference system, as longitudes and latitudes."""

from typing import Any

import numpy as np
import pyproj
import shapely
from shapely import GeometryType

from roadstar.core.arrays import Array

WGS84 = "EPSG:4326"
_MAX_CAUSE_CHARACTERS = 200
_POINTS = (GeometryType.POINT, GeometryType.MULTIPOINT)


def locations_of(shapes: Array) -> Array:
    """The x and y of each, where an area stands for a point inside it. NaN for one that `fault_of` can explain."""
    kinds = shapely.get_type_id(shapes)
    is_point = np.isin(kinds, _POINTS) & (shapely.get_num_coordinates(shapes) == 1)
    is_area = shapely.get_dimensions(shapes) == 2
    points = np.full(len(shapes), None)
    points[is_point] = shapes[is_point]
    points[is_area] = shapely.point_on_surface(shapes[is_area])
    locations = np.full((len(shapes), 2), np.nan)
    found, rows = shapely.get_coordinates(points, return_index=True)
    locations[rows] = found
    return locations


def fault_of(shape: Any) -> str:
    if shape is None or shape.is_empty or shape.geom_type == "Point":
        return "it has no coordinates."
    return f"it is a {shape.geom_type}, and not one point or an area."


def in_degrees(locations: Array, crs: Any) -> Array:
    """From x and y in this system. With none they stay as they are, and those that it cannot place are infinite."""
    if crs is None:
        return locations
    try:
        transformer = pyproj.Transformer.from_crs(crs, WGS84, always_xy=True)
    except pyproj.exceptions.ProjError as error:
        cause = str(error)[:_MAX_CAUSE_CHARACTERS]
        raise ValueError(f"its CRS cannot be turned into longitude and latitude ({cause}).") from error
    return np.column_stack(transformer.transform(*locations.T.tolist()))
