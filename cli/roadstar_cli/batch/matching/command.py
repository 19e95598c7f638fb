"""One job, from its files of traces to its output, and what the user sees of it."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roadstar.engine import Engine
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.formats import format_for
from roadstar_cli.batch.matching.task import Matched, MatchTask, layout_for
from roadstar_cli.batch.output import replacing
from roadstar_cli.batch.traces.feeding import TraceFiles, batches_of, spooled
from roadstar_cli.batch.traces.queries import query_with
from roadstar_cli.batch.workers import Workers
from roadstar_cli.display import progress_display

log = logging.getLogger("roadstar")


@dataclass(frozen=True)
class MatchJob:
    workers: Workers
    files: TraceFiles
    output: Path
    options: Mapping[str, Any]
    """The fields of a match query, other than its trace."""

    def run(self) -> None:
        output_format, query = format_for(self.output), query_with(self.options)
        engine = Engine.open(self.workers.directory)
        engine.context(query)  # An option that the graph cannot serve would fail every trace.
        options = {**self.options, "elevation": output_format.is_gpx and engine.graph.elevation is not None}
        counts: Counter[str] = Counter()
        with (
            replacing(self.output, self.files.paths, "match") as file,
            progress_display() as display,
            spooled(self.files, self.output, display) as spool,
        ):
            total = sum(trace.size for trace in spool.traces)
            bar = display.add_task("Matching", total=total, note="")

            def encoded(outcomes: Iterator[Matched]) -> Iterator[Any]:
                for outcome in outcomes:
                    for message in outcome.failures:
                        log.warning("%s", message)
                    counts.update(outcome.counts)
                    display.update(bar, completed=counts["seen"], note=f"{counts['seen']:,} of {total:,} points")
                    yield outcome.encoded

            tasks = (MatchTask(traces, options, output_format) for traces in batches_of(spool))
            with closing(self.workers.compute(engine, tasks, spool.size)) as outcomes:
                output_format.write(file, layout_for(query), encoded(outcomes))
            if not counts["traces"]:
                raise BatchError("No trace could be matched.")

        traces = f"{counts['traces']:,} of {len(spool.traces):,} traces ({counts['split']:,} in several parts)"
        print(f"Matched {traces} and {counts['points']:,} of {total:,} points, to {self.output}.", file=sys.stderr)
