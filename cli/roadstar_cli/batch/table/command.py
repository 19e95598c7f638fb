"""What the user sees of a job: the rows at fault, a progress bar, and a last line."""

import sys
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa

from roadstar.api.parsing import parse
from roadstar.api.points import are_on_earth
from roadstar.api.queries import TableQuery
from roadstar.core.threads import usable_cores
from roadstar.core.units import TICKS_PER_SECOND
from roadstar.engine import Engine
from roadstar_cli.batch.readers.columns import Columns, for_each_side
from roadstar_cli.batch.readers.points import PointFile, read_points
from roadstar_cli.batch.screening import screen
from roadstar_cli.batch.table.job import TableJob
from roadstar_cli.display import progress_display


def write_table(
    directory: Path,
    inputs: Sequence[Path],
    output: Path,
    *,
    column_names: Mapping[str, Sequence[str]],
    options: Mapping[str, Any],
    scheduler: str | None,
    strict: bool,
) -> None:
    """`inputs` is the origins, and perhaps the destinations. A column has one name for all inputs, or one for each."""
    pa.set_cpu_count(usable_cores())
    for_each_file = for_each_side(column_names, len(inputs), "file of points")
    files = [read_points(path, Columns(**names)) for path, names in zip(inputs, for_each_file, strict=True)]
    engine = Engine.open(directory)
    for name in options.keys() & {"depart_at", "arrive_by"}:
        options = {**options, name: _moment(engine, files, options)}
    unusable = sum(screen(points, engine, options, strict=strict) for points in files)
    job = TableJob(directory, engine, files[0], files[-1], options)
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
    origins, destinations = (each.locations[are_on_earth(each.locations)] for each in (files[0], files[-1]))
    ends = origins[:1].tolist() + destinations[-1:].tolist()
    when = engine.when(parse(TableQuery, {**options, "sources": ends or [(0, 0)]}))
    return datetime.fromtimestamp(when.moment / TICKS_PER_SECOND, UTC)
