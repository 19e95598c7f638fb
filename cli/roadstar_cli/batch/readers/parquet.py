"""Parquet, with two columns of coordinates or with GeoParquet's column of points."""

from collections.abc import Iterator
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.points import Row

PARQUET_SUFFIXES = (".parquet", ".geoparquet", ".pq")


def parquet_rows(path: Path, columns: Columns) -> Iterator[Row]:
    try:
        with path.open("rb") as file:
            source = pq.ParquetFile(file)
            names, id_place = source.schema_arrow.names, columns.find_optional("id", source.schema_arrow.names)
            geometry = None if columns.lon or columns.lat else geometry_column(source.schema_arrow)
            located_by = [geometry] if geometry else [names[columns.find(axis, names)] for axis in ("lon", "lat")]
            id_name = None if id_place is None else names[id_place]
            batches = source.iter_batches(columns=located_by if id_name is None else [id_name, *located_by])
            for number, values in enumerate((values for batch in batches for values in batch.to_pylist()), 1):
                label, location = values.get(id_name), [values[name] for name in located_by]
                yield _from_geometry(number, label, *location) if geometry else Row(number, label, *location)
    except pa.ArrowException as error:
        raise BatchError(f"it cannot be read as Parquet: {error}") from error


def geometry_column(schema: pa.Schema) -> str | None:
    try:
        name = str(orjson.loads(schema.metadata[b"geo"])["primary_column"])
    except (TypeError, KeyError, orjson.JSONDecodeError):
        return None
    return name if name in schema.names else None


def _from_geometry(number: int, label: object, value: object) -> Row:
    """GeoParquet encodes a point as WKB, or as a struct of x and y."""
    match shapely.from_wkb(value, on_invalid="ignore") if isinstance(value, bytes) else value:
        case None | shapely.Point(is_empty=True):
            return Row(number, label, fault="it has no coordinates.")
        case {"x": lon, "y": lat} | shapely.Point(x=lon, y=lat):
            return Row(number, label, lon, lat)
    return Row(number, label, fault="its geometry is not a point.")
