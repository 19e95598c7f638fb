"""A CSV as numbered lines, some at a time."""

import csv
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import InvalidRequestError, quoted

_BLANK = ',;\t "'


class Block(NamedTuple):
    """Some lines that are not blank, and their numbers in the document."""

    lines: list[str]
    numbers: list[int]

    def only(self, rows: range | list[int]) -> "Block":
        return Block([self.lines[row] for row in rows], [self.numbers[row] for row in rows])

    def place_of(self, row: int) -> str:
        return f"line {self.numbers[row]}"

    def fault(self, row: int, expected: str) -> InvalidRequestError:
        return InvalidRequestError(f"{self.place_of(row)}: expected {expected}, in {quoted(self.lines[row])}")

    def cells(self, delimiter: str) -> list[list[str]]:
        """A stray quote would join lines into one cell, and so lose their speeds."""
        reader = csv.reader(self.lines, delimiter=delimiter, skipinitialspace=True)
        rows: list[list[str]] = []
        try:
            for row in reader:
                if reader.line_num > len(rows) + 1:
                    raise csv.Error
                rows.append(row)
        except csv.Error:
            raise self.fault(len(rows), "each quote to be closed on its line") from None
        return rows


def blocks_of(text: TextIO, size: int) -> Iterator[Block]:
    first_number = 1
    while characters := text.read(size) + text.readline(size):
        checkpoint()
        lines = characters.split("\n")
        if len(lines[-1]) >= size:
            raise InvalidRequestError(f"line {first_number + len(lines) - 1}: it has over {size:,} characters")
        numbers = [number for number, line in enumerate(lines, first_number) if line.strip(_BLANK)]
        yield Block([lines[number - first_number] for number in numbers], numbers)
        first_number += len(lines) - 1
