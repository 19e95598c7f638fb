"""A *task* is a part of a job that needs only the graph, so any process that sees the graph can compute it."""

from pathlib import Path
from typing import Protocol, TypeVar

from roadstar.core.errors import GraphError
from roadstar.engine import Engine
from roadstar.reopening import EngineAddress
from roadstar_cli.batch.errors import BatchError

Result = TypeVar("Result", covariant=True)

TASKS_PER_CORE = 2  # at a time, so that a worker never waits for its next


class Task(Protocol[Result]):
    def compute(self, engine: Engine) -> Result: ...


def compute(worker: str, directory: Path, build: str, task: Task[Result]) -> Result:
    """Runs in another process, which must see this build of the graph."""
    try:
        engine = EngineAddress(directory, build).open()
    except GraphError as error:
        raise BatchError(f"{worker} cannot open the graph: {error}") from None
    return task.compute(engine)
