"""One job, from its files of traces to its table of speeds."""

import logging
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.progress import Progress

from roadstar.engine import Engine
from roadstar.timing.zones import TIME_ZONES_LAYER
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.learning.report import report
from roadstar_cli.batch.learning.task import LearnTask
from roadstar_cli.batch.output import replacing
from roadstar_cli.batch.readers.times import FORMAT_ADVICE, Basis
from roadstar_cli.batch.traces.feeding import TraceFiles, batches_of, spooled
from roadstar_cli.batch.traces.queries import query_with
from roadstar_cli.batch.traces.spool import Spool
from roadstar_cli.batch.workers import Workers
from roadstar_cli.display import progress_display
from roadstar_preprocessing.learning.evidence import Evidence
from roadstar_preprocessing.learning.lesson import learn

log = logging.getLogger("roadstar")
_USELESS_TIMES = {
    None: "it has no times, so it tells nothing of speeds. If they have a column, name it with --time-column.",
    Basis.UNDATED: "its times have no date, so their hour of the week is unknown. See --date-column.",
    Basis.AMBIGUOUS: f"in its date, the day or the month could come first. {FORMAT_ADVICE}",
}


@dataclass(frozen=True)
class LearnJob:
    workers: Workers
    files: TraceFiles
    output: Path
    options: Mapping[str, Any]
    """The fields of a match query, other than its trace."""

    def run(self) -> None:
        if self.output.suffix.lower() != ".csv":
            raise BatchError(f"{self.output}: name a .csv file to write.")
        engine = Engine.open(self.workers.directory)
        engine.graph.manifest.require_layer(TIME_ZONES_LAYER, "learn")
        profile = engine.context(query_with(self.options)).graph.profile
        with replacing(self.output, self.files.paths, "learn") as file, progress_display() as display:
            with spooled(self.files, self.output, display) as spool:
                self._leave_out_undated(spool)
                evidence = self._observe(engine, spool, display)
            if not len(evidence.sums()):
                raise BatchError("No trace shows a ride on this graph's roads.")
            display.add_task("Learning and testing", total=None, note="")
            lesson = learn(engine.graph, profile, evidence)
            file.writelines(map(str.encode, lesson.lines))
        print(report(lesson, evidence, self.output))

    def _leave_out_undated(self, spool: Spool) -> None:
        for path, basis in {trace.path: trace.basis for trace in spool.traces if trace.basis in _USELESS_TIMES}.items():
            if len(self.files.paths) == 1:
                raise BatchError(f"{path}: {_USELESS_TIMES[basis]}")
            log.warning("%s is left out: %s", path, _USELESS_TIMES[basis])
        spool.traces = [trace for trace in spool.traces if trace.basis not in _USELESS_TIMES]

    def _observe(self, engine: Engine, spool: Spool, display: Progress) -> Evidence:
        evidence = Evidence()
        bar = display.add_task("Matching", total=sum(trace.size for trace in spool.traces), note="")
        tasks = (LearnTask(traces, self.options) for traces in batches_of(spool))
        with closing(self.workers.compute(engine, tasks, spool.size)) as outcomes:
            for rides, samples, failures, point_count in outcomes:
                for message in failures:
                    log.warning("%s", message)
                evidence.add(rides, samples)
                display.update(bar, advance=point_count, note=f"{evidence.ride_count:,} rides")
        display.remove_task(bar)
        return evidence
