"""Gathering the fixes of each trace, which a fleet's log has mixed, in a scratch file. So memory stays flat."""

import logging
import os
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import IO

import numpy as np

from roadstar.core.arrays import Array, grouped
from roadstar.core.errors import quoted
from roadstar.files.opening import is_layer
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import TraceColumns
from roadstar_cli.batch.readers.errors import reading_a_file
from roadstar_cli.batch.readers.fixes import FIX, Chunk, TraceKey, fixes_of
from roadstar_cli.batch.readers.gpx import gpx_chunks
from roadstar_cli.batch.readers.times import Basis, TimeReader
from roadstar_cli.batch.readers.trace_tables import csv_chunks, layer_chunks

log = logging.getLogger("roadstar")
_MAX_LOGGED_ROWS = 100  # for each file


@dataclass(slots=True)
class SpooledTrace:
    path: Path
    label: str
    owner: str = ""
    basis: Basis | None = None  # of its times
    runs: "array[int]" = field(default_factory=lambda: array("q"))  # the first fix of each and its count, in turn

    @property
    def size(self) -> int:
        return sum(self.runs[1::2])


@dataclass
class Spool:
    scratch: IO[bytes]
    columns: TraceColumns
    time_format: str | None
    traces: list[SpooledTrace] = field(default_factory=list)
    size: int = 0

    def add_file(self, path: Path) -> Iterator[None]:
        """It yields after each chunk. A file that fails adds no trace."""
        traces: dict[TraceKey, SpooledTrace] = {}
        times, first, complaints = TimeReader(self.time_format), self.size, 0
        for chunk in _chunks(path, self.columns):
            fixes = fixes_of(chunk, times)
            for row, complaint in fixes.complaints[: max(0, _MAX_LOGGED_ROWS - complaints)]:
                label = chunk.traces[chunk.trace_of_row[row]].label
                log.warning("%s, %s %d, trace %s: %s", path, chunk.unit, chunk.numbers[row], quoted(label), complaint)
            complaints += len(fixes.complaints)
            own = [traces.setdefault(key, SpooledTrace(path, *key)) for key in chunk.traces]
            self._append(own, chunk.trace_of_row[fixes.is_usable], fixes.rows[fixes.is_usable])
            yield
        if complaints > _MAX_LOGGED_ROWS:
            log.warning("%s has %d more rows at fault.", path, complaints - _MAX_LOGGED_ROWS)
        if self.size == first:
            raise BatchError("it holds no points that can be used.")

        if len(traces) > 1 and not self.columns.id and all(trace.size <= 1 for trace in traces.values()):
            log.warning("In %s each row has an id of its own, so all are taken as one trace. See --id-column.", path)
            traces = {TraceKey(path.stem): SpooledTrace(path, path.stem, runs=array("q", [first, self.size - first]))}
        for trace in traces.values():
            trace.basis = Basis.UTC if chunk.is_utc and times.basis is Basis.LOCAL else times.basis
        self.traces += traces.values()

    def tell_labels_apart(self) -> None:
        """Where some are alike: by the name of the file, and then by the vehicle or the track's number."""
        qualifiers: list[Callable[[SpooledTrace], str]] = [lambda trace: trace.path.name, lambda trace: trace.owner]
        for qualifier in qualifiers:
            seen = defaultdict(set)
            for trace in self.traces:
                seen[trace.label].add(qualifier(trace))
            for trace in self.traces:
                if len(seen[trace.label]) > 1:
                    trace.label += f" ({qualifier(trace)})"

    def fixes(self, trace: SpooledTrace) -> Array:
        runs = zip(trace.runs[::2], trace.runs[1::2], strict=True)
        parts = (os.pread(self.scratch.fileno(), count * FIX.itemsize, first * FIX.itemsize) for first, count in runs)
        return np.frombuffer(b"".join(parts), FIX)

    def _append(self, traces: list[SpooledTrace], trace_of_row: Array, rows: Array) -> None:
        first_rows, order = grouped(trace_of_row, len(traces))
        self.scratch.write(rows[order].tobytes())
        self.scratch.flush()
        for trace, (first, stop) in zip(traces, pairwise(first_rows.tolist()), strict=True):
            trace.runs.extend((self.size + first, stop - first))
        self.size += len(rows)


def _chunks(path: Path, columns: TraceColumns) -> Iterator[Chunk]:
    with reading_a_file():
        if path.suffix.lower() == ".gpx":
            yield from gpx_chunks(path)
        else:
            yield from layer_chunks(path, columns) if is_layer(path) else csv_chunks(path, columns)
