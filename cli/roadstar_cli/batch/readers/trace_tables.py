"""Traces in a table, a row for each fix: CSV, Parquet or a GIS format."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from roadstar.core.errors import quoted
from roadstar.files.opening import open_layer
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Role, TraceColumns
from roadstar_cli.batch.readers.coordinates import from_shapes
from roadstar_cli.batch.readers.delimited import csv_table, plain_text
from roadstar_cli.batch.readers.fixes import CHUNK_ROWS, Chunk, keyed
from roadstar_cli.batch.readers.text import encoding_of
from roadstar_cli.batch.readers.times import CLOCK

log = logging.getLogger("roadstar")
_OPTIONAL_ROLES: tuple[Role, ...] = ("id", "time", "date", "accuracy")
_MAX_STRAY_QUOTES = 20
_SAMPLE_BYTES = 1 << 22
_NAMED_FOR_UTC = re.compile(r"(\butc|utc(?![a-z]))(?! ?[-+] ?[0:]*[1-9])", re.IGNORECASE)  # UTC+2 is local time.


def csv_chunks(path: Path, columns: TraceColumns) -> Iterator[Chunk]:
    with path.open("rb") as file:
        whole_lines = file.read(_SAMPLE_BYTES).rpartition(b"\n")[0]
    whole_lines += b"\n" * (len(whole_lines) % 2)  # In big-endian text, that cut leaves half of the line's end.
    with path.open(encoding=encoding_of(whole_lines)) as lines:
        table = csv_table(lines, columns, _MAX_STRAY_QUOTES)
        places = _optional_places(path, columns, table.header)
        places |= {"lon": table.find(columns, "lon"), "lat": table.find(columns, "lat")}
        while records := list(islice(table.records, CHUNK_ROWS)):
            numbers, rows, faults = zip(*records, strict=True)
            values = {role: [cells[place] for cells in rows] for role, place in places.items() if place is not None}
            chunk = _chunk(path, "line", numbers, values)
            traces = [key._replace(label=plain_text(key.label)) for key in chunk.traces]
            yield chunk._replace(traces=traces, faults=faults, is_utc=_is_utc(table.header, places))


def layer_chunks(path: Path, columns: TraceColumns) -> Iterator[Chunk]:
    layer = open_layer(path)
    places = _optional_places(path, columns, layer.names)
    geometry = None if columns.lon or columns.lat else layer.geometry
    if not geometry:
        places |= {"lon": columns.find("lon", layer.names), "lat": columns.find("lat", layer.names)}
    named = {role: layer.names[place] for role, place in places.items() if place is not None}
    count = 0
    for run in layer.read([*named.values(), geometry] if geometry else list(named.values())):
        values = {role: run[name] for role, name in named.items()}
        for name in named.values():
            if any(isinstance(value, list | dict) for value in run[name].dropna()[:1]):
                raise BatchError(f"the column {name!r} holds lists or records. Give each point a row of its own.")
        if geometry:
            values["lon"], values["lat"] = from_shapes(run[geometry]).in_degrees(layer.crs[geometry]).locations.T
        numbers = range(count + 1, count + len(values["lon"]) + 1)
        yield _chunk(path, layer.unit, numbers, values)._replace(is_utc=_is_utc(layer.names, places))
        count += len(numbers)


def _optional_places(path: Path, columns: TraceColumns, names: Sequence[str]) -> dict[Role, int | None]:
    """The user hears which columns were taken, since a wrong guess would merge traces or misread their times."""
    places = {role: columns.find_optional(role, names) for role in _OPTIONAL_ROLES}
    vehicles = [] if columns.id else columns.candidates("vehicle", names)
    places["vehicle"] = next((place for place in vehicles if place != places["id"]), None)
    if places["time"] in (None, places["date"]):
        places["date"] = None

    def named(*roles: Role) -> str:
        return " and ".join(quoted(names[place]) for role in roles if (place := places[role]) is not None)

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
