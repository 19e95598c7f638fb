"""Clocks and scales for the benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")

# Linux counts a parent's memory towards the peak of its child, so a small process stands between them.
LAUNCHER = """
import os, re, subprocess, sys, time

started, private = time.perf_counter(), 0
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
    with open(f"/proc/{child.pid}/status") as status:
        private = max([private, *map(int, re.findall(r"RssAnon:\\s*(\\d+)", status.read()))])
    time.sleep(0.01)
_, failure, usage = ended
print(time.perf_counter() - started, usage.ru_maxrss, private, usage.ru_utime + usage.ru_stime)
sys.exit(failure != 0)
"""


@dataclass(frozen=True)
class Usage:
    """What running one or more commands took."""

    seconds: float
    peak_bytes: int  # resident, mapped files included
    peak_private_bytes: int = 0  # sampled every 10 ms
    cpu_seconds: float = 0

    def __add__(self, later: "Usage") -> "Usage":
        return Usage(
            self.seconds + later.seconds,
            max(self.peak_bytes, later.peak_bytes),
            max(self.peak_private_bytes, later.peak_private_bytes),
            self.cpu_seconds + later.cpu_seconds,
        )


def run_measured(*command: str | Path) -> Usage:
    """Run a command to its end."""
    seconds, resident, private, cpu_seconds = subprocess.check_output(
        [sys.executable, "-c", LAUNCHER, *command]
    ).split()
    return Usage(float(seconds), int(resident) * 1024, int(private) * 1024, float(cpu_seconds))


def seconds_each(call: Callable[[Item], object], items: Sequence[Item], rounds: int = 1) -> float:
    """Mean time of `call` over the items: the median of several rounds, after one warming call."""
    call(items[0])
    means = []
    for _ in range(rounds):
        started = time.perf_counter()
        for item in items:
            call(item)
        means.append((time.perf_counter() - started) / len(items))
    return float(np.median(means))


def side_by_side(
    ours: Callable[[Item], object], theirs: Callable[[Item], object], items: Sequence[Item], rounds: int
) -> list[float]:
    """`seconds_each` of both. Alternating rounds let them feel the same drift in the machine's speed."""
    return np.median([[seconds_each(each, items) for each in (ours, theirs)] for _ in range(rounds)], axis=0).tolist()


def folder_bytes(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files if file.is_file())
