"""GeoPackage, Shapefile, GeoJSON and the other formats that GDAL reads, through pyogrio."""

import posixpath
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import orjson
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.files.layer import Layer

_MAX_LISTED_LAYERS = 12


def gis_layer(path: Path, name: str | None) -> Layer:
    with _reading():
        source = _source(path)
        name = _chosen_layer(source, name)
        about = pyogrio.read_info(source, name)
        options = {"DATE_AS_STRING": True} if about["driver"] == "GeoJSON" else {}
        frame = pyogrio.read_dataframe(source, name, fid_as_index=True, on_invalid="ignore", **options)
    if about["driver"] == "GeoJSON" and path.suffix.lower() != ".zip":
        frame = _with_own_ids(frame, path)
    if about["fid_column"] and about["fid_column"] not in frame:  # A table's primary key may well be its id.
        frame[about["fid_column"]] = frame.index
    frame = frame.reset_index(drop=True)
    crs = {"geometry": frame.crs} if hasattr(frame, "crs") else {}

    def read(names: Sequence[str]) -> Iterator[dict[str, Any]]:
        yield {each: np.asarray(frame[each]) if each in crs else frame[each] for each in names}

    return Layer("feature", list(frame.columns), crs, read)


def sheet_as_csv(path: Path, name: str | None) -> str:
    """Every cell of a spreadsheet as it stands, since titles may precede its header."""
    with _reading():
        source = _source(path)
        cells = pyogrio.read_dataframe(source, _chosen_layer(source, name), HEADERS="DISABLE", FIELD_TYPES="STRING")
    return str(cells.to_csv(header=False, index=False))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # They speak of GDAL's own ids, and of heights.
            yield
    except (DataSourceError, DataLayerError, UnicodeError, BadZipFile) as error:
        cause = str(error).partition("; It might help")[0]
        raise InvalidRequestError(f"it cannot be read: {cause}") from error


def _source(path: Path) -> str:
    """GDAL looks only at the top of an archive, and people zip the folder that holds their Shapefiles."""
    if path.suffix.lower() == ".zip":
        with ZipFile(path) as archive:
            shapefiles = [name for name in archive.namelist() if name.lower().endswith(".shp")]
        if len(folders := {posixpath.dirname(name) for name in shapefiles if not name.startswith("__MACOSX")}) == 1:
            return f"/vsizip/{path.absolute()}/{folders.pop()}"
    return str(path.absolute())


def _chosen_layer(source: str, name: str | None) -> str:
    layers = dict(pyogrio.list_layers(source).tolist())
    if name in layers:
        return str(name)
    # Empty layers do not count, and nor do the tables of styles and the like that stand beside geometries.
    filled = [each for each in layers if len(layers) == 1 or _has_features(source, each)]
    likely = [each for each in filled if layers[each]] or filled
    if len(likely) == 1 and (name is None or len(layers) == 1):
        return str(likely[0])
    if not likely:
        raise InvalidRequestError("it is empty.")
    names = ", ".join(map(quoted, list(layers if name else likely)[:_MAX_LISTED_LAYERS]))
    raise InvalidRequestError(f"it has the layers {names}{f', but no {quoted(name)}' if name else ''}. Choose one.")


def _has_features(source: str, layer: str) -> bool:
    return bool(pyogrio.read_info(source, layer, force_feature_count=True)["features"])


def _with_own_ids(frame: Any, path: Path) -> Any:
    """GDAL mixes the ids of GeoJSON's features with its own numbers, and passes over what is not a feature."""
    try:
        document = orjson.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise InvalidRequestError(f"it is not valid JSON: {error}.") from error
    features = document.get("features", [document])
    if len(features) != len(frame):
        raise InvalidRequestError(f"only {len(frame):,} of its {len(features):,} features have the type Feature.")
    own_ids = [feature.get("id") for feature in features]
    id_properties = {name for feature in features for name in feature.get("properties") or () if name.lower() == "id"}
    if "id" not in id_properties:
        frame = frame.drop(columns="id", errors="ignore")
    # A property comes first, because exporters fill a feature's own id with a row number.
    if not id_properties and any(own is not None for own in own_ids):
        frame["id"] = np.fromiter(own_ids, object)
    return frame
