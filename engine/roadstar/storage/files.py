"""Named tuples of arrays as `.npy` files: each field is a file, and each nested tuple a folder."""

import os
import zlib
from pathlib import Path
from typing import Any, cast, get_type_hints

import numpy as np

from roadstar.arrays import Array, Bundle
from roadstar.storage.manifest import FileFacts


def write_bundle(folder: Path, name: str, bundle: Any) -> dict[str, FileFacts]:
    """Gives each file by its path within the folder."""
    if isinstance(bundle, np.ndarray):
        return {f"{name}.npy": _write_array(folder / f"{name}.npy", bundle)}
    files: dict[str, FileFacts] = {}
    for field, part in bundle._asdict().items():
        files |= write_bundle(folder, f"{name}/{field}" if name else field, part)
    return files


def map_bundle(kind: type[Bundle], path: Path) -> Bundle:
    if not hasattr(kind, "_fields"):
        return cast(Bundle, np.asarray(np.load(path.with_name(f"{path.name}.npy"), mmap_mode="r")))
    return kind(*(map_bundle(part, path / field) for field, part in get_type_hints(kind).items()))


def _write_array(path: Path, array: Array) -> FileFacts:
    path.parent.mkdir(parents=True, exist_ok=True)
    array = np.ascontiguousarray(array)
    with path.open("wb") as file:
        # np.save would hide the cause of a failed write, such as a full disk.
        np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
        file.write(array.reshape(-1).view(np.uint8).data)
    return FileFacts(bytes=path.stat().st_size, crc32=checksum(path))


def checksum(path: Path) -> int:
    crc = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


def flush_to_disk(path: Path) -> None:
    """Make a file's contents, or a folder's list of names, survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
