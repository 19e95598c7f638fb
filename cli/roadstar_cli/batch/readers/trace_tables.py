"""Traces in a table, a row for each fix: CSV, Parquet or GeoParquet."""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import charset_normalizer
import orjson
import pyarrow as pa
import pyarrow.parquet as pq
import pyproj
import shapely

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Role, TraceColumns
from roadstar_cli.batch.readers.delimited import csv_table, plain_text
from roadstar_cli.batch.readers.fixes import CHUNK_ROWS, Chunk, keyed
from roadstar_cli.batch.readers.parquet import geometry_column
from roadstar_cli.batch.readers.times import CLOCK

log = logging.getLogger("roadstar")
_OPTIONAL_ROLES: tuple[Role, ...] = ("id", "time", "date", "accuracy")
_MAX_STRAY_QUOTES = 20
_SAMPLE_BYTES = 1 << 22
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference
_NAMED_FOR_UTC = re.compile(r"(\butc|utc(?![a-z]))(?! ?[-+] ?[0:]*[1-9])", re.IGNORECASE)  # UTC+2 is local time.


def csv_chunks(path: Path, columns: TraceColumns) -> Iterator[Chunk]:
    with path.open("rb") as file:
        whole_lines = file.read(_SAMPLE_BYTES).rpartition(b"\n")[0]
    possible = charset_normalizer.from_bytes(whole_lines, cp_isolation=_ENCODINGS, threshold=math.inf)
    encoding = min((each.encoding for each in possible), key=_ENCODINGS.index, default="utf_8")
    with path.open(encoding=encoding) as lines:
        first_line = next(lines, "").removeprefix("\N{BYTE ORDER MARK}")
        table = csv_table(chain([first_line], lines), columns, _MAX_STRAY_QUOTES)
        places = _optional_places(path, columns, table.header)
        places |= {"lon": table.find(columns, "lon"), "lat": table.find(columns, "lat")}
        while records := list(islice(table.records, CHUNK_ROWS)):
            numbers, rows, faults = zip(*records, strict=True)
            values = {role: [cells[place] for cells in rows] for role, place in places.items() if place is not None}
            chunk = _chunk(path, "line", numbers, values)
            traces = [key._replace(label=plain_text(key.label)) for key in chunk.traces]
            yield chunk._replace(traces=traces, faults=faults, is_utc=_is_utc(table.header, places))


def parquet_chunks(path: Path, columns: TraceColumns) -> Iterator[Chunk]:
    try:
        with path.open("rb") as file:
            source = pq.ParquetFile(file, buffer_size=_SAMPLE_BYTES, pre_buffer=False)
            schema, names = source.schema_arrow, source.schema_arrow.names
            places = _optional_places(path, columns, names)
            geometry = None if columns.lon or columns.lat else geometry_column(schema)
            if not geometry:
                places |= {"lon": columns.find("lon", names), "lat": columns.find("lat", names)}
            named = {role: names[place] for role, place in places.items() if place is not None}
            if nested := [name for name in named.values() if pa.types.is_nested(schema.field(name).type)]:
                raise BatchError(f"the column {nested[0]!r} holds lists or records. Give each point a row of its own.")
            count = 0
            for batch in source.iter_batches(CHUNK_ROWS, columns=list({*named.values(), geometry} - {None})):
                values = {
                    role: batch[name].to_pandas(integer_object_nulls=role == "id") for role, name in named.items()
                }
                if geometry:
                    values["lon"], values["lat"] = _degrees_of(batch[geometry], _crs_of(schema, geometry))
                chunk = _chunk(path, "row", range(count + 1, count + len(batch) + 1), values)
                yield chunk._replace(is_utc=_is_utc(names, places))
                count += len(batch)
    except (pa.ArrowException, pyproj.exceptions.ProjError) as error:
        raise BatchError(f"it cannot be read as Parquet: {error}") from error


def _optional_places(path: Path, columns: TraceColumns, names: Sequence[str]) -> dict[Role, int | None]:
    """The user hears which columns were taken, since a wrong guess would merge traces or misread their times."""
    places = {role: columns.find_optional(role, names) for role in _OPTIONAL_ROLES}
    vehicles = [] if columns.id else columns.candidates("vehicle", names)
    places["vehicle"] = next((place for place in vehicles if place != places["id"]), None)
    if places["time"] in (None, places["date"]):
        places["date"] = None

    def named(*roles: Role) -> str:
        return " and ".join(repr(names[place][:40]) for role in roles if (place := places[role]) is not None)

    ids = f"traces by {named('id', 'vehicle')}" if named("id") else "one trace, for lack of an --id-column"
    times = f"times from {named('time')}" if named("time") else "rows in order, for lack of a --time-column"
    log.warning("%s: %s; %s.", path, ids, times)
    return places


def _is_utc(names: Sequence[str], places: dict[Role, int | None]) -> bool:
    return places["time"] is not None and bool(_NAMED_FOR_UTC.search(names[places["time"]]))


def _chunk(path: Path, unit: str, numbers: Sequence[int], values: dict[Role, Any]) -> Chunk:
    times = values.get("time")
    if "date" in values and CLOCK.match(str(next(filter(None, values["time"]), ""))):
        times = [f"{date} {time}" if time else "" for date, time in zip(values["date"], values["time"], strict=True)]
    traces, trace_of_row = keyed(values.get("id"), values.get("vehicle"), default=path.stem, rows=len(numbers))
    return Chunk(unit, numbers, traces, trace_of_row, values["lon"], values["lat"], times, values.get("accuracy"))


def _crs_of(schema: pa.Schema, geometry: str) -> Any:
    return orjson.loads(schema.metadata[b"geo"]).get("columns", {}).get(geometry, {}).get("crs")


def _degrees_of(points: pa.Array, crs: Any) -> Any:
    """GeoParquet encodes a point as WKB, or as a struct of x and y."""
    points = getattr(points, "storage", points)
    if pa.types.is_struct(points.type):
        x, y = (axis.to_numpy(zero_copy_only=False) for axis in points.flatten()[:2])
    else:
        shapes = shapely.from_wkb(points.to_numpy(zero_copy_only=False), on_invalid="ignore")
        shapes[shapely.is_empty(shapes)] = None
        x, y = shapely.get_x(shapes), shapely.get_y(shapes)
    return pyproj.Transformer.from_crs(crs, "OGC:CRS84", always_xy=True).transform(x, y) if crs else (x, y)
