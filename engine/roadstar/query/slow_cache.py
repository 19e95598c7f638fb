"""The few most recently used things that are slow to make, such as customised metrics."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Container, Hashable
from concurrent.futures import Future
from typing import Generic, Self, TypeAlias, TypeVar

from roadstar.core.errors import SearchLimitError

Key: TypeAlias = tuple[str, Hashable]  # a profile, and what sets this one apart
Value = TypeVar("Value")


class SlowCache(Generic[Value]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Key, Future[Value]] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def has_room(self) -> bool:
        return len(self._entries) < self._size

    def only_for(self, profiles: Container[str]) -> Self:
        """A new cache, which starts with their finished entries."""
        cache = type(self)(self._size)
        with self._lock:
            for key, entry in self._entries.items():
                if key[0] in profiles and entry.done():
                    cache._entries[key] = entry
        return cache

    def __contains__(self, key: Key) -> bool:
        return key in self._entries

    def get(self, key: Key, make: Callable[[], Value], *, may_wait: bool) -> Value:
        """Threads that want the same missing entry wait for the first of them to make it."""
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
