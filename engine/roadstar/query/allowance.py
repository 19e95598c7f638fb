"""Searching with a loose heuristic spares a request a metric of its own, but only for as long as that is cheaper.

So all small tables that avoid the same roads, all routes that discourage the same ones, or all routes in the same
hours, share an allowance of about what the metric would cost. Once it is spent, the metric is made.
"""

from collections.abc import Callable, Hashable
from functools import lru_cache

_MIN_ALLOWANCE = 20_000  # Otherwise it is the graph's vertices: settling each once takes a part of a customisation.
_REMEMBERED_ALLOWANCES = 256


class Allowance:
    def __init__(self, size: int) -> None:
        self._size = size
        self.settled = size  # the vertices that searches may still settle

    def renew(self) -> None:
        self.settled = self._size


class AllowanceSpentError(Exception):
    """Ask for the query graph again, and it will be a customised one."""


def allowances(vertices: int) -> Callable[[Hashable], Allowance]:
    """One for each metric that has yet to be made."""
    return lru_cache(_REMEMBERED_ALLOWANCES)(lambda _: Allowance(max(_MIN_ALLOWANCE, vertices)))
