"""Writing a graph so that a directory holds either the earlier one or the new one, never a mix."""

import re
import secrets
import shutil
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.errors import GraphError
from roadstar.storage.files import FileMetadata, flush_to_disk, write_array
from roadstar.storage.manifest import BUILD_FOLDER_PATTERN, FORMAT_NAME, MANIFEST_NAME, Manifest
from roadstar.storage.parts import PartWriter
from roadstar.storage.verified import record_as_written

_LOCK_NAME = ".build.lock"


class GraphWriter(PartWriter):
    """Collects arrays in a new sub-folder. Nothing reads them until `commit` swaps the manifest."""

    def __init__(self, directory: Path) -> None:
        super().__init__(directory / f"build-{secrets.token_hex(8)}")
        self.directory = directory
        self._flusher = ThreadPoolExecutor(1)
        self._flushes: list[Future[None]] = []

    def _write_file(self, path: Path, array: Array) -> FileMetadata:
        """The disk can take it while the build goes on."""
        metadata = super()._write_file(path, array)
        self._flushes.append(self._flusher.submit(flush_to_disk, path))
        return metadata

    def on_scratch_disk(self, array: Array) -> Array:
        """A read-only copy, whose pages the system may drop and read again. The graph does not keep it."""
        path = self.root / "scratch.npy"
        write_array(path, array)
        mapped = np.asarray(np.load(path, mmap_mode="r"))
        path.unlink()
        return mapped

    def commit(self, manifest: Manifest) -> None:
        manifest.crc32 = manifest.checksum()
        draft = self.root / MANIFEST_NAME
        draft.write_text(manifest.model_dump_json(indent=1, by_alias=True), encoding="utf-8")
        for flush in self._flushes:
            flush.result()  # The system reports a failed write only once.
        for path in [*self.root.rglob("*"), self.root]:
            flush_to_disk(path)
        record_as_written(self.root, manifest)
        draft.replace(self.directory / MANIFEST_NAME)
        flush_to_disk(self.directory)


@contextmanager
def writing_graph(directory: Path) -> Iterator[GraphWriter]:
    """Hold the directory for one build, and clear away whatever the manifest does not name afterwards."""
    is_new = not directory.exists()
    try:
        _refuse_other_contents(directory)
        directory.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(directory / _LOCK_NAME, timeout=0):
            _remove_unused_builds(directory)  # A killed build may have filled the disk.
            try:
                yield GraphWriter(directory)
            finally:
                _remove_unused_builds(directory)
                if is_new and not (directory / MANIFEST_NAME).exists():
                    with suppress(OSError):
                        (directory / _LOCK_NAME).unlink()
                        directory.rmdir()
    except filelock.Timeout as error:
        raise GraphError(f"Another build is writing to {directory}.") from error
    except OSError as error:
        raise GraphError(f"Cannot write the graph to {directory}: {error.strerror or error}.") from error


def _manifest_text(directory: Path) -> str:
    """Unparsed, so that a damaged graph or one of a newer format is still recognised."""
    path = directory / MANIFEST_NAME
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _build_folders(directory: Path) -> list[Path]:
    return [path for path in directory.iterdir() if re.match(BUILD_FOLDER_PATTERN, path.name)]


def _refuse_other_contents(directory: Path) -> None:
    if directory.is_file():
        raise GraphError(f"{directory} is a file. Choose a new or empty folder for the graph.")
    if not directory.exists() or _build_folders(directory) or f'"{FORMAT_NAME}"' in _manifest_text(directory):
        return
    # A fresh volume has lost+found.
    others = sorted({path.name for path in directory.iterdir()} - {_LOCK_NAME, "lost+found"})
    if others:
        raise GraphError(f"{directory} holds something other than a graph ({others[0]}). Choose a new or empty folder.")


def _remove_unused_builds(directory: Path) -> None:
    manifest = _manifest_text(directory)
    for folder in _build_folders(directory):
        if folder.name not in manifest:
            shutil.rmtree(folder, ignore_errors=True)  # A server that has mapped its files keeps them.
