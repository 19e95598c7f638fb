"""Parquet and GeoParquet, which pyogrio's GDAL lacks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet as pq
import shapely

from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError
from roadstar.files.layer import Layer

_ROWS_AT_ONCE = 50_000
_BUFFER_BYTES = 1 << 22


def parquet_layer(path: Path) -> Layer:
    with _opened(path) as source:
        names, crs = source.schema_arrow.names, _geometry_columns(source.schema_arrow)

    def read(chosen: Sequence[str]) -> Iterator[dict[str, Any]]:
        with _opened(path) as source:
            for batch in source.iter_batches(_ROWS_AT_ONCE, columns=list(set(chosen))):
                yield {name: _shapes(batch, name) if name in crs else _values(batch, name) for name in chosen}

    return Layer("row", names, crs, read)


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with path.open("rb") as file:
            yield pq.ParquetFile(file, buffer_size=_BUFFER_BYTES, pre_buffer=False)
    except pa.ArrowException as error:
        raise InvalidRequestError(f"it cannot be read as Parquet: {error}") from error


def _geometry_columns(schema: pa.Schema) -> dict[str, Any]:
    try:
        geo = orjson.loads(schema.metadata[b"geo"])
        primary = schema.field(geo["primary_column"]).name
        columns = {primary: {}} | geo.get("columns", {})
    except (TypeError, KeyError, orjson.JSONDecodeError):
        return {}
    return {name: column.get("crs") for name, column in columns.items() if name in schema.names}


def _values(batch: pa.RecordBatch, name: str) -> Any:
    if pa.types.is_nested(batch[name].type):
        return pd.Series(batch[name].to_pylist(), dtype=object)
    return batch[name].to_pandas(integer_object_nulls=True)  # As floats, long ids would change.


def _shapes(batch: pa.RecordBatch, name: str) -> Array:
    """They are WKB, or else points as records of x and y, or other geometries as lists of those."""
    column = getattr(batch[name], "storage", batch[name])
    if pa.types.is_struct(column.type):
        x, y = (pyarrow.compute.struct_field(column, axis).to_numpy(zero_copy_only=False) for axis in "xy")
        return np.asarray(shapely.points(x, y))
    if not pa.types.is_nested(column.type):
        return np.asarray(shapely.from_wkb(column.to_numpy(zero_copy_only=False), on_invalid="ignore"))
    from geopandas import GeoDataFrame

    return np.asarray(GeoDataFrame.from_arrow(pa.table(batch.select([name]))).geometry)
