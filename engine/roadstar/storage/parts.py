"""The parts of which a schema is made. They map stored files to the fields of named tuples, in both directions.

A file's name and type belong to the format, and a field's name to the source, so either can change without the other.
What an older schema lacks is filled in on reading: a named tuple's field by its default, and a record's by zero.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from roadstar.core.arrays import Array, frozen
from roadstar.storage.files import FileMetadata, write_array


@dataclass(frozen=True)
class Part:
    name: str

    def of(self, **names: str) -> Self:
        """With the blanks of its name, such as `{profile}`, filled in."""
        return replace(self, name=self.name.format(**names))


@dataclass(frozen=True)
class File(Part):
    """One array, in `<name>.npy`."""

    dtype: DTypeLike
    ndim: int = 1
    record: np.dtype[Any] | None = None  # today's type for its elements, if they are records

    def fault_in(self, array: Array) -> str | None:
        if array.dtype == self.dtype and array.ndim == self.ndim:
            return None
        return f"{self.name}.npy holds {array.ndim}-d {array.dtype}, not {self.ndim}-d {np.dtype(self.dtype)}"


@dataclass(frozen=True)
class Folder(Part):
    """A named tuple, with a part for each stored field.

    That of an optional *layer* is there only if the layer is listed. Otherwise it is None.
    """

    kind: Callable[..., Any]
    fields: Mapping[str, "File | Folder"]
    layer: str | None = None


@dataclass(frozen=True)
class PartReader:
    """Maps arrays read-only. It raises OSError, EOFError or ValueError if one is not as the schema says."""

    root: Path
    layers: Collection[str] = ()
    verified: Collection[Path] | None = None  # the only files that may be read, where checksums were kept

    def read(self, part: File | Folder) -> Any:
        if isinstance(part, File):
            return self._read_file(part)
        if part.layer and part.layer not in self.layers:
            return None
        inner = replace(self, root=self.root / part.name)
        return part.kind(**{field: inner.read(child) for field, child in part.fields.items()})

    def _read_file(self, file: File) -> Array:
        path = self.root / f"{file.name}.npy"
        if self.verified is not None and path not in self.verified:
            raise ValueError(f"{path.name} has no checksum")
        array = np.asarray(np.load(path, mmap_mode="r"))
        if fault := file.fault_in(array):
            raise ValueError(fault)
        if file.record is None:
            return array
        if array.dtype == file.record:
            return array.view(file.record)  # A file does not say that records are aligned, and to a kernel it matters.
        widened = np.zeros(array.shape, file.record)
        for field in array.dtype.names or ():
            widened[field] = array[field]
        return frozen(widened)


class PartWriter:
    """Writes arrays, and notes the files and the layers that it has written."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: dict[str, FileMetadata] = {}
        self.layers: set[str] = set()

    def write(self, part: File | Folder, value: Any) -> None:
        self._write(part, value, PurePosixPath())

    def _write(self, part: File | Folder, value: Any, parent: PurePosixPath) -> None:
        if isinstance(part, File):
            if fault := part.fault_in(value):
                raise TypeError(fault)
            name = str(parent / f"{part.name}.npy")
            self.files[name] = write_array(self.root / name, value)
            return
        if part.layer:
            if value is None:
                return
            self.layers.add(part.layer)
        if unstored := set(value._fields) - set(part.fields):
            raise TypeError(f"The schema has no place for {', '.join(sorted(unstored))} of {type(value).__name__}")
        for field, child in part.fields.items():
            self._write(child, getattr(value, field), parent / part.name)
