"""Stopping long work that nobody waits for. It passes a checkpoint between any two kernel calls of a loop."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")
_is_cancelled: ContextVar[threading.Event | None] = ContextVar("is_cancelled", default=None)


class Cancelled(BaseException):
    """Like asyncio's, it is not an `Exception`, so that nothing takes it for a failure."""


def run_until_cancelled(work: Callable[[], Result], is_cancelled: threading.Event) -> Result:
    token = _is_cancelled.set(is_cancelled)
    try:
        checkpoint()
        return work()
    finally:
        _is_cancelled.reset(token)


def checkpoint() -> None:
    is_cancelled = _is_cancelled.get()
    if is_cancelled and is_cancelled.is_set():
        raise Cancelled
