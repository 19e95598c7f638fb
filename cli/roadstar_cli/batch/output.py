"""What every job's output needs: to appear whole or not at all, and to be safe in a spreadsheet."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from roadstar.storage.files import flush_to_disk
from roadstar_cli.batch.errors import BatchError

_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")
# A spreadsheet that splits at semicolons or tabs starts new cells inside a text, whatever the quotes say.
_FORMULA_START = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[-=+@])|^(?=[\t\r\n])')


@contextmanager
def replacing(output: Path, inputs: Iterable[Path], job: str) -> Iterator[IO[bytes]]:
    """A file that takes the place of `output` once it is whole."""
    target = output.resolve()
    if target.exists() and not target.is_file():
        raise BatchError(f"{output} cannot be written: it is not a regular file.")
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise BatchError(f"{output} is an input, and would be lost. Name another output.")
    try:
        with TemporaryDirectory(prefix=f".roadstar-{job}-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                yield file
            flush_to_disk(draft)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise BatchError(f"{output} cannot be written: {error.strerror or error}.") from error


def scratch_beside(output: Path) -> IO[bytes]:
    """Not in the usual folder, which may be held in memory."""
    return TemporaryFile(dir=output.resolve().parent)


def defused(text: str) -> str:
    """An apostrophe makes a spreadsheet show a formula, rather than run it."""
    return text if _NEGATIVE_NUMBER.fullmatch(text) else _FORMULA_START.sub("'", text)
