"""The parts of which a schema is made. They map stored files to the fields of named tuples, in both directions.

A file's name and type belong to the format, and a field's name to the source, so either can change without the other.
What an older schema lacks is filled in on reading: a named tuple's field by its default, and a record's by zero.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from roadstar.core.arrays import Array, Bundle, frozen
from roadstar.core.threads import in_parallel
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
    is_writable: bool = False  # Whoever maps it then gets their own copy of each page that they write to.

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
    derived: Collection[str] = ()  # the fields that `kind` works out from the others


@dataclass(frozen=True)
class PartReader:
    """Maps arrays into memory. It raises OSError, EOFError or ValueError if one is not as the schema says."""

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
        array = np.asarray(np.load(path, mmap_mode="c" if file.is_writable else "r"))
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
        arrays = dict(self._arrays(part, value, PurePosixPath()))
        written = in_parallel(lambda name: self._write_file(self.root / name, arrays[name]), arrays)
        self.files.update(zip(arrays, written, strict=True))

    def write_and_map(self, part: File | Folder, value: Bundle) -> Bundle:
        """The value as it is on disk, so that its memory can be freed."""
        self.write(part, value)
        mapped: Bundle = PartReader(self.root, self.layers).read(part)
        return mapped

    def _write_file(self, path: Path, array: Array) -> FileMetadata:
        return write_array(path, array)

    def _arrays(self, part: File | Folder, value: Any, parent: PurePosixPath) -> Iterator[tuple[str, Array]]:
        if isinstance(part, File):
            if fault := part.fault_in(value):
                raise TypeError(fault)
            yield str(parent / f"{part.name}.npy"), value
            return
        if part.layer:
            if value is None:
                return
            self.layers.add(part.layer)
        if unstored := set(value._fields).difference(part.fields, part.derived):
            raise TypeError(f"The schema has no place for {', '.join(sorted(unstored))} of {type(value).__name__}")
        for field, child in part.fields.items():
            yield from self._arrays(child, getattr(value, field), parent / part.name)
