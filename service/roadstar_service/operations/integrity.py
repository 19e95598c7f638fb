"""Watching the files of the graph that is being served, which kernels read as they are on disk at that moment."""

from contextlib import suppress
from pathlib import Path

from roadstar.core.errors import GraphError
from roadstar.storage.files import Stamp, check_files
from roadstar.storage.manifest import Manifest


class ServedFiles:
    def __init__(self, directory: Path, manifest: Manifest) -> None:
        self._folder = directory / manifest.folder
        self._files = manifest.files
        self._inodes = self._present_inodes()
        # None at first. Opening may have trusted a record, and decay changes no stamp.
        self._sound: dict[str, Stamp] = {}

    def damage(self) -> str | None:
        """Compares those that have been written to. One that was removed or replaced is still mapped as it was."""
        inodes = self._present_inodes()
        mapped = {name: self._files[name] for name, inode in inodes.items() if inode == self._inodes.get(name)}
        try:
            self._sound = check_files(self._folder, mapped, self._sound)
        except GraphError as error:
            return str(error) if self._present_inodes() == inodes else None  # Otherwise a build is clearing them away.
        return None

    def _present_inodes(self) -> dict[str, int]:
        inodes = {}
        for name in self._files:
            with suppress(OSError):
                inodes[name] = (self._folder / name).stat().st_ino
        return inodes
