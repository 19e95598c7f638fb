"""Writing a table as CSV or Parquet, a row for each cell."""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import IO, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from roadstar.core.ordering import on_all_cores
from roadstar.files.opening import PARQUET_SUFFIXES
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.output import defused
from roadstar_cli.batch.table.blocks import Strip

Writer: TypeAlias = Callable[[IO[bytes], list[str], list[str], Iterable[Strip]], None]

_CSV_OPTIONS = pyarrow.csv.WriteOptions(include_header=False, batch_size=8192)
_ID = pa.dictionary(pa.int32(), pa.string())
_SCHEMA = pa.schema({"origin": _ID, "destination": _ID, "duration_s": pa.float64(), "distance_m": pa.float64()})


def writer_for(output: Path) -> Writer:
    if output.suffix.lower() == ".csv":
        return _write_csv
    if output.suffix.lower() in PARQUET_SUFFIXES:
        return _write_parquet
    raise BatchError(f"The name of the output sets its format: end {output} in .csv or .parquet.")


def _write_csv(file: IO[bytes], origins: list[str], destinations: list[str], strips: Iterable[Strip]) -> None:
    ids = [pa.array(map(defused, side), pa.string()) for side in (origins, destinations)]

    def encode(strip: Strip) -> pa.Buffer:
        text = pa.BufferOutputStream()
        pyarrow.csv.write_csv(_rows(strip, *ids), text, _CSV_OPTIONS)
        return text.getvalue()

    file.write(f"{','.join(_SCHEMA.names)}\n".encode())
    with closing(on_all_cores(encode, strips)) as texts:
        file.writelines(texts)


def _write_parquet(file: IO[bytes], origins: list[str], destinations: list[str], strips: Iterable[Strip]) -> None:
    ids = [pa.array(side, pa.string()) for side in (origins, destinations)]
    with pq.ParquetWriter(
        file,
        _SCHEMA,
        use_dictionary=["origin", "destination"],
        write_statistics=["origin", "duration_s", "distance_m"],  # Those of destinations are slow, and select nothing.
        store_schema=False,  # The ids then read back as plain strings.
    ) as writer:
        for strip in strips:
            writer.write_batch(_rows(strip, *ids))


def _rows(strip: Strip, origin_ids: pa.Array, destination_ids: pa.Array) -> pa.RecordBatch:
    origins = origin_ids[strip.origins.start : strip.origins.stop].dictionary_encode()
    destinations = destination_ids[strip.destinations.start : strip.destinations.stop].dictionary_encode()
    columns = [
        pa.DictionaryArray.from_arrays(np.repeat(origins.indices.to_numpy(), len(destinations)), origins.dictionary),
        pa.DictionaryArray.from_arrays(np.tile(destinations.indices.to_numpy(), len(origins)), destinations.dictionary),
        *(pa.array(values, from_pandas=True) for values in (strip.durations_s, strip.distances_m)),  # NaN is null.
    ]
    return pa.record_batch(columns, schema=_SCHEMA)
