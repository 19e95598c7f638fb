"""Showing the progress of a build or a job, on stderr."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Display

from roadstar_preprocessing.progress import Progress


class _Stages(Progress):
    """A live line for the current stage, on a terminal; everywhere, a plain line for each finished one."""

    def __init__(self, display: Display) -> None:
        self._display, self._task = display, display.add_task("", total=None, note="")
        self._name, self._started = "", 0.0

    def stage(self, name: str) -> None:
        if self._name:
            print(f"{time.perf_counter() - self._started:7.1f} s  {self._name}", file=sys.stderr)
        self._name, self._started = name, time.perf_counter()
        self._display.remove_task(self._task)
        self._task = self._display.add_task(name, total=None, note="")

    def downloaded(self, done_bytes: int, total_bytes: int | None) -> None:
        self._display.update(self._task, completed=done_bytes, total=total_bytes, note=f"{done_bytes / 1e6:,.1f} MB")


def progress_display() -> Display:
    console = Console(stderr=True)
    text, note = TextColumn("{task.description}", markup=False), TextColumn("{task.fields[note]}")
    columns = SpinnerColumn(), text, BarColumn(), note, TimeElapsedColumn()
    return Display(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


@contextmanager
def showing_stages() -> Iterator[Progress]:
    with progress_display() as display:
        stages = _Stages(display)
        yield stages
        stages.stage("")
