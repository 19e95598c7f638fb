"""Writing files so that damage can be found, and finding it."""

import io
import os
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from roadstar.core.arrays import Array
from roadstar.core.errors import GraphError
from roadstar.core.threads import in_parallel

COARSEST_TIME_NS = 2 * 10**9  # that a file system keeps
_BLOCK_BYTES = 1 << 20


class FileMetadata(BaseModel):
    bytes: int
    crc32: int


class Stamp(NamedTuple):
    """Writing to a file, replacing it or copying it changes this, and no program can set it back."""

    inode: int
    bytes: int
    changed_ns: int
    expected_crc32: int


def write_array(path: Path, array: Array) -> FileMetadata:
    path.parent.mkdir(parents=True, exist_ok=True)
    array = np.ascontiguousarray(array)
    header, contents = io.BytesIO(), array.reshape(-1).view(np.uint8).data
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    with path.open("wb") as file:
        file.writelines([header.getvalue(), contents])  # np.save would hide the cause of a failed write.
    return FileMetadata(bytes=path.stat().st_size, crc32=zlib.crc32(contents, zlib.crc32(header.getvalue())))


def check_files(folder: Path, files: Mapping[str, FileMetadata], sound: Mapping[str, Stamp]) -> dict[str, Stamp]:
    """Compare the checksum of each file, unless it still has the stamp with which it was found `sound`.

    Gives the stamps that may be passed next time.
    """
    directory = folder.parent

    def check(name: str) -> None:
        if _checksum(folder / name) != files[name].crc32:
            raise damaged(directory, f"{name} does not match its checksum")

    try:
        stamps = stamps_of(folder, files)
        trusted = settled(stamps)
        for name, stamp in stamps.items():
            if stamp.bytes != files[name].bytes:
                raise damaged(directory, f"{name} has {stamp.bytes:,} bytes, not {files[name].bytes:,}")
        in_parallel(check, [name for name in files if stamps[name] != sound.get(name)])
    except FileNotFoundError as error:
        raise damaged(directory, f"{Path(error.filename).relative_to(folder)} is missing") from error
    except OSError as error:
        raise GraphError(f"{error.filename or folder} cannot be read: {error.strerror}.") from error
    return trusted


def stamps_of(folder: Path, files: Mapping[str, FileMetadata]) -> dict[str, Stamp]:
    stamps = {}
    for name, expected in files.items():
        status = (folder / name).stat()
        stamps[name] = Stamp(status.st_ino, status.st_size, status.st_ctime_ns, expected.crc32)
    return stamps


def settled(stamps: Mapping[str, Stamp]) -> dict[str, Stamp]:
    """Those that any further write would change. One that is very new could share its time with the next."""
    latest_ns = time.time_ns() - COARSEST_TIME_NS
    return {name: stamp for name, stamp in stamps.items() if stamp.changed_ns < latest_ns}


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
