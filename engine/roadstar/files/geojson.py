"""GeoJSON. GDAL would round long ids, make up missing ones, skip faulty features and fetch a CRS that is a link."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd
import shapely

from roadstar.core.errors import InvalidRequestError
from roadstar.files.layer import Layer

_SEQUENCE_SUFFIX = ".geojsonl"  # a feature on each line


def geojson_layer(path: Path) -> Layer:
    document = _document(path)
    features = list(map(_members, document["features"]))
    properties = [_members(feature.get("properties")) for feature in features]
    names = list(dict.fromkeys(name for each in properties for name in each if name != "geometry"))
    # A property comes first, because exporters fill a feature's own id with a row number.
    if "id" not in map(str.lower, names) and any(feature.get("id") is not None for feature in features):
        names.append("id")
        properties = [each | {"id": feature.get("id")} for each, feature in zip(properties, features, strict=True)]

    def column(name: str) -> Any:
        if name == "geometry":
            return np.fromiter((_shape(feature.get("geometry")) for feature in features), object)
        return pd.Series([each.get(name) for each in properties], dtype=object)

    def read(chosen: Sequence[str]) -> Iterator[dict[str, Any]]:
        yield {name: column(name) for name in chosen}

    crs = _members(_members(document.get("crs")).get("properties")).get("name")
    return Layer("feature", [*names, "geometry"], {"geometry": crs}, read)


def _document(path: Path) -> dict[str, Any]:
    text = path.read_text("utf-8-sig")
    if path.suffix.lower() == _SEQUENCE_SUFFIX:
        lines = (line.strip("\x1e ") for line in text.split("\n"))
        return {"features": [_parsed(line, number) for number, line in enumerate(lines) if line]}
    match document := _parsed(text):
        case {"features": list()}:
            return dict(document)
        case {"type": "Feature"}:
            return {**document, "features": [document]}
        case {"type": "Polygon" | "MultiPolygon"}:
            return {**document, "features": [{"geometry": document}]}
    raise InvalidRequestError("it is not a GeoJSON FeatureCollection.")


def _parsed(text: str, lines_before: int = 0) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InvalidRequestError(f"line {lines_before + error.lineno} is not valid JSON: {error.msg}.") from error


def _shape(geometry: object) -> Any:
    """None if it cannot be read. A point's numbers may be text, with a decimal comma too, and its height anything."""
    match geometry:
        case {"type": "Point", "coordinates": [x, y, *_]} | {"type": "MultiPoint", "coordinates": [[x, y, *_]]}:
            try:
                return shapely.points([float(str(each).replace(",", ".")) for each in (x, y)])
            except ValueError:
                return None
    return shapely.from_geojson(orjson.dumps(geometry), on_invalid="ignore")


def _members(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
