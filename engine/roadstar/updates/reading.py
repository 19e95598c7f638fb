"""An update in any of its forms. A document is read a block at a time, so that it takes little memory and no turn
of the interpreter is long.
"""

import io
import json
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from roadstar.api.parsing import parse
from roadstar.api.traffic import Profiles, SpeedColumns, TrafficUpdate
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import InvalidRequestError, TooLargeError, quoted
from roadstar.core.units import NO_LIMIT
from roadstar.traffic.reports import joined
from roadstar.updates.csv_speeds import read_csv
from roadstar.updates.json_speeds import JsonSpeeds

SpeedsLike: TypeAlias = Iterable[Mapping[str, Any]] | Mapping[str, Any] | str | bytes | PathLike[str]
BLOCK_CHARACTERS = 100_000
_SIGNS_OF_A_DOCUMENT = "\n,;\t{"


class Update(NamedTuple):
    profile: Profiles
    reports: Array


class EmptyUpdateError(InvalidRequestError):
    pass


def read_speeds(speeds: SpeedsLike) -> Update:
    """As the library takes them: a list of speeds, a whole update, the text of a document, or its file."""
    if isinstance(speeds, str) and any(sign in speeds for sign in _SIGNS_OF_A_DOCUMENT):
        speeds = speeds.encode(errors="replace")
    if isinstance(speeds, str | PathLike):
        try:
            speeds = Path(speeds).read_bytes()
        except OSError as error:
            message = f"{quoted(speeds)} is neither a list of speeds nor a file that can be read: {error.strerror}."
            raise InvalidRequestError(message) from error
    if isinstance(speeds, bytes):
        return read_document(speeds, now=0)
    update = parse(TrafficUpdate, speeds if isinstance(speeds, Mapping) else {"speeds": speeds})
    return Update(update.profile, SpeedColumns.of(update.speeds).reports(0, "speeds[{}]".format))


def read_document(document: bytes, now: float, max_reports: int = NO_LIMIT) -> Update:
    # A byte that cannot be decoded does no harm in a column that is skipped, and is refused in any other.
    text = io.TextIOWrapper(io.BytesIO(document), json.detect_encoding(document), errors="replace")
    start = text.read(BLOCK_CHARACTERS).lstrip()
    if not start and not text.read(1):
        raise EmptyUpdateError('The traffic update is empty. To say that there is no traffic, send {"speeds": []}.')
    text.seek(0)
    if start.startswith(("{", "[")):
        speeds = JsonSpeeds(text, BLOCK_CHARACTERS)
        reports = _collect(speeds.batches(now), max_reports)
        return Update(speeds.profile, reports)
    return Update(None, _collect(read_csv(text, BLOCK_CHARACTERS, now), max_reports))


def _collect(batches: Iterable[Array], max_reports: int) -> Array:
    kept = []
    count = 0
    for batch in batches:
        checkpoint()
        kept.append(batch)
        count += len(batch)
        if count > max_reports:
            raise TooLargeError(f"The update has more speeds than this server's limit of {max_reports:,}.")
    return joined(kept)
