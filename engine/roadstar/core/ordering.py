"""Work that runs side by side, but is handed over in order and never gets far ahead of its reader."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

from roadstar.core.threads import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")


def looking_ahead(items: Iterable[Item], count: Callable[[], int]) -> Iterator[Item]:
    """The same items, each drawn `count()` places before its turn."""
    drawn: deque[Item] = deque()
    for item in items:
        drawn.append(item)
        while len(drawn) > count():
            yield drawn.popleft()
    while drawn:
        yield drawn.popleft()


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result, None, None]:
    return in_order(ThreadPoolExecutor(usable_cores()), work, items, ahead=usable_cores())


def in_order(
    pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Generator[Result, None, None]:
    """It shuts the pool down afterwards."""
    try:
        for future in looking_ahead((pool.submit(work, item) for item in items), lambda: ahead):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)
