"""Maps that are text: opening them, and saying what is wrong with their XML."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.parsers.expat import errors

from roadstar.core.errors import MapError

_BLOCK_CHARACTERS = 1 << 20
_DECLARATION_BYTES = 200
# A declaration that reads as ASCII is not in UTF-16, whatever it says.
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([\w.-]+)""", re.IGNORECASE)
# XML forbids control characters and halves of surrogate pairs, but OpenStreetMap's tags have held both.
_CONTROL_CHARACTER = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHARACTER_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{1,6})|([0-9]{1,7}));")
_SURROGATES = range(0xD800, 0xE000)
_ENDS_EARLY = (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN, errors.XML_ERROR_UNCLOSED_CDATA_SECTION)


def text_blocks(path: Path, file: IO[bytes]) -> Iterator[str]:
    """From the start, in the encoding that the file states. A byte that is not valid in it becomes U+FFFD."""
    file.seek(0)
    head = file.read(_DECLARATION_BYTES)
    file.seek(0)
    declared = _DECLARED_ENCODING.match(head)
    encoding = declared[1].decode() if declared else json.detect_encoding(head)
    try:
        text = io.TextIOWrapper(file, encoding, errors="replace")
    except LookupError as error:
        raise MapError(f"{path} declares the encoding {encoding}, which is unknown. Save it as UTF-8.") from error
    try:
        while block := text.read(_BLOCK_CHARACTERS) + text.readline(_BLOCK_CHARACTERS):
            yield block
    finally:
        if not text.closed:
            text.detach()  # Or it would close the file.


def xml_blocks(path: Path, file: IO[bytes]) -> Iterator[str]:
    """As `text_blocks`, with a space for each character that an XML parser would refuse."""
    for number, block in enumerate(text_blocks(path, file)):
        if "\0" in block:
            raise damaged(path, "it holds zero bytes")
        block = _CHARACTER_REFERENCE.sub(_allowed_reference, _CONTROL_CHARACTER.sub(" ", block))
        yield block if number else block.lstrip()


def damaged(path: Path, cause: object) -> MapError:
    return MapError(f"{path} is truncated or damaged ({cause}). Download it again.")


def malformed_xml(path: Path, error: Exception) -> MapError:
    if str(error).startswith(_ENDS_EARLY):
        return damaged(path, "its XML stops before the end")
    return MapError(f"{path} is not well-formed XML: {error}.")


def _allowed_reference(match: re.Match[str]) -> str:
    code = int(match[1], 16) if match[1] else int(match[2])
    return " " if code < ord(" ") or code in _SURROGATES else match[0]
