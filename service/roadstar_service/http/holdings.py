"""The memory that a worker holds for its clients: what they have sent, and replies that they have yet to read."""

import asyncio
from collections.abc import Hashable

from roadstar_service.errors import OverloadedError

FREE_BYTES = 65_536  # The limit on connections bounds these, so a small request is never refused for room.


class Holdings:
    """Only what *others* hold counts against the limit, so a request within its own limits always fits alone."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._sizes: dict[Hashable, int] = {}
        self._total = 0

    def hold(self, holder: Hashable, size: int) -> None:
        """In place of what it held before."""
        self.release(holder)
        self.check_room(size)
        self._sizes[holder] = size
        self._total += size

    def hold_for_request(self, size: int) -> None:
        """Until the request that calls this has been answered."""
        if size <= FREE_BYTES:
            return
        task = asyncio.current_task()
        assert task
        if task not in self._sizes:
            task.add_done_callback(self.release)
        self.hold(task, size)

    def check_room(self, size: int) -> None:
        if size > FREE_BYTES and self._total > self._limit:
            raise OverloadedError(
                f"This worker holds over {self._limit:,} bytes of other requests and unread replies. Try again shortly."
            )

    def release(self, holder: Hashable) -> None:
        self._total -= self._sizes.pop(holder, 0)
