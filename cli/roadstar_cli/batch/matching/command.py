"""One job, from its files of traces to its output, and what the user sees of it."""

import logging
import sys
from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from rich.progress import Progress

from roadstar.api.traces import MAX_TRACE_POINTS
from roadstar.engine import Engine
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.matching.formats import format_for
from roadstar_cli.batch.matching.spool import Spool
from roadstar_cli.batch.matching.task import MatchTask, NamedTrace, Outcome, columns_for, failure, query_with
from roadstar_cli.batch.ordering import on_all_cores
from roadstar_cli.batch.output import replacing
from roadstar_cli.batch.readers.columns import TraceColumns
from roadstar_cli.batch.tasks import in_processes
from roadstar_cli.display import progress_display

log = logging.getLogger("roadstar")
POINTS_PER_TASK = 10_000
MIN_POINTS_FOR_PROCESSES = 200_000  # Threads would be done with fewer before processes had started.


@dataclass(frozen=True)
class MatchJob:
    directory: Path
    inputs: Sequence[Path]
    output: Path
    columns: TraceColumns
    time_format: str | None
    options: Mapping[str, Any]
    """The fields of a match query, other than its trace."""
    scheduler: str | None

    def run(self) -> None:
        output_format, query = format_for(self.output), query_with(self.options)
        engine = Engine.open(self.directory)
        engine.context(query)  # An option that the graph cannot serve would fail every trace.
        counts: Counter[str] = Counter()
        with (
            replacing(self.output, self.inputs, "match") as file,
            TemporaryFile(dir=self.output.resolve().parent) as scratch,  # The usual folder may be held in memory.
            progress_display() as display,
        ):
            spool = self._read(Spool(scratch, self.columns, self.time_format), display)
            total = sum(trace.size for trace in spool.traces)
            bar = display.add_task("Matching", total=total, note="")

            def encoded(outcomes: Iterator[Outcome]) -> Iterator[Any]:
                for outcome in outcomes:
                    for message in outcome.failures:
                        log.warning("%s", message)
                    counts.update(outcome.counts)
                    display.update(bar, completed=counts["seen"], note=f"{counts['seen']:,} of {total:,} points")
                    yield outcome.encoded

            with closing(self._computed(engine, spool)) as outcomes:
                output_format.write(file, columns_for(query), encoded(outcomes))
            if not counts["traces"]:
                raise BatchError("No trace could be matched.")

        traces = f"{counts['traces']:,} of {len(spool.traces):,} traces ({counts['split']:,} in several parts)"
        print(f"Matched {traces} and {counts['points']:,} of {total:,} points, to {self.output}.", file=sys.stderr)

    def _read(self, spool: Spool, display: Progress) -> Spool:
        """One file of many may fail, as one trace of many may."""
        bar = display.add_task("Reading", total=None, note="")
        for path in self.inputs:
            try:
                for _ in spool.add_file(path):
                    display.update(bar, note=f"{spool.size:,} points")
            except BatchError as error:
                if len(self.inputs) == 1:
                    raise BatchError(f"{path}: {error}") from error
                log.warning("%s is left out: %s", path, error)
        spool.tell_labels_apart()
        display.remove_task(bar)
        return spool

    def _computed(self, engine: Engine, spool: Spool) -> Generator[Outcome, None, None]:
        tasks, build = self._tasks(spool), engine.graph.manifest.folder
        if self.scheduler:
            from roadstar_cli.batch.cluster import on_cluster

            return on_cluster(self.scheduler, self.directory, build, tasks)
        if spool.size < MIN_POINTS_FOR_PROCESSES:
            return on_all_cores(lambda task: task.compute(engine), tasks)
        return in_processes(self.directory, build, tasks)

    def _tasks(self, spool: Spool) -> Iterator[MatchTask]:
        output_format = format_for(self.output)
        traces: list[NamedTrace] = []
        size = 0
        for trace in spool.traces:
            if trace.size > MAX_TRACE_POINTS:
                cause = f"It has {trace.size:,} points, and the limit is {MAX_TRACE_POINTS:,}. Cut it into parts."
                log.warning("%s", failure(str(trace.path), trace.label, cause))
                continue
            traces.append(NamedTrace(str(trace.path), trace.label, spool.fixes(trace)))
            size += max(1, trace.size)
            if size >= POINTS_PER_TASK:
                yield MatchTask(traces, self.options, output_format)
                traces, size = [], 0
        yield MatchTask(traces, self.options, output_format)
