"""Recurring background work. Each task has a thread, so that a slow one delays no other."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

log = logging.getLogger("roadstar")
_MIN_RETRY_S = 5
_STOP_WITHIN_S = 1


class PeriodicTask(NamedTuple):
    run: Callable[[], None]
    every_s: float
    at_start: bool = False
    at_exit: bool = False


@contextmanager
def running(tasks: list[PeriodicTask]) -> Iterator[None]:
    is_stopped = threading.Event()
    threads = [
        threading.Thread(target=_repeat, args=(task, is_stopped), name=f"roadstar-{task.run.__name__}", daemon=True)
        for task in tasks
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        is_stopped.set()
        for thread in threads:
            thread.join(_STOP_WITHIN_S)
        for task in tasks:
            if task.at_exit:
                task.run()


def _repeat(task: PeriodicTask, is_stopped: threading.Event) -> None:
    delay_s = 0 if task.at_start else task.every_s
    while not is_stopped.wait(delay_s):
        delay_s = task.every_s
        try:
            task.run()
        except Exception:
            log.exception("A background task failed, and will be tried again")
            delay_s = max(task.every_s, _MIN_RETRY_S)
