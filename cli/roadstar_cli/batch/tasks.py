"""A *task* is a part of a job that needs only the graph, so any process that sees the graph can compute it."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from roadstar.core.errors import GraphError
from roadstar.core.ordering import in_order
from roadstar.core.threads import usable_cores
from roadstar.engine import Engine
from roadstar.reopening import EngineAddress
from roadstar_cli.batch.errors import BatchError

Result = TypeVar("Result", covariant=True)
_OBJECTS_PER_COLLECTION = 200_000


class Task(Protocol[Result]):
    def compute(self, engine: Engine) -> Result: ...


def in_processes(directory: Path, build: str, tasks: Iterable[Task[Result]]) -> Generator[Result, None, None]:
    """One for each core, for tasks that would keep threads waiting for the GIL."""
    pool = ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from in_order(pool, partial(compute, "A worker", directory, build), tasks, ahead=2 * usable_cores())
    except BrokenExecutor as error:
        raise BatchError("A worker process died. Is there enough memory?") from error


def compute(worker: str, directory: Path, build: str, task: Task[Result]) -> Result:
    """Runs in another process, which must see this build of the graph."""
    try:
        engine = EngineAddress(directory, build).open()
    except GraphError as error:
        raise BatchError(f"{worker} cannot open the graph: {error}") from None
    return task.compute(engine)


def collect_rarely() -> None:
    """Rows and points make no cycles. At Python's usual rate, walking them would take as long as making them."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def _start_worker() -> None:
    """It leaves Ctrl-C to its parent, and ends when that does, even if it is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    collect_rarely()
