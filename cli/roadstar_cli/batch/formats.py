"""The formats of an output of lines. Workers encode their own rows, and one process joins the parts."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import shapely

from roadstar.api.geometries import WGS84
from roadstar.api.gpx import GPX_END, GPX_START, TrackSegment, write_track
from roadstar.core.arrays import Array
from roadstar.files.opening import PARQUET_SUFFIXES
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.output import defused


class Row(NamedTuple):
    values: tuple[Any, ...]  # in the order of the columns
    line: shapely.LineString | None
    heights: Array | None = None  # for each of its points


class Layout(NamedTuple):
    columns: Mapping[str, type]
    has_lines: bool = True


Tracks: TypeAlias = list[list[Row]]  # the rows of each trace or route

_DECIMALS = 7
_NO_HEADER = pyarrow.csv.WriteOptions(include_header=False)
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}
_GEO_METADATA = {
    "version": "1.1.0",
    "primary_column": "geometry",
    "columns": {"geometry": {"encoding": "WKB", "geometry_types": ["LineString"]}},
}


class Format(NamedTuple):
    encode: Callable[[Layout, Tracks], Any]
    write: Callable[[IO[bytes], Layout, Iterable[Any]], None]
    is_gpx: bool = False  # It needs lines, and alone has a place for heights.


def format_for(output: Path) -> Format:
    formats = {
        **dict.fromkeys([".geojson", ".json"], Format(_encode_geojson, _write_geojson)),
        **dict.fromkeys(PARQUET_SUFFIXES, Format(_encode_parquet, _write_parquet)),
        ".gpkg": Format(_encode_parquet, _write_geopackage),
        ".csv": Format(_encode_csv, _write_csv),
        ".gpx": Format(_encode_gpx, _write_gpx, is_gpx=True),
    }
    if output.suffix.lower() == ".gpkg" and output.is_file():
        _check_for_other_layers(output)
    if chosen := formats.get(output.suffix.lower()):
        return chosen
    raise BatchError(
        f"The name of the output sets its format: end {output} in .geojson, .parquet, .gpkg, .csv or .gpx."
    )


def _check_for_other_layers(output: Path) -> None:
    import pyogrio

    with suppress(pyogrio.errors.DataSourceError):
        if others := [name for name, _ in pyogrio.list_layers(output) if name != output.stem]:
            raise BatchError(f"{output} would be replaced, and its layer {others[0]!r} lost. Choose another name.")


def _encode_geojson(layout: Layout, tracks: Tracks) -> bytes:
    features = (
        {
            "type": "Feature",
            "properties": dict(zip(layout.columns, values, strict=True)),
            "geometry": line and {"type": "LineString", "coordinates": shapely.get_coordinates(line)},
        }
        for values, line, _ in chain.from_iterable(tracks)
    )
    return b",\n".join(orjson.dumps(feature, option=orjson.OPT_SERIALIZE_NUMPY) for feature in features)


def _write_geojson(file: IO[bytes], _layout: Layout, parts: Iterable[bytes]) -> None:
    file.write(b'{"type":"FeatureCollection","features":[')
    for number, part in enumerate(filter(None, parts)):
        file.writelines([b",\n" if number else b"\n", part])
    file.write(b"\n]}\n")


def _encode_parquet(layout: Layout, tracks: Tracks) -> pa.Table:
    rows = list(chain.from_iterable(tracks))
    lines = [shapely.to_wkb(_lines(rows))] if layout.has_lines else []
    return pa.table([*_columns(layout, rows), *lines], _schema(layout))


def _columns(layout: Layout, rows: list[Row]) -> list[list[Any]]:
    return [[row.values[place] for row in rows] for place in range(len(layout.columns))]


def _lines(rows: list[Row]) -> Array:
    return np.fromiter((row.line for row in rows), object)


def _write_parquet(file: IO[bytes], layout: Layout, parts: Iterable[pa.Table]) -> None:
    with pq.ParquetWriter(file, _schema(layout), write_statistics=list(layout.columns)) as writer:
        for part in filter(len, parts):
            writer.write_table(part)


def _write_geopackage(file: IO[bytes], layout: Layout, parts: Iterable[pa.Table]) -> None:
    """GDAL makes the file anew, under the same name."""
    import pyogrio

    path = Path(file.name)
    path.unlink()
    lines = {"geometry_name": "geometry", "geometry_type": "LineString", "crs": WGS84} if layout.has_lines else {}
    for part in chain([_schema(layout).empty_table()], filter(len, parts)):
        try:
            pyogrio.write_arrow(part, path, driver="GPKG", append=path.exists(), **lines)
        except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
            raise OSError(str(error)) from error


def _schema(layout: Layout) -> pa.Schema:
    fields = {name: _ARROW_TYPES[kind] for name, kind in layout.columns.items()}
    if not layout.has_lines:
        return pa.schema(fields)
    return pa.schema(fields | {"geometry": pa.binary()}, metadata={"geo": orjson.dumps(_GEO_METADATA)})


def _encode_csv(layout: Layout, tracks: Tracks) -> bytes:
    rows = list(chain.from_iterable(tracks))
    columns = [
        [defused(value) if isinstance(value, str) else value for value in column] for column in _columns(layout, rows)
    ]
    if layout.has_lines:
        columns.append(shapely.to_wkt(_lines(rows), _DECIMALS).tolist())
    text = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns, _schema(layout).names), text, _NO_HEADER)
    return text.getvalue()


def _write_csv(file: IO[bytes], layout: Layout, parts: Iterable[bytes]) -> None:
    file.write(f"{','.join(layout.columns)}{',geometry' * layout.has_lines}\n".encode())
    file.writelines(parts)


def _encode_gpx(_layout: Layout, tracks: Tracks) -> bytes:
    return "".join(chain.from_iterable(map(_gpx_track, tracks))).encode()


def _gpx_track(rows: list[Row]) -> Iterator[str]:
    """One for a trace or a route, named by its id, with a segment for each row."""
    return write_track(
        rows[0].values[0], (TrackSegment(shapely.get_coordinates(row.line), row.heights) for row in rows)
    )


def _write_gpx(file: IO[bytes], _layout: Layout, parts: Iterable[bytes]) -> None:
    file.writelines(chain([GPX_START.encode()], parts, [GPX_END.encode()]))
