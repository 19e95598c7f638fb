"""Reading files of traces, and handing them out as tasks."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rich.progress import Progress

from roadstar.api.traces import MAX_TRACE_POINTS
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.output import scratch_beside
from roadstar_cli.batch.readers.columns import TraceColumns
from roadstar_cli.batch.traces.queries import NamedTrace, failure
from roadstar_cli.batch.traces.spool import Spool

log = logging.getLogger("roadstar")
POINTS_PER_TASK = 10_000


class TraceFiles(NamedTuple):
    paths: Sequence[Path]
    columns: TraceColumns
    time_format: str | None


@contextmanager
def spooled(files: TraceFiles, output: Path, display: Progress) -> Iterator[Spool]:
    """One file of many may fail, as one trace of many may."""
    with scratch_beside(output) as scratch:
        spool = Spool(scratch, files.columns, files.time_format)
        bar = display.add_task("Reading", total=None, note="")
        for path in files.paths:
            try:
                for _ in spool.add_file(path):
                    display.update(bar, note=f"{spool.size:,} points")
            except BatchError as error:
                if len(files.paths) == 1:
                    raise BatchError(f"{path}: {error}") from error
                log.warning("%s is left out: %s", path, error)
        spool.tell_labels_apart()
        display.remove_task(bar)
        yield spool


def batches_of(spool: Spool) -> Iterator[list[NamedTrace]]:
    """One for each task."""
    traces: list[NamedTrace] = []
    size = 0
    for number, trace in enumerate(spool.traces):
        if trace.size > MAX_TRACE_POINTS:
            cause = f"It has {trace.size:,} points, and the limit is {MAX_TRACE_POINTS:,}. Cut it into parts."
            log.warning("%s", failure(str(trace.path), trace.label, cause))
            continue
        traces.append(NamedTrace(str(trace.path), trace.label, spool.fixes(trace), number, trace.basis))
        size += max(1, trace.size)
        if size >= POINTS_PER_TASK:
            yield traces
            traces, size = [], 0
    yield traces
