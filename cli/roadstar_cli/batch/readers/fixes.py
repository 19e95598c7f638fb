"""A *fix* is one recorded point of a trace. Each format gives its fixes as raw columns, a chunk at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from roadstar.api.points import are_on_earth, on_earth
from roadstar.core.arrays import Array, record_type
from roadstar.core.errors import quoted
from roadstar_cli.batch.readers.coordinates import location_of, text_of
from roadstar_cli.batch.readers.times import TimeReader

FIX = record_type(lon=np.float64, lat=np.float64, time=np.float64, accuracy_m=np.float64)  # NaN where unknown
CHUNK_ROWS = 50_000


class TraceKey(NamedTuple):
    label: str
    owner: str = ""  # Two vehicles may have trips of one name, and a GPX file two tracks.


class Chunk(NamedTuple):
    unit: str  # what `numbers` count
    numbers: Sequence[int]
    traces: Sequence[TraceKey]
    trace_of_row: Array
    lons: Any
    lats: Any
    times: Any = None
    accuracies_m: Any = None
    faults: Sequence[str] = ()
    is_utc: bool = False  # Its times are, even those that name no zone.


class Fixes(NamedTuple):
    rows: Array  # FIX
    is_usable: Array
    complaints: list[tuple[int, str]]  # each about a row


def keyed(ids: Any, vehicles: Any, *, default: str, rows: int) -> tuple[list[TraceKey], Array]:
    """The traces that two optional columns name, in order of appearance, and that of each row."""
    id_of_row, labels = _factorised(ids, default, rows)
    vehicle_of_row, owners = _factorised(vehicles, "", rows)
    trace_of_row, pairs = pd.factorize(id_of_row * len(owners) + vehicle_of_row)
    keys = (divmod(pair, len(owners)) for pair in pairs.tolist())
    return [TraceKey(labels[label], owners[owner]) for label, owner in keys], trace_of_row


def _factorised(column: Any, default: str, rows: int) -> tuple[Array, list[str]]:
    if column is None:
        return np.zeros(rows, np.int64), [default]
    value_of_row, values = pd.factorize(pd.Series(column), use_na_sentinel=False)
    return value_of_row, ["" if pd.isna(value) else text_of(value) for value in values]


def fixes_of(chunk: Chunk, times: TimeReader) -> Fixes:
    """A row without a place is of no use. One without a time still tells where the trace went."""
    rows = np.full(len(chunk.numbers), np.nan, FIX)
    rows["lon"], rows["lat"] = _numbers(chunk.lons), _numbers(chunk.lats)
    is_usable = are_on_earth(np.column_stack([rows["lon"], rows["lat"]]))
    if any(chunk.faults):
        is_usable &= np.logical_not(list(map(bool, chunk.faults)))
    complaints = []
    for row in np.flatnonzero(~is_usable).tolist():
        try:
            if chunk.faults and chunk.faults[row]:
                raise ValueError(chunk.faults[row])
            rows["lon"][row], rows["lat"][row] = on_earth(*location_of(chunk.lons[row], chunk.lats[row]))
            is_usable[row] = True
        except ValueError as error:
            complaints.append((row, f"{error} The point is left out."))

    if chunk.times is not None:
        values = pd.Series(chunk.times)
        rows["time"] = times.seconds(values)
        complaints += _unread_times(values, np.flatnonzero(np.isnan(rows["time"]) & is_usable))
    if chunk.accuracies_m is not None:
        accuracies_m = _numbers(chunk.accuracies_m)
        rows["accuracy_m"] = np.where(accuracies_m > 0, accuracies_m, np.nan)
    return Fixes(rows, is_usable, sorted(complaints))


def _numbers(values: Any) -> Array:
    """NaN for each that is not a plain number."""
    try:
        return np.asarray(values, float)
    except (ValueError, TypeError):
        texts = pd.Series(values).astype("string").str.replace(",", ".")
        return np.asarray(pd.to_numeric(texts, errors="coerce").to_numpy(float, na_value=np.nan))


def _unread_times(values: "pd.Series[Any]", rows: Array) -> Iterator[tuple[int, str]]:
    for row, value in zip(rows.tolist(), values.iloc[rows].tolist(), strict=True):
        if not pd.isna(value) and value != "":
            yield row, f"{quoted(value)} is not a time. The point is used without one."
