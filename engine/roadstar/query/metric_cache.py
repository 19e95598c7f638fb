"""The few most recently used customised metrics."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Container, Hashable
from concurrent.futures import Future
from typing import TypeAlias

from roadstar.core.errors import SearchLimitError
from roadstar.query.graph import QueryGraph

Key: TypeAlias = tuple[str, Hashable]  # a profile, and what is closed to it


class MetricCache:
    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Key, Future[QueryGraph]] = OrderedDict()
        self._lock = threading.Lock()

    def only_for(self, profiles: Container[str]) -> "MetricCache":
        """A new cache, which starts with their finished metrics."""
        cache = MetricCache(self._size)
        with self._lock:
            for key, entry in self._entries.items():
                if key[0] in profiles and entry.done():
                    cache._entries[key] = entry
        return cache

    def __contains__(self, key: Key) -> bool:
        return key in self._entries

    def get(self, key: Key, make: Callable[[], QueryGraph], *, may_wait: bool) -> QueryGraph:
        """Threads that want the same missing metric wait for the first of them to make it."""
        with self._lock:
            entry = self._entries.get(key)
            if not may_wait and not (entry and entry.done()):
                raise SearchLimitError("This request needs a metric that has yet to be customised.")
            is_mine = entry is None
            entry = self._entries.setdefault(key, entry or Future())
            self._entries.move_to_end(key)
            while len(self._entries) > self._size:
                self._entries.popitem(last=False)
        if is_mine:
            try:
                entry.set_result(make())
            except BaseException as error:
                with self._lock:
                    self._entries.pop(key, None)
                entry.set_exception(error)
        return entry.result()
