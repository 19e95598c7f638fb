"""What a person sees of a build: its progress, and a description of the graph."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Display

from roadstar.storage.manifest import Manifest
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


def describe(manifest: Manifest) -> str:
    west, south, east, north = manifest.bounds
    lines = [
        f"Source    {manifest.source}",
        f"Credit    {manifest.attribution}",
        f"Built     {manifest.built_at} by {manifest.built_with}, format version {manifest.format_version}",
        f"Extent    longitude {west:.4f} to {east:.4f}, latitude {south:.4f} to {north:.4f}",
        f"Traffic   keeps {manifest.driving_side}",
        f"Size      {manifest.ways:,} ways, {manifest.bytes / 1e6:,.1f} MB",
        *(f"Note      {note}" for note in manifest.notes),
        *_counts(manifest.dropped),
    ]
    for name, profile in manifest.profiles.items():
        lines += [
            "",
            f"{name}: {profile.junctions:,} junctions, {profile.edges:,} edges, {profile.components:,} components",
            f"  {profile.vertices:,} vertices, {profile.arcs:,} turns",
            f"  {profile.restrictions:,} restrictions, {profile.landmarks} landmarks",
            f"  routes by {' and '.join(profile.metrics)}",
            *_counts(profile.dropped),
        ]
    return "\n".join(lines)


def _counts(dropped: dict[str, int]) -> list[str]:
    return [f"{count:>9,} {reason}" for reason, count in dropped.items()]
