"""Computing tasks in processes on this machine."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

from roadstar.core.ordering import in_order
from roadstar.core.threads import usable_cores
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.tasks import TASKS_PER_CORE, Result, Task, compute

_OBJECTS_PER_COLLECTION = 200_000


def in_processes(directory: Path, build: str, tasks: Iterable[Task[Result]]) -> Generator[Result, None, None]:
    """One for each core, for tasks that would keep threads waiting for the GIL."""
    pool = ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn"), _start_worker)
    ahead = TASKS_PER_CORE * usable_cores()
    try:
        yield from in_order(pool, partial(compute, "A worker", directory, build), tasks, ahead=ahead)
    except BrokenExecutor as error:
        raise BatchError("A worker process died. Is there enough memory?") from error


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
