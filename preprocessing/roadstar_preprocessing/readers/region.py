"""The region that a map is clipped to: a box, or polygons in any of the forms that analysts hold."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import shapely

from roadstar.api.areas import Areas, polygons_of
from roadstar.api.geometries import in_degrees
from roadstar.api.parsing import Options, parse
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.files.layer import WhichLayerError
from roadstar.files.opening import open_layer
from roadstar.spatial.world import cut_to_the_world

_NUMBERS = re.compile(r"[-+\d.,;\s()\[\]]+")
_OVERHANG_DEGREES = 0.02  # About 2 km. No road is kept further than this past the box round a polygon.
_POINTS_PER_SIDE = 100  # A side that is straight in one CRS is curved in another.


class _GeoJson(Options):
    area: Areas


class Region:
    def __init__(self, clip: Any) -> None:
        try:
            self._area = _on_the_earth(_polygons(clip))
        except ValueError as error:
            raise InvalidRequestError(f"clip: {error}") from error
        boxes = shapely.envelope(shapely.get_parts(self._area))
        self._surroundings = shapely.union_all(shapely.buffer(boxes, _OVERHANG_DEGREES, join_style="mitre"))
        shapely.prepare([self._area, self._surroundings])

    def __str__(self) -> str:
        return "longitude {0:.4f} to {2:.4f}, latitude {1:.4f} to {3:.4f}".format(*self._area.bounds)

    def holds(self, lon: Array, lat: Array) -> Array:
        return _holds(self._area, lon, lat)

    def is_near(self, lon: Array, lat: Array) -> Array:
        return _holds(self._surroundings, lon, lat)


def _holds(area: Any, lon: Array, lat: Array) -> Array:
    west, south, east, north = area.bounds
    is_inside: Array = (lon >= west) & (lon <= east) & (lat >= south) & (lat <= north)
    is_inside[is_inside] = shapely.intersects_xy(area, lon[is_inside], lat[is_inside])
    return is_inside


def _on_the_earth(polygons: Array) -> Any:
    """Their union, with what runs on past the antimeridian moved to its other side."""
    if not (np.abs(shapely.get_coordinates(polygons)) <= (360, 90)).all():
        raise ValueError("it is not in degrees, and states no CRS that would explain it.")
    area = shapely.union_all(shapely.make_valid(polygons, method="structure", keep_collapsed=False))
    if area.is_empty:
        raise ValueError("it holds no polygon.")
    return shapely.union_all(shapely.get_parts(cut_to_the_world(area)))  # Its parts may now overlap.


def _polygons(clip: Any) -> Array:
    if isinstance(clip, str) and _NUMBERS.fullmatch(clip):
        return _box(re.findall(r"[-+\d.]+", clip))
    if isinstance(clip, str | PathLike):
        return _in_file(Path(clip))
    if hasattr(clip, "crs"):
        return _in_degrees(np.asarray(getattr(clip, "geometry", clip)), clip.crs)
    shapes = getattr(clip, "geometry", clip)  # It may be a frame's row.
    if isinstance(shapes, shapely.Geometry | list | tuple | np.ndarray) and np.all(shapely.is_geometry(shapes)):
        return _in_degrees(np.array(shapes, object, ndmin=1), crs=None)
    if isinstance(clip, Mapping) or hasattr(clip, "__geo_interface__"):
        polygons = polygons_of(parse(_GeoJson, {"area": [clip]}).area)
        return np.array([shapely.Polygon(shell, holes) for shell, *holes in polygons], object)
    return _box(clip)


def _box(numbers: Any) -> Array:
    """As in GeoJSON, west exceeds east where it crosses the antimeridian."""
    try:
        west, south, east, north = map(float, numbers)
    except (TypeError, ValueError):
        raise ValueError("a box is four numbers with decimal points: west, south, east and north.") from None
    if not (-90 <= south < north <= 90 and max(abs(west), abs(east)) <= 180 and west != east):
        raise ValueError(f"{west}, {south}, {east}, {north} is not west, south, east and north, in degrees.")
    if 0 < west - east < 180:  # It would go most of the way round the earth.
        raise ValueError(f"its west, {west}, lies east of its east, {east}. Give west, south, east and north.")
    spans = [(west, east)] if west < east else [(west, 180), (-180, east)]
    return np.array([shapely.box(left, south, right, north) for left, right in spans])


def _in_file(path: Path) -> Array:
    try:
        layer = open_layer(path)
        if not (geometry := layer.geometry):
            raise ValueError("it has no geometries.")
        shapes = [shape for run in layer.read([geometry]) for shape in run[geometry]]
        return _in_degrees(np.fromiter(shapes, object), layer.crs[geometry])
    except OSError as error:
        raise ValueError(f"{quoted(path)} is neither W,S,E,N nor a file that can be read: {error.strerror}.") from error
    except WhichLayerError as error:
        raise ValueError(f"{path}: {error} Save one of them by itself.") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _in_degrees(shapes: Array, crs: Any) -> Array:
    """Just the polygons: a place that is geocoded may come with its centre."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    polygons = parts[(shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & (shapely.length(parts) > 0)]
    if crs is None:
        return np.asarray(polygons)

    polygons = shapely.segmentize(polygons, shapely.length(polygons) / (4 * _POINTS_PER_SIDE))
    polygons = shapely.transform(polygons, lambda locations: in_degrees(locations, crs))
    if pyproj.CRS(crs).is_projected:
        return np.array([shapely.transform(polygon, _unwrapped) for polygon in polygons], object)
    return np.asarray(polygons)


def _unwrapped(locations: Array) -> Array:
    """A projection's longitudes jump back at the antimeridian."""
    lon, lat = locations.T
    return np.column_stack([np.unwrap(lon, period=360), lat])
