"""Sharing out work among the cores. Kernels release the GIL, so threads are enough."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from roadstar.core.arrays import Array

Item = TypeVar("Item")
Result = TypeVar("Result")

_ROWS_AT_ONCE = 1 << 16
_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])  # of cgroups v2, and of v1


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, _cpu_quota()))


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(work, items))


def in_pieces(work: Callable[..., Array], *arrays: Array) -> Array:
    """`work(*arrays)`, a few rows at a time on each core, with the results joined. Temporary arrays stay small."""
    starts = range(0, max(1, len(arrays[0])), _ROWS_AT_ONCE)
    return np.concatenate(in_parallel(lambda row: work(*(each[row : row + _ROWS_AT_ONCE] for each in arrays)), starts))


@cache
def _cpu_quota() -> float:
    """In cores. A container sees all of its host's, and more threads than its quota would only be throttled."""
    least = math.inf
    for folder in _cpu_cgroups():
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):  # Where there is no quota, it is "max" or -1.
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    least = min(least, quota / period)
    return least


def _cpu_cgroups() -> Iterator[Path]:
    """The folders of this process's group, and of those above it, whose quotas hold too."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = Path(path.lstrip("/"))
                yield from (_CGROUPS / controllers / each for each in (group, *group.parents))
