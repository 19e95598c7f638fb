"""Stopping long work that nobody waits for. It passes a checkpoint between any two kernel calls of a loop."""

import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Result = TypeVar("Result")
# A thread that drops the GIL often, for a moment each time, takes it back before another can wake. So it pauses.
_TURN_S, _PAUSE_S = 0.005, 0.00005


class Cancelled(BaseException):
    """Like asyncio's, it is not an `Exception`, so that nothing takes it for a failure."""


@dataclass
class _Work:
    is_cancelled: threading.Event
    turn_ends_at: float


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


def run_until_cancelled(work: Callable[[], Result], is_cancelled: threading.Event) -> Result:
    token = _work.set(_Work(is_cancelled, time.monotonic() + _TURN_S))
    try:
        checkpoint()
        return work()
    finally:
        _work.reset(token)


def checkpoint() -> None:
    work = _work.get()
    if work is None:
        return
    if work.is_cancelled.is_set():
        raise Cancelled
    if time.monotonic() > work.turn_ends_at:
        time.sleep(_PAUSE_S)
        work.turn_ends_at = time.monotonic() + _TURN_S
