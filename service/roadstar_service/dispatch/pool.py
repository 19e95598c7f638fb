"""A bounded pool for long work, which keeps the event loop free for short requests."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from prometheus_client import Gauge

from roadstar.core.cancellation import Cancelled, run_until_cancelled
from roadstar_service.errors import ClientLeftError, OverloadedError, UnavailableError
from roadstar_service.http.connections import client_gone

Result = TypeVar("Result")


class _Job(Generic[Result]):
    def __init__(self, work: Callable[[], Result]) -> None:
        self._work: Callable[[], Result] | None = work
        self._is_cancelled = threading.Event()

    def __call__(self) -> Result:
        work, self._work = self._work, None
        if work is None:
            raise Cancelled
        return run_until_cancelled(work, self._is_cancelled)

    def cancel(self) -> None:
        self._work = None  # The executor's queue keeps the job until its turn, and so would keep its request.
        self._is_cancelled.set()


class Pool:
    """Work whose client has gone never starts, or else stops at its next checkpoint."""

    def __init__(self, threads: int, queue_depth: int, depth_gauge: Gauge) -> None:
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="roadstar-pool")
        self._capacity = threads + queue_depth
        self._depth_gauge = depth_gauge
        self.admitted = 0  # Only the event loop changes it.

    async def run(self, work: Callable[[], Result]) -> Result:
        gone = client_gone.get() or asyncio.Future()
        if gone.done():
            raise ClientLeftError
        if self.admitted >= self._capacity:
            raise OverloadedError(f"This worker already has {self.admitted} long requests. Try again shortly.")

        job = _Job(work)
        outcome = asyncio.wrap_future(self._executor.submit(job))
        gone.add_done_callback(give_up := outcome.cancel)
        self._count(+1)
        try:
            return await outcome
        except asyncio.CancelledError:
            job.cancel()
            raise (ClientLeftError() if gone.done() else UnavailableError("The server is stopping.")) from None
        finally:
            self._count(-1)
            gone.remove_done_callback(give_up)
            del outcome, give_up  # An error's traceback holds this frame, which would hold the error in a cycle.

    def _count(self, change: int) -> None:
        self.admitted += change
        self._depth_gauge.set(self.admitted)
