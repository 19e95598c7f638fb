"""Writing files so that damage can be found, and finding it."""

import os
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from roadstar.core.arrays import Array
from roadstar.core.errors import GraphError

_BLOCK_BYTES = 1 << 20


class FileMetadata(BaseModel):
    bytes: int
    crc32: int


def write_array(path: Path, array: Array) -> FileMetadata:
    path.parent.mkdir(parents=True, exist_ok=True)
    array = np.ascontiguousarray(array)
    with path.open("wb") as file:
        # np.save would hide the cause of a failed write, such as a full disk.
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).view(np.uint8).data)
    return FileMetadata(bytes=path.stat().st_size, crc32=_checksum(path))


def check_files(folder: Path, files: Mapping[str, FileMetadata], *, checksums: bool) -> None:
    directory = folder.parent
    for name, expected in files.items():
        path = folder / name
        try:
            if (size := path.stat().st_size) != expected.bytes:
                raise damaged(directory, f"{name} has {size:,} bytes, not {expected.bytes:,}")
            if checksums and _checksum(path) != expected.crc32:
                raise damaged(directory, f"{name} does not match its checksum")
        except FileNotFoundError as error:
            raise damaged(directory, f"{name} is missing") from error
        except OSError as error:
            raise GraphError(f"{path} cannot be read: {error.strerror}.") from error


def damaged(directory: Path, cause: str) -> GraphError:
    return GraphError(f"The graph in {directory} is damaged: {cause}. Build it again, or restore it from a copy.")


def flush_to_disk(path: Path) -> None:
    """Make a file's contents, or a folder's list of names, survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _checksum(path: Path) -> int:
    crc = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
    return crc
