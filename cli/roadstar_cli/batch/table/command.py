"""What the user sees of a job: the rows at fault, a progress bar, and a last line."""

import sys
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from roadstar.api.parsing import parse
from roadstar.api.queries import TableQuery
from roadstar.core.threads import usable_cores
from roadstar.core.units import TICKS_PER_SECOND
from roadstar.engine import Engine
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers import read_points
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.points import PointFile
from roadstar_cli.batch.table.job import Job
from roadstar_cli.batch.table.screening import screen
from roadstar_cli.display import progress_display


def write_table(
    directory: Path,
    inputs: Sequence[Path],
    output: Path,
    *,
    column_names: Mapping[str, Sequence[str]],
    options: Mapping[str, Any],
    scheduler: str | None,
) -> None:
    """`inputs` is the origins, and perhaps the destinations. A column has one name for all inputs, or one for each."""
    pa.set_cpu_count(usable_cores())
    files = [read_points(path, columns) for path, columns in zip(inputs, _columns(column_names, inputs), strict=True)]
    engine = Engine.open(directory)
    for name in options.keys() & {"depart_at", "arrive_by"}:
        options = {**options, name: _moment(engine, files, options)}
    unusable = sum(screen(points, engine, options) for points in files)
    job = Job(directory, engine, files[0], files[-1], options)
    origins, destinations = job.shape
    total, done = origins * destinations, 0

    with progress_display() as display:
        task = display.add_task("Computing", total=total, note="")

        def advance(cells: int) -> None:
            nonlocal done
            done += cells
            display.update(task, completed=done, note=f"{done:,} of {total:,} cells")

        job.write(output, scheduler, advance)
    left_empty = f" Points left without routes: {unusable:,}." if unusable else ""
    print(f"Wrote {origins:,} x {destinations:,} cells to {output}.{left_empty}", file=sys.stderr)


def _moment(engine: Engine, files: Sequence[PointFile], options: Mapping[str, Any]) -> datetime:
    """One for all blocks, which would each have their own `now`, and their own first and last point."""
    origins, destinations = (each.locations[np.abs(each.locations[:, 1]) <= 90] for each in (files[0], files[-1]))
    ends = origins[:1].tolist() + destinations[-1:].tolist()
    when = engine.when(parse(TableQuery, {**options, "sources": ends or [(0, 0)]}))
    return datetime.fromtimestamp(when.moment / TICKS_PER_SECOND, UTC)


def _columns(column_names: Mapping[str, Sequence[str]], inputs: Sequence[Path]) -> list[Columns]:
    for role, names in column_names.items():
        if len(names) > len(inputs):
            raise BatchError(f"Give --{role}-column once, or once for each file of points.")
    ends = (0, -1)[: len(inputs)]
    return [Columns(**{role: names[end] for role, names in column_names.items()}) for end in ends]
