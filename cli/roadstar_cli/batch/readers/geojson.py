"""GeoJSON: a FeatureCollection of points, or a single Feature."""

from collections.abc import Iterator
from typing import Any

import orjson

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.points import Row


def geojson_rows(text: str, columns: Columns) -> Iterator[Row]:
    features = _features(text)
    for number, (feature, label) in enumerate(zip(features, _ids(features, columns), strict=True), 1):
        match feature.get("geometry"):
            case {"type": "Point", "coordinates": [lon, lat, *_]}:
                yield Row(number, label, lon, lat)
            case {"type": "MultiPoint", "coordinates": [[lon, lat, *_]]}:
                yield Row(number, label, lon, lat)
            case {"type": str(kind)} if kind != "Point":
                yield Row(number, label, fault=f"its geometry is {kind[:40]!r}, not a point.")
            case _:
                yield Row(number, label, fault="it has no coordinates.")


def _features(text: str) -> list[dict[str, Any]]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise BatchError(f"line {error.lineno} is not valid JSON: {error.msg}.") from error
    match document:
        case {"features": list(features)}:
            return [_members(feature) for feature in features]
        case {"type": "Feature"}:
            return [document]
    raise BatchError("it is not a GeoJSON FeatureCollection.")


def _ids(features: list[dict[str, Any]], columns: Columns) -> list[object]:
    properties = [_members(feature.get("properties")) for feature in features]
    names = list(dict.fromkeys(name for each in properties for name in each))
    own_ids = [feature.get("id") for feature in features]
    # An `id` property comes first, because exporters fill the feature's own id with a row number.
    if columns.id is None and "id" not in map(str.lower, names) and any(own is not None for own in own_ids):
        return own_ids
    place = columns.find_optional("id", names)
    return own_ids if place is None else [each.get(names[place]) for each in properties]


def _members(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
