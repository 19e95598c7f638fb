"""Watching the files of an open graph, which kernels read as they are on disk at that moment."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from roadstar.core.errors import GraphError
from roadstar.storage.files import FileMetadata, Stamp, check_files, damaged, stamps_of


class MappedFiles:
    """One that was removed or replaced is still mapped as it was, so only those that are still in place matter."""

    def __init__(self, folder: Path, files: Mapping[str, FileMetadata], sound: Mapping[str, Stamp]) -> None:
        self.folder = folder.absolute()
        self._files = files
        self._sound = sound
        self._inodes = {name: stamp.inode for name, stamp in self._present_stamps().items()}

    def stamps(self) -> dict[str, Stamp]:
        return {name: stamp for name, stamp in self._present_stamps().items() if stamp.inode == self._inodes.get(name)}

    def have_changed(self, earlier: Mapping[str, Stamp]) -> bool:
        return any(stamp != earlier.get(name) for name, stamp in self.stamps().items())

    def distrust(self) -> None:
        """Make the next check compare them all, since decay changes no stamp."""
        self._sound = {}

    def check(self) -> None:
        """Compare those that have been written to."""
        names = self.stamps().keys()
        try:
            self._sound = check_files(self.folder, {name: self._files[name] for name in names}, self._sound)
        except GraphError:
            if self.stamps().keys() == names:  # Otherwise a build is clearing them away.
                raise

    @contextmanager
    def sound_throughout(self) -> Iterator[None]:
        """For work whose result is stored, and so would outlast the damage."""
        before = self.stamps()
        self.check()
        yield
        if self.have_changed(before):
            raise damaged(self.folder.parent, "a file was written to while it was in use")

    def _present_stamps(self) -> dict[str, Stamp]:
        stamps: dict[str, Stamp] = {}
        for name, metadata in self._files.items():
            with suppress(OSError):
                stamps |= stamps_of(self.folder, {name: metadata})
        return stamps
