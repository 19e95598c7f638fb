"""A worker's connections: how many there may be, and how long it waits for the client of each."""

import asyncio
import resource
import time
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple, Protocol

from roadstar_service.http.holdings import Holdings
from roadstar_service.http.problems import problem
from roadstar_service.http.replies import Refusal
from roadstar_service.settings import Settings

MIN_PROGRESS_BYTES = 10_000  # in each time-out, of a body or a reply
_CHECK_EVERY_S = 0.5
_LINGER_S = 1

# For each request, a future that is done once its client has gone.
client_gone: ContextVar[asyncio.Future[None] | None] = ContextVar("client_gone", default=None)


class Awaited(Enum):
    FIRST_REQUEST = auto()
    NEXT_REQUEST = auto()
    REST_OF_REQUEST = auto()
    READING_OF_REPLY = auto()
    READING_OF_REFUSAL = auto()


class Wait(NamedTuple):
    """What a connection needs of its client. `progress` changes whenever the client has done enough."""

    awaited: Awaited
    progress: object = None


class Connection(Hashable, Protocol):
    def wait(self) -> Wait | None:
        """None while it is the server's turn."""

    def refuse(self, refusal: Refusal) -> None: ...

    def drop(self) -> None: ...


class _Watch(NamedTuple):
    wait: Wait | None
    since: float


class Connections:
    """One check for all of them, now and then, costs a request less than a timer of its own would."""

    def __init__(self, settings: Settings, holdings: Holdings, count_error: Callable[[str], None]) -> None:
        self.holdings = holdings
        self.count_error = count_error
        self._patience_s = {
            Awaited.FIRST_REQUEST: min(settings.keep_alive_s, settings.client_timeout_s),
            Awaited.NEXT_REQUEST: settings.keep_alive_s,
            Awaited.REST_OF_REQUEST: settings.client_timeout_s,
            Awaited.READING_OF_REPLY: settings.client_timeout_s,
            Awaited.READING_OF_REFUSAL: _LINGER_S,
        }
        self._limit = settings.max_connections
        max_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if max_files != resource.RLIM_INFINITY:
            self._limit = min(self._limit, max_files // 2)  # Each mapped array takes a descriptor too.
        self._watches: dict[Connection, _Watch] = {}  # by their last progress

    def add(self, connection: Connection) -> None:
        """At the limit, the one that has been silent for longest makes room. So idlers cannot keep anyone out."""
        if len(self._watches) >= self._limit:
            idlest = self._idlest()
            if idlest is None:
                detail = f"This worker is busy with its limit of {self._limit:,} connections. Try again shortly."
                connection.refuse(problem(503, "overloaded", detail))
                connection.drop()
                return
            self.remove(idlest)
            idlest.drop()
        self._watches[connection] = _Watch(connection.wait(), time.monotonic())

    def remove(self, connection: Connection) -> None:
        self._watches.pop(connection, None)
        self.holdings.release(connection)

    async def enforce_timeouts(self) -> None:
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            now = time.monotonic()
            for connection, watch in list(self._watches.items()):
                wait = connection.wait()
                if wait != watch.wait:
                    del self._watches[connection]
                    self._watches[connection] = _Watch(wait, now)
                elif wait and now - watch.since >= self._patience_s[wait.awaited]:
                    self._time_out(connection, wait.awaited)

    def _idlest(self) -> Connection | None:
        """If all that wait for their clients have made progress since the last check, the first of them."""
        stalled = (each for each, watch in self._watches.items() if watch.wait and each.wait() == watch.wait)
        waiting = (each for each in self._watches if each.wait())
        return next(chain(stalled, waiting), None)

    def _time_out(self, connection: Connection, awaited: Awaited) -> None:
        if awaited is Awaited.REST_OF_REQUEST:
            detail = (
                f"This server waits {self._patience_s[awaited]} s for a request's headers, "
                f"and as long for each {MIN_PROGRESS_BYTES:,} bytes of its body."
            )
            connection.refuse(problem(408, "timeout", detail))
            return
        if awaited is Awaited.READING_OF_REPLY:
            self.count_error("timeout")
        connection.drop()
