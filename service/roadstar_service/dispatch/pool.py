"""A bounded pool for long work, which keeps the event loop free for short requests."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from roadstar_service.errors import OverloadedError

Result = TypeVar("Result")


class Pool:
    def __init__(self, threads: int, queue_depth: int) -> None:
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="roadstar-pool")
        self._capacity = threads + queue_depth
        self._admitted = 0  # Only the event loop touches it.

    async def run(self, job: Callable[[], Result]) -> Result:
        if self._admitted >= self._capacity:
            raise OverloadedError(f"This worker already has {self._admitted} long requests. Try again shortly.")
        self._admitted += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, job)
        finally:
            self._admitted -= 1
