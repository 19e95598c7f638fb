"""A point, in any of the forms that users give."""

from typing import Annotated, Any

import numpy as np
from pydantic import PlainValidator, WithJsonSchema

from roadstar.core.arrays import Array


def are_on_earth(locations: Array) -> Array:
    return np.asarray((np.abs(locations) <= (180, 90)).all(axis=1))


def on_earth(lon: float, lat: float) -> tuple[float, float]:
    if -180 <= lon <= 180 and -90 <= lat <= 90:
        return lon, lat
    if -90 <= lon <= 90 and -180 <= lat <= 180:
        raise ValueError(f"latitude {lat} is beyond 90 degrees. Longitude and latitude look swapped.")
    raise ValueError(f"({lon}, {lat}) is not in degrees. Is it projected, or was a decimal mark lost?")


def read_point(value: Any) -> tuple[float, float]:
    try:
        if isinstance(value, str):
            value = value.split(",", 2)
        elif isinstance(value, dict):
            value = (value["lon"], value["lat"]) if len(value) == 2 else ()
        lon, lat = value
        if bool in (type(lon), type(lat)):
            raise TypeError
        lon, lat = float(lon), float(lat)
    except (TypeError, ValueError, KeyError, OverflowError):
        if not is_geometry(value):
            raise ValueError('a point is two numbers: [lon, lat], {"lon": ..., "lat": ...} or "lon,lat"') from None
        lon, lat = _location_of(value)
    return on_earth(lon, lat)


def is_geometry(value: object) -> bool:
    """Whether it is one of Shapely's, or a frame or a row that has some."""
    return hasattr(getattr(value, "geometry", value), "geom_type")


def _location_of(value: Any) -> tuple[float, float]:
    from roadstar.api.geometries import fault_of, in_degrees, locations_of

    shapes = np.ravel(getattr(value, "geometry", value))
    if len(shapes) != 1:
        raise ValueError(f"give one point here, and not a frame of {len(shapes):,}")
    locations = locations_of(shapes)
    if np.isnan(locations).any():
        raise ValueError(fault_of(shapes[0]))
    ((lon, lat),) = in_degrees(locations, getattr(value, "crs", None)).tolist()
    return lon, lat


_LON = {"type": "number", "minimum": -180, "maximum": 180}
_LAT = {"type": "number", "minimum": -90, "maximum": 90}
_POINT_SCHEMA = {
    "anyOf": [
        {"type": "array", "prefixItems": [_LON, _LAT], "minItems": 2, "maxItems": 2},
        {
            "type": "object",
            "properties": {"lon": _LON, "lat": _LAT},
            "required": ["lon", "lat"],
            "additionalProperties": False,
        },
        {"type": "string", "description": "lon,lat"},
    ]
}
Point = Annotated[tuple[float, float], PlainValidator(read_point), WithJsonSchema(_POINT_SCHEMA)]
