"""The traffic state on disk. One writer at a time publishes it, and every worker maps it.

current -> state-7.json        the version, and a folder for each profile
reports-1a2b/posted.npy        what the API and the feed said: this is what must last
reports-1a2b/fed.npy
reports-1a2b/build-9f8e/       costs and shortcuts for one graph, derived again when missing
"""

import mmap
import secrets
import shutil
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import filelock
import numpy as np
from pydantic import BaseModel, TypeAdapter

from roadstar.arrays import Array
from roadstar.changes.traffic import REPORT, Traffic, apply_reports, merged
from roadstar.errors import GraphError
from roadstar.graph.graph import Graph
from roadstar.storage.files import flush_to_disk, map_bundle, write_bundle
from roadstar.storage.manifest import FileFacts
from roadstar.storage.reading import check_files
from roadstar_service.errors import StateError

FORMAT_VERSION = 1
_FILE_LIST = TypeAdapter(dict[str, FileFacts])


class Layers(NamedTuple):
    """A profile's reports. Those posted to the API win over the feed's, and neither erases the other."""

    fed: Array = np.empty(0, REPORT)
    posted: Array = np.empty(0, REPORT)

    def in_force(self) -> Array:
        return merged(*self) if all(map(len, self)) else max(self, key=len)  # Each is merged already.

    def next_expiry(self) -> float:
        return min(float(layer["expires_at"].min(initial=np.inf)) for layer in self)


class State(BaseModel):
    format_version: int = FORMAT_VERSION
    version: int = 0
    updated_at: str | None = None
    folders: dict[str, str] = {}


class Snapshot(NamedTuple):
    changes: int
    name: str
    state: State
    layers: dict[str, Layers]
    traffic: dict[str, Traffic]


class TrafficStore:
    def __init__(self, folder: Path) -> None:
        self.folder, self._link = folder, folder / "current"
        self._lock = filelock.FileLock(folder / "lock")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with self._lock, (folder / "changes").open("a+b") as file:
                file.truncate(8)
                self._changes = memoryview(mmap.mmap(file.fileno(), 8)).cast("Q")
                if not self._link.is_symlink():
                    self._publish(State())
        except OSError as error:
            message = f"Traffic cannot be kept in {folder}: {error.strerror}. Set ROADSTAR_STATE_DIR."
            raise StateError(message) from error

    def changes(self) -> int:
        """Rises with each update. It is in shared memory, and so cheap enough to ask on every request."""
        return self._changes[0]

    def current_name(self) -> str:
        try:
            return self._link.readlink().name
        except OSError as error:
            raise self._unreadable(error) from error

    def load(self, graph: Graph, *, checksums: bool = False) -> Snapshot:
        while True:
            changes, name = self.changes(), self.current_name()
            try:
                state = self._read_state(name)
                folders = {key: self.folder / folder for key, folder in state.folders.items() if key in graph.profiles}
                layers = {profile: map_bundle(Layers, folder) for profile, folder in folders.items()}
                traffic = {profile: self._map(graph, profile, folder, checksums) for profile, folder in folders.items()}
                return Snapshot(changes, name, state, layers, traffic)
            except (OSError, ValueError, EOFError) as error:
                if self.current_name() == name:  # Otherwise an update has just cleared those files away.
                    raise self._unreadable(error) from error

    def update(self, graph: Graph, profile: str, change: Callable[[Layers], Layers | None]) -> None:
        """Replace a profile's reports with what `change` makes of them, unless that is None. Expired ones go too."""
        with self._lock:
            state = self._read_state(self.current_name())
            earlier = state.folders.get(profile)
            layers = change(map_bundle(Layers, self.folder / earlier) if earlier else Layers())
            if layers is None:
                return
            layers = Layers(*(layer[layer["expires_at"] > time.time()] for layer in layers))
            folders = {name: folder for name, folder in state.folders.items() if name != profile}
            try:
                if any(map(len, layers)):
                    folder = self.folder / folders.setdefault(profile, f"reports-{secrets.token_hex(8)}")
                    for path in [*(folder / file for file in write_bundle(folder, "", layers)), folder]:
                        flush_to_disk(path)
                    self._derive(graph, profile, folder)
                self._publish(State(version=state.version + 1, updated_at=now_text(), folders=folders))
            except OSError as error:
                raise StateError(f"The update could not be saved, and was not applied: {error.strerror}.") from error
            finally:
                self._remove_unused()

    def _unreadable(self, error: Exception) -> StateError:
        return StateError(f"The traffic state in {self.folder} cannot be read ({error}). Restore or remove it.")

    def _read_state(self, name: str) -> State:
        state = State.model_validate_json((self.folder / name).read_bytes())
        if state.format_version > FORMAT_VERSION:
            raise StateError(f"The traffic state in {self.folder} is from a newer Roadstar.")
        return state

    def _publish(self, state: State) -> None:
        file, draft = self.folder / f"state-{state.version}.json", self.folder / "next"
        file.write_text(state.model_dump_json(), encoding="utf-8")
        flush_to_disk(file)
        draft.unlink(missing_ok=True)
        draft.symlink_to(file.name)
        draft.replace(self._link)
        self._changes[0] += 1
        flush_to_disk(self.folder)

    def _map(self, graph: Graph, profile: str, folder: Path, checksums: bool) -> Traffic:
        derived = folder / graph.manifest.folder
        if not _is_whole(derived, checksums):
            with self._lock:
                if not _is_whole(derived, checksums):
                    self._derive(graph, profile, folder)
        return map_bundle(Traffic, derived)

    def _derive(self, graph: Graph, profile: str, folder: Path) -> None:
        traffic = apply_reports(graph.roads, graph.profiles[profile], map_bundle(Layers, folder).in_force())
        derived = folder / graph.manifest.folder
        others = sorted(set(folder.glob("build-*")) - {derived}, key=lambda path: path.stat().st_mtime)
        for unused in (derived, *others[:-1]):  # During a change of map, other workers are still on the one before.
            shutil.rmtree(unused, ignore_errors=True)
        (derived / "files.json").write_bytes(_FILE_LIST.dump_json(write_bundle(derived, "", traffic)))

    def _remove_unused(self) -> None:
        name = self.current_name()
        used = self._read_state(name).folders.values()
        for path in self.folder.glob("state-*.json"):
            if path.name != name:
                path.unlink()
        for path in self.folder.glob("reports-*"):
            if path.name not in used:
                shutil.rmtree(path)


def _is_whole(derived: Path, checksums: bool) -> bool:
    """Derived files are never flushed, so after a power cut only their checksums can tell."""
    try:
        check_files(derived, _FILE_LIST.validate_json((derived / "files.json").read_bytes()), checksums)
    except (OSError, ValueError, GraphError):
        return False
    return True


def now_text() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
