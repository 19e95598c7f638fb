"""Many points at once, as an analyst holds them: in a list, an array, a GeoSeries or a frame."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from roadstar.api.points import are_on_earth, is_geometry, on_earth, read_point
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, quoted

_COORDINATE_COLUMNS = (("lon", "lat"), ("lng", "lat"), ("long", "lat"), ("longitude", "latitude"), ("x", "y"))


class PointSet(NamedTuple):
    name: str  # of the argument
    locations: Array  # [point, (lon, lat)]: NaN for one that cannot be read
    labels: Any = None  # pandas' index, if they came with one
    first_fault: str = ""

    @property
    def size(self) -> int:
        return len(self.locations)

    @property
    def is_read(self) -> Array:
        return ~np.isnan(self.locations[:, 0])

    def name_of(self, position: int) -> str:
        """With its label, where that says more than its position."""
        (label,) = [position] if self.labels is None else self.labels[position : position + 1].tolist()
        return f"{self.name}[{position}]" + ("" if str(label) == str(position) else f" (index {quoted(label)})")


def is_frame(value: object) -> bool:
    """Whether it is a DataFrame or a Series, or else has a CRS. Asking this way imports nothing."""
    return hasattr(value, "iloc") or hasattr(value, "crs")


def read_point_set(name: str, given: Any, *, strict: bool = True) -> PointSet:
    """A lone point is a set of one. Unless `strict`, one that cannot be read keeps its place."""
    try:
        items, locations = _read(given)
    except ValueError as error:
        raise InvalidRequestError(f"{name}: {error}") from None
    is_lost = ~are_on_earth(locations)
    labels = given.index if hasattr(given, "iloc") and not _is_row(given) else None
    points = PointSet(name, np.where(is_lost[:, None], np.nan, locations), labels)
    if not is_lost.any():
        return points

    first = int(is_lost.argmax())
    fault = f"{points.name_of(first)}: {_fault_of(items[first], locations[first])}"
    if strict:
        raise InvalidRequestError(fault)
    return points._replace(first_fault=fault)


def _read(given: Any) -> tuple[Any, Array]:
    """The items, and where each lies."""
    if _is_row(given):
        return _read_items([given])
    if hasattr(given, "crs"):
        return _read_shapes(np.asarray(getattr(given, "geometry", given)), given.crs)
    if hasattr(given, "columns"):
        return _read(_coordinates_in(given))
    if isinstance(given, np.ndarray) and given.shape[1:] == (2,) and given.dtype.kind in "fiu":
        return given, given.astype(float)
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        return _read_items([given])
    items = list(given)
    is_lone = len(items) == 2 and all(isinstance(item, Real) for item in items)
    return _read_items([items] if is_lone else items)


def _is_row(given: Any) -> bool:
    """Of a GeoDataFrame."""
    return hasattr(given, "iloc") and given.ndim == 1 and not hasattr(given, "crs") and is_geometry(given)


def _coordinates_in(frame: Any) -> Array:
    columns = {str(column).strip().lower(): column for column in frame.columns}
    for lon, lat in _COORDINATE_COLUMNS:
        if lon in columns and lat in columns:
            pairs = frame[[columns[lon], columns[lat]]]
            is_numeric = all(dtype.kind in "fiu" for dtype in pairs.dtypes)
            return np.asarray(pairs.to_numpy(float if is_numeric else object, na_value=np.nan))
    if "geometry" not in columns:
        raise ValueError("a frame needs a geometry, or the columns lon and lat")
    return np.asarray(frame[columns["geometry"]])


def _read_items(items: list[Any]) -> tuple[Any, Array]:
    if items and type(items[0]).__module__.startswith("shapely"):
        import shapely

        shapes = np.fromiter(items, object)
        if shapely.is_valid_input(shapes).all():
            return _read_shapes(shapes, crs=None)
    return items, np.array(list(map(_location_or_nan, items)), float).reshape(-1, 2)


def _read_shapes(shapes: Array, crs: Any) -> tuple[Array, Array]:
    from roadstar.api.geometries import in_degrees, locations_of

    locations = in_degrees(locations_of(shapes), crs)
    if crs is None and (np.abs(locations) > 360).any() and not are_on_earth(locations).any():
        raise ValueError("they are not in degrees, and have no CRS. Give a GeoSeries that has one: see its `set_crs`")
    return shapes, locations


def _location_or_nan(item: Any) -> tuple[float, float]:
    try:
        return read_point(item)
    except ValueError:
        return math.nan, math.nan


def _fault_of(item: Any, location: Array) -> str:
    try:
        if np.isfinite(location).all():
            on_earth(*location.tolist())
        if item is None or (isinstance(item, float | np.ndarray) and np.any(item != item)):
            return "it has no coordinates."
        if not np.isinf(location).any():
            read_point(item)
    except ValueError as error:
        return str(error)
    return "it lies outside the range of its CRS."
