"""An update in JSON, validated some speeds at a time.

A valid speed holds no bracket or brace, not even in a string. So the list ends at its first "]", and can be cut at
any "{". In a document where that is not so, some piece is invalid, and that refuses the whole.
"""

import re
from collections.abc import Iterator
from typing import TextIO

from pydantic import TypeAdapter, ValidationError

from roadstar.api.parsing import Items, parse
from roadstar.api.traffic import Profiles, Speed, SpeedColumns, TrafficUpdate
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, explain

_OPENING = re.compile(r'"speeds"\s*:\s*\[')
_ROW = re.compile(r"(?:^|(?<=; ))\[(\d{1,9})\]")
_SPEEDS = TypeAdapter[list[Speed]](Items[Speed])


class JsonSpeeds:
    def __init__(self, text: TextIO, block_characters: int) -> None:
        self._text = text
        self._block_characters = block_characters
        self._count = 0
        self.profile: Profiles = None  # It is known once all batches have been read.

    def batches(self, now: float) -> Iterator[Array]:
        envelope = self._read()
        if len(envelope) == self._block_characters:
            opening = _OPENING.search(envelope)
            if opening is None:
                raise InvalidRequestError('A traffic update in JSON is {"speeds": [...]}.')
            rest = envelope[opening.end() :]
            while "]" not in rest:
                piece, rest = self._cut(rest)
                yield self._reports(self._validated(piece), now)
            piece, _, rest = rest.partition("]")
            yield self._reports(self._validated(piece), now)
            envelope = f"{envelope[: opening.end()]}]{rest}{self._read()}"
            if self._read():
                raise InvalidRequestError("The traffic update goes on long after its list of speeds.")
        update = parse(TrafficUpdate, envelope.encode())
        self.profile = update.profile
        yield self._reports(update.speeds, now)

    def _read(self) -> str:
        return self._text.read(self._block_characters)

    def _cut(self, text: str) -> tuple[str, str]:
        """The speeds before the last one that has begun; and that one, with the next block."""
        following = self._read()
        if not following:
            raise InvalidRequestError("The traffic update ends within its list of speeds.")
        before, brace, last = text.rpartition("{")
        piece = before.rstrip()
        ends_well = not piece or (piece.endswith(",") and piece[:-1].rstrip().endswith("}"))
        if not (brace and ends_well and len(last) < self._block_characters):
            raise InvalidRequestError(f"speeds[{self._count}:]: expected short objects, with a comma between each two")
        return piece.removesuffix(","), brace + last + following

    def _validated(self, piece: str) -> list[Speed]:
        try:
            return _SPEEDS.validate_json(f"[{piece}]")
        except ValidationError as error:
            message = explain(error)
        # The faults count rows from the start of the piece.
        message, rows = _ROW.subn(lambda row: f"speeds[{self._count + int(row[1])}]", message)
        raise InvalidRequestError(message if rows else f"speeds[{self._count}:]: {message}")

    def _reports(self, speeds: list[Speed], now: float) -> Array:
        first = self._count
        self._count += len(speeds)
        return SpeedColumns.of(speeds).reports(now, lambda row: f"speeds[{first + row}]")
