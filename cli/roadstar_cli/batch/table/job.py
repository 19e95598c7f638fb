"""One job, from its files of points to its table."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from roadstar.core.arrays import Array
from roadstar.engine import Engine
from roadstar_cli.batch.output import replacing, scratch_beside
from roadstar_cli.batch.readers.points import PointFile
from roadstar_cli.batch.table.blocks import Strip, Tiling
from roadstar_cli.batch.table.writing import writer_for
from roadstar_cli.batch.workers import Workers


@dataclass(frozen=True)
class TableJob:
    directory: Path
    engine: Engine
    origins: PointFile
    destinations: PointFile
    options: Mapping[str, Any]
    """The fields of a table query, other than its points."""
    tiling: Tiling = field(default_factory=Tiling)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.origins.ids), len(self.destinations.ids)

    def write(self, output: Path, scheduler: str | None, advance: Callable[[int], None]) -> None:
        """`advance` is told the number of cells in each strip that is done."""

        def reported(strips: Iterator[Strip]) -> Iterator[Strip]:
            for strip in strips:
                yield strip
                advance(len(strip.durations_s))

        write = writer_for(output)
        with (
            replacing(output, [self.origins.path, self.destinations.path], "table") as file,
            scratch_beside(output) as scratch,
            closing(self._computed(scheduler)) as computed,
        ):
            strips = self.tiling.strips(computed, self.shape, scratch)
            write(file, self.origins.ids, self.destinations.ids, reported(strips))

    def _computed(self, scheduler: str | None) -> Generator[tuple[Array, Array], None, None]:
        blocks = self.tiling.blocks(self.origins.locations, self.destinations.locations, self.options)
        return Workers(self.directory, scheduler).compute(self.engine, blocks)
