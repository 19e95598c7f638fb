"""OpenStreetMap PBF.

pyosmium decodes it, but stops at a string that is too long, and stops at or garbles one that is not UTF-8.
Each block keeps its strings in one table at its start, so they are cheap to check, and to mend in a copy.
"""

import re
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from roadstar.core.errors import MapError
from roadstar_preprocessing.readers import protobuf
from roadstar_preprocessing.readers.extract import Extract
from roadstar_preprocessing.readers.opl import RefusedError, read_with_pyosmium
from roadstar_preprocessing.readers.text import damaged

if TYPE_CHECKING:
    from roadstar_preprocessing.readers.region import Region

# Field numbers, from the format's fileformat.proto and osmformat.proto.
_HEADER_TYPE, _HEADER_DATA_SIZE = 1, 3
_BLOB_RAW, _BLOB_RAW_SIZE, _BLOB_ZLIB = 1, 2, 3
_STRING_TABLE = _STRING = 1

_MAX_PART_BYTES = 1 << 25  # The format's limit.
_MAX_STRING_BYTES = 1024  # pyosmium's limit.
_LENGTH_OF_A_LONG_STRING = re.compile(rb"\n[\x80-\xff][\x01-\x07]")  # From 128 to 1,023 bytes.
_SIGNS_OF_A_SOUND_FILE = re.compile("support|not implemented|unknown compression|negative|overlong|too long")


class _Blob(NamedTuple):
    kind: bytes
    message: bytes

    def start_of_block(self, size: int) -> bytes:
        """Nothing, for the file's header and for compressions other than zlib."""
        fields = dict(protobuf.fields(self.message)) if self.kind == b"OSMData" else {}
        if _BLOB_ZLIB in fields:
            return zlib.decompressobj().decompress(fields[_BLOB_ZLIB], size)
        return fields.get(_BLOB_RAW, b"")[:size]


def read_pbf(path: Path, keys: frozenset[str], region: "Region | None") -> Extract:
    try:
        if all(_is_plain(_string_table(blob)) for blob in _blobs(path)):
            return read_with_pyosmium(path, "pbf", keys, region=region)
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "mended.pbf")
            with copy.open("wb") as file:
                file.writelines(_framed(_mended(blob)) for blob in _blobs(path))
            return read_with_pyosmium(path, "pbf", keys, copy=copy, region=region)
    except protobuf.MalformedError as error:
        raise damaged(path, error) from error
    except RefusedError as error:
        if not _SIGNS_OF_A_SOUND_FILE.search(str(error)):
            raise damaged(path, error) from error
        raise MapError(
            f"{path} is a kind of PBF that cannot be read ({error}). Save it as plain PBF or XML."
        ) from error


def _blobs(path: Path) -> Iterator[_Blob]:
    with path.open("rb") as file:

        def read(size: int) -> bytes:
            if size > _MAX_PART_BYTES or len(part := file.read(size)) < size:
                raise protobuf.MalformedError("a block stops before its end")
            return part

        while file.peek(1):
            header = dict(protobuf.fields(read(int.from_bytes(read(4)))))
            size, _ = protobuf.varint_at(header.get(_HEADER_DATA_SIZE, b""), 0)
            yield _Blob(header.get(_HEADER_TYPE, b""), read(size))


def _string_table(blob: _Blob) -> bytes:
    start = blob.start_of_block(1 + protobuf.MAX_VARINT_BYTES)
    if not start.startswith(protobuf.key_of_bytes(_STRING_TABLE)):
        return b""
    size, offset = protobuf.varint_at(start, 1)
    return blob.start_of_block(min(offset + size, _MAX_PART_BYTES))[offset:]


def _is_plain(table: bytes) -> bool:
    """Keys and short lengths are ASCII, so a table of good strings is itself UTF-8, but for the longer lengths."""
    text = _LENGTH_OF_A_LONG_STRING.sub(b"\n", table).replace(b"\n\0", b"\n")
    return b"\0" not in text and len(text.decode(errors="ignore").encode()) == len(text)


def _mended(blob: _Blob) -> _Blob:
    table = _string_table(blob)
    if _is_plain(table):
        return blob
    strings = (protobuf.bytes_field(_STRING, _valid(string)) for _, string in protobuf.fields(table))
    block = blob.start_of_block(_MAX_PART_BYTES)
    _, table_start = protobuf.varint_at(block, 1)
    block = protobuf.bytes_field(_STRING_TABLE, b"".join(strings)) + block[table_start + len(table) :]
    packed = protobuf.bytes_field(_BLOB_ZLIB, zlib.compress(block, 1))
    return _Blob(blob.kind, protobuf.number_field(_BLOB_RAW_SIZE, len(block)) + packed)


def _valid(string: bytes) -> bytes:
    text = string.replace(b"\0", b" ").decode(errors="replace")
    return text.encode()[:_MAX_STRING_BYTES].decode(errors="ignore").encode()


def _framed(blob: _Blob) -> bytes:
    header = protobuf.bytes_field(_HEADER_TYPE, blob.kind) + protobuf.number_field(_HEADER_DATA_SIZE, len(blob.message))
    return len(header).to_bytes(4) + header + blob.message
