"""Who computes a job's tasks: threads, processes or a Dask cluster."""

from collections.abc import Generator, Iterable
from pathlib import Path
from typing import NamedTuple

from roadstar.core.ordering import on_all_cores
from roadstar.engine import Engine
from roadstar_cli.batch.processes import in_processes
from roadstar_cli.batch.tasks import Result, Task

MIN_POINTS_FOR_PROCESSES = 200_000  # Threads would be done with fewer before processes had started.


class Workers(NamedTuple):
    directory: Path
    scheduler: str | None

    def compute(self, engine: Engine, tasks: Iterable[Task[Result]], points: int = 0) -> Generator[Result, None, None]:
        """`points` is how many the tasks handle in Python, where threads would wait for each other."""
        build = engine.graph.manifest.folder
        if self.scheduler:
            from roadstar_cli.batch.cluster import on_cluster

            return on_cluster(self.scheduler, self.directory, build, tasks)
        if points < MIN_POINTS_FOR_PROCESSES:
            return on_all_cores(lambda task: task.compute(engine), tasks)
        return in_processes(self.directory, build, tasks)
