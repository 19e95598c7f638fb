"""Cutting a table into blocks, and putting their cells back in the order of rows.

Each point of a block is labelled anew, which costs as much as a thousand cells or more, so a block is long
on both sides. The blocks of one *band* of origins wait in a scratch file until the band is whole:
that keeps memory flat however many destinations there are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.queries import TableQuery
from roadstar.core.arrays import Array
from roadstar.engine import Engine

_CELL_BYTES = 8


class Block(NamedTuple):
    origins: Array
    destinations: Array
    options: Mapping[str, Any]

    def compute(self, engine: Engine) -> tuple[Array, Array]:
        """Durations and distances."""
        query = parse(TableQuery, {**self.options, "sources": [(0, 0)], "strict": False})
        table = engine.table(query.with_fields(sources=self.origins.tolist(), destinations=self.destinations.tolist()))
        return table.durations_s, table.distances_m


class Strip(NamedTuple):
    """Cells that follow one another in the output: some whole rows, or a part of a long one."""

    origins: range
    destinations: range
    durations_s: Array
    distances_m: Array


@dataclass(frozen=True)
class Tiling:
    block_origins: int = 1024
    block_destinations: int = 2048
    strip_cells: int = 1 << 19

    def blocks(self, origins: Array, destinations: Array, options: Mapping[str, Any]) -> Iterator[Block]:
        for band in _cut(range(len(origins)), self.block_origins):
            for columns in _cut(range(len(destinations)), self.block_destinations):
                yield Block(origins[band.start : band.stop], destinations[columns.start : columns.stop], options)

    def strips(
        self, computed: Iterator[tuple[Array, Array]], shape: tuple[int, int], scratch: IO[bytes]
    ) -> Iterator[Strip]:
        """`computed` holds the result of each of `blocks`, in order."""
        block_columns = _cut(range(shape[1]), self.block_destinations)
        strip_rows = max(1, self.strip_cells // shape[1])
        strip_blocks = max(1, self.strip_cells // self.block_destinations) if strip_rows == 1 else len(block_columns)
        for band in _cut(range(shape[0]), self.block_origins):
            scratch.seek(0)
            stored = [[_Stored.write(scratch, cells) for cells in next(computed)] for _ in block_columns]
            for rows in _cut(range(len(band)), strip_rows):
                for first in range(0, len(stored), strip_blocks):
                    chosen = slice(first, first + strip_blocks)
                    durations_s, distances_m = (
                        np.hstack([part.read(scratch, rows) for part in parts]).ravel()
                        for parts in zip(*stored[chosen], strict=True)
                    )
                    columns = range(block_columns[first].start, block_columns[chosen][-1].stop)
                    yield Strip(band[rows.start : rows.stop], columns, durations_s, distances_m)


class _Stored(NamedTuple):
    """Where a matrix lies in the scratch file."""

    offset: int
    width: int

    @classmethod
    def write(cls, scratch: IO[bytes], cells: Array) -> "_Stored":
        stored = cls(scratch.tell(), cells.shape[1])
        scratch.write(cells.data)
        return stored

    def read(self, scratch: IO[bytes], rows: range) -> Array:
        scratch.seek(self.offset + rows.start * self.width * _CELL_BYTES)
        return np.frombuffer(scratch.read(len(rows) * self.width * _CELL_BYTES)).reshape(-1, self.width)


def _cut(whole: range, size: int) -> list[range]:
    return [whole[first : first + size] for first in range(0, len(whole), size)]
