"""The formats of the output. Workers encode the rows of their own traces, and one process joins the parts."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias
from xml.sax.saxutils import escape

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.matching.rows import Row
from roadstar_cli.batch.output import defused
from roadstar_cli.batch.readers.parquet import PARQUET_SUFFIXES

ColumnTypes: TypeAlias = Mapping[str, type]
Traces: TypeAlias = list[list[Row]]  # the rows of each

_DECIMALS = 7
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}
_GEO_METADATA = {
    "version": "1.1.0",
    "primary_column": "geometry",
    "columns": {"geometry": {"encoding": "WKB", "geometry_types": ["LineString"]}},
}
_GPX_START = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n'
    b'<gpx version="1.1" creator="Roadstar" xmlns="http://www.topografix.com/GPX/1/1">\n'
)
_NOT_IN_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Format(NamedTuple):
    encode: Callable[[ColumnTypes, Traces], Any]
    write: Callable[[IO[bytes], ColumnTypes, Iterable[Any]], None]


def format_for(output: Path) -> Format:
    formats = {
        **dict.fromkeys([".geojson", ".json"], Format(_encode_geojson, _write_geojson)),
        **dict.fromkeys(PARQUET_SUFFIXES, Format(_encode_parquet, _write_parquet)),
        ".csv": Format(_encode_csv, _write_csv),
        ".gpx": Format(_encode_gpx, _write_gpx),
    }
    if chosen := formats.get(output.suffix.lower()):
        return chosen
    raise BatchError(f"The name of the output sets its format: end {output} in .geojson, .parquet, .csv or .gpx.")


def _encode_geojson(columns: ColumnTypes, traces: Traces) -> bytes:
    features = (
        {
            "type": "Feature",
            "properties": dict(zip(columns, values, strict=True)),
            "geometry": {"type": "LineString", "coordinates": line},
        }
        for values, line in chain.from_iterable(traces)
    )
    return b",\n".join(orjson.dumps(feature, option=orjson.OPT_SERIALIZE_NUMPY) for feature in features)


def _write_geojson(file: IO[bytes], _columns: ColumnTypes, parts: Iterable[bytes]) -> None:
    file.write(b'{"type":"FeatureCollection","features":[')
    for number, part in enumerate(filter(None, parts)):
        file.writelines([b",\n" if number else b"\n", part])
    file.write(b"\n]}\n")


def _encode_parquet(columns: ColumnTypes, traces: Traces) -> pa.Table:
    schema = _schema(columns)
    rows = [(*values, shapely.LineString(line).wkb) for values, line in chain.from_iterable(traces)]
    return pa.table(list(map(list, zip(*rows, strict=True))), schema) if rows else schema.empty_table()


def _write_parquet(file: IO[bytes], columns: ColumnTypes, parts: Iterable[pa.Table]) -> None:
    with pq.ParquetWriter(file, _schema(columns), write_statistics=list(columns)) as writer:
        for part in filter(len, parts):
            writer.write_table(part)


def _schema(columns: ColumnTypes) -> pa.Schema:
    fields = {name: _ARROW_TYPES[kind] for name, kind in columns.items()} | {"geometry": pa.binary()}
    return pa.schema(fields, metadata={"geo": orjson.dumps(_GEO_METADATA)})


def _encode_csv(_columns: ColumnTypes, traces: Traces) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for values, line in chain.from_iterable(traces):
        cells = (defused(value) if isinstance(value, str) else value for value in values)
        writer.writerow([*cells, shapely.to_wkt(shapely.LineString(line), _DECIMALS)])
    return text.getvalue().encode()


def _write_csv(file: IO[bytes], columns: ColumnTypes, parts: Iterable[bytes]) -> None:
    file.write(f"{','.join(columns)},geometry\n".encode())
    file.writelines(parts)


def _encode_gpx(_columns: ColumnTypes, traces: Traces) -> bytes:
    """A track for each trace, with a segment for each row."""
    lines = []
    for rows in traces:
        name = escape(_NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", rows[0].values[0]))
        lines.append(f"<trk><name>{name}</name>\n")
        for row in rows:
            points = (f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"/>\n' for lon, lat in row.line.tolist())
            lines += ["<trkseg>\n", *points, "</trkseg>\n"]
        lines.append("</trk>\n")
    return "".join(lines).encode()


def _write_gpx(file: IO[bytes], _columns: ColumnTypes, parts: Iterable[bytes]) -> None:
    file.writelines(chain([_GPX_START], parts, [b"</gpx>\n"]))
