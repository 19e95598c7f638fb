"""GeoPackage, Shapefile and the other formats that GDAL reads, through pyogrio."""

import posixpath
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from roadstar.core.errors import InvalidRequestError, quoted
from roadstar.files.layer import Layer, WhichLayerError

_MAX_LISTED_LAYERS = 12
_ADVICE_ON_GDAL = re.compile(r"(; It might help| Set SHAPE_RESTORE_SHX).*")


def gis_layer(path: Path, name: str | None) -> Layer:
    with _reading():
        source = _source(path)
        name = _chosen_layer(source, name)
        about = pyogrio.read_info(source, name)
        frame = pyogrio.read_dataframe(source, name, fid_as_index=True, on_invalid="ignore")
        # Whole numbers come as floats if one is missing, and long ids would change.
        if with_gaps := [each for each in about["fields"][about["dtypes"] == "int64"] if frame[each].hasnans]:
            _, exact = pyogrio.read_arrow(source, name, columns=with_gaps, read_geometry=False)
            frame = frame.assign(**{each: np.array(exact[each].to_pylist(), object) for each in with_gaps})
    if len(frame) < about["features"] and about["driver"] == "FlatGeobuf":
        raise InvalidRequestError(f"it is cut short, with {len(frame):,} of its {about['features']:,} features.")
    if about["driver"].endswith("KML") and frame["Name"].any():  # A placemark's id is its writer's own.
        frame = frame.drop(columns="id", errors="ignore")
    if (key := about["fid_column"] or None) and key not in frame:
        frame[key] = frame.index
    frame = frame.reset_index(drop=True)
    crs = {"geometry": frame.crs} if hasattr(frame, "crs") else {}

    def read(names: Sequence[str]) -> Iterator[dict[str, Any]]:
        yield {each: np.asarray(frame[each]) if each in crs else frame[each] for each in names}

    return Layer("feature", list(frame.columns), crs, read, key)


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
        cause = _ADVICE_ON_GDAL.sub("", str(error))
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
    raise WhichLayerError(f"it has the layers {names}{f', but no {quoted(name)}' if name else ''}.")


def _has_features(source: str, layer: str) -> bool:
    return bool(pyogrio.read_info(source, layer, force_feature_count=True)["features"])
