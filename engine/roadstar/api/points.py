"""A point, in any of the forms that users give."""

from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema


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
        raise ValueError('a point is two numbers: [lon, lat], {"lon": ..., "lat": ...} or "lon,lat"') from None
    return on_earth(lon, lat)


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
