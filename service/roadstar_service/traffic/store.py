"""The traffic state on disk. One writer at a time publishes it, and every worker maps it.

current -> state-7.json        the version, and a folder for each profile
reports-1a2b/posted.npy        what the API and the feed said: this is what must last
reports-1a2b/fed.npy
derived/                       costs and shortcuts, which are derived again when missing
"""

import mmap
import secrets
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeAlias

import filelock

from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import GraphError
from roadstar.storage.files import check_files, flush_to_disk
from roadstar.storage.graph import Graph
from roadstar.storage.parts import PartReader, PartWriter
from roadstar.traffic.metric import Traffic
from roadstar_service.errors import StateError
from roadstar_service.traffic.derived import DerivedTraffic, NamedReports
from roadstar_service.traffic.schema import TRAFFIC_SCHEMAS, ReportLists, State, now_text

Change: TypeAlias = Callable[[ReportLists], ReportLists | None]
_COUNTER_BYTES = 8
_NO_REPORTS = NamedReports("no-reports", ReportLists().in_force())
_READ_ERRORS = (OSError, ValueError, EOFError)


class Snapshot(NamedTuple):
    changes: int
    name: str
    state: State
    reports: dict[str, ReportLists]
    traffic: dict[str, Traffic]


class TrafficStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._link = folder / "current"
        self._lock = filelock.FileLock(folder / "lock")
        self._derived = DerivedTraffic(folder / "derived", self._lock)
        self._format_version = max(TRAFFIC_SCHEMAS)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with self._lock, (folder / "changes").open("a+b") as file:
                file.truncate(_COUNTER_BYTES)
                self._changes = memoryview(mmap.mmap(file.fileno(), _COUNTER_BYTES)).cast("Q")
                if self._link.is_symlink():
                    self._migrate()
                else:
                    self._publish(State(format_version=self._format_version))
        except OSError as error:
            message = f"Traffic cannot be kept in {folder}: {error.strerror}. Set ROADSTAR_STATE_DIR."
            raise StateError(message) from error

    def changes(self) -> int:
        """Rises with each update. It is in shared memory, and so cheap enough to ask on every request."""
        return self._changes[0]

    def current_name(self) -> str:
        with self._reading():
            return self._link.readlink().name

    def load(self, graph: Graph, earlier: Snapshot | None = None) -> Snapshot:
        """A profile that has not changed since an `earlier` snapshot of this graph keeps what it had there."""
        while True:
            changes, name = self.changes(), self.current_name()
            try:
                snapshot = Snapshot(changes, name, self._read_state(name), reports={}, traffic={})
                for profile in graph.profiles.keys() & snapshot.state.folders:
                    self._load_profile(graph, profile, snapshot, earlier)
                return snapshot
            except _READ_ERRORS as error:
                if self.current_name() == name:  # Otherwise an update has just cleared those files away.
                    raise self._unreadable(error) from error

    def update(self, graph: Graph, profiles: Iterable[str], change: Change, *, is_news: bool = True) -> None:
        """Replace each profile's reports with what `change` makes of them, unless that is None. Expired ones go too.

        All profiles change at once, or none does.
        """
        try:
            with self._lock:
                try:
                    self._update(graph, profiles, change, is_news)
                finally:
                    self._remove_unused()
        except OSError as error:
            raise StateError(f"The update could not be saved, and was not applied: {error.strerror}.") from error

    def prepare(self, graph: Graph, profile: str) -> None:
        """For a profile with no reports, so that a first small update has a customisation to amend."""
        if self._derived.at_hand(graph, profile, _NO_REPORTS):
            return
        with self._lock:  # An update may have come meanwhile, whose own customisation must stay.
            with self._reading():
                state = self._read_state(self.current_name())
            if profile not in state.folders:
                self._derived.traffic(graph, profile, _NO_REPORTS)

    def without_expired(self, graph: Graph, snapshot: Snapshot, profiles: Iterable[str]) -> Snapshot:
        """In memory alone, for when nothing can be saved."""
        reports = {profile: snapshot.reports[profile].unexpired(time.time()) for profile in profiles}
        traffic = {
            profile: self._derived.traffic(graph, profile, NamedReports(_new_name(), lists.in_force()))
            for profile, lists in reports.items()
        }
        return snapshot._replace(reports=snapshot.reports | reports, traffic=snapshot.traffic | traffic)

    def _update(self, graph: Graph, profiles: Iterable[str], change: Change, is_news: bool) -> None:
        with self._reading():
            state = self._read_state(self.current_name())
        has_changed = False
        for profile in profiles:
            checkpoint()
            with self._reading():
                earlier = self._read_reports(state, profile)
            if (reports := change(earlier)) is None:
                continue
            has_changed = True
            self._write_reports(state, profile, reports.unexpired(time.time()))
            if profile in state.folders:
                reports = self._read_reports(state, profile)  # Mapped, so that their memory is free for what follows.
                self._derived.traffic(graph, profile, NamedReports(state.folders[profile], reports.in_force()))
        if has_changed:
            state.received_at = now_text() if is_news else state.received_at or state.updated_at
            state.updated_at = now_text()
            self._publish_next(state)

    def _load_profile(self, graph: Graph, profile: str, snapshot: Snapshot, earlier: Snapshot | None) -> None:
        state = snapshot.state
        if earlier and earlier.state.folders.get(profile) == state.folders[profile]:
            snapshot.reports[profile] = earlier.reports[profile]
            snapshot.traffic[profile] = earlier.traffic[profile]
            return
        reports = snapshot.reports[profile] = self._read_reports(state, profile)
        named = NamedReports(state.folders[profile], reports.in_force())
        snapshot.traffic[profile] = self._derived.traffic(graph, profile, named)

    def _migrate(self) -> None:
        """Save a state of an earlier format in today's. The earlier one stays current until all of that is done."""
        with self._reading():
            state = self._read_state(self.current_name())
            if state.format_version == self._format_version:
                return
            all_reports = {profile: self._read_reports(state, profile) for profile in state.folders}
        for profile, reports in all_reports.items():
            self._write_reports(state, profile, reports)
        self._publish_next(state)
        self._remove_unused()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _READ_ERRORS as error:
            raise self._unreadable(error) from error

    def _unreadable(self, error: Exception) -> StateError:
        return StateError(f"The traffic state in {self.folder} cannot be read ({error}). Restore or remove it.")

    def _read_state(self, name: str) -> State:
        state = State.model_validate_json((self.folder / name).read_bytes())
        if state.format_version not in TRAFFIC_SCHEMAS:
            raise StateError(f"The traffic state in {self.folder} is from a newer Roadstar.")
        return state

    def _read_reports(self, state: State, profile: str) -> ReportLists:
        if profile not in state.folders:
            return ReportLists()
        folder = self.folder / state.folders[profile]
        try:
            check_files(folder, state.files.get(profile, {}), sound={})
        except GraphError as error:
            raise ValueError(f"the reports for {profile} are missing, or do not match their checksums") from error
        reader = PartReader(folder, state.layers.get(profile, ()))
        reports: ReportLists = reader.read(TRAFFIC_SCHEMAS[state.format_version])
        return reports

    def _write_reports(self, state: State, profile: str, reports: ReportLists) -> None:
        """Into a new folder, which `state` then names."""
        state.folders.pop(profile, None)
        state.layers.pop(profile, None)
        state.files.pop(profile, None)
        if reports.is_empty:
            return
        writer = PartWriter(self.folder / _new_name())
        writer.write(TRAFFIC_SCHEMAS[self._format_version], reports)
        for path in [*writer.root.rglob("*"), writer.root]:
            flush_to_disk(path)
        state.folders[profile] = writer.root.name
        state.layers[profile] = sorted(writer.layers)
        state.files[profile] = writer.files

    def _publish_next(self, state: State) -> None:
        self._publish(state.model_copy(update={"format_version": self._format_version, "version": state.version + 1}))

    def _publish(self, state: State) -> None:
        file = self.folder / f"state-{state.version}.json"
        file.write_text(state.model_dump_json(), encoding="utf-8")
        flush_to_disk(file)
        draft = self.folder / "next"
        draft.unlink(missing_ok=True)
        draft.symlink_to(file.name)
        draft.replace(self._link)
        self._changes[0] += 1
        flush_to_disk(self.folder)

    def _remove_unused(self) -> None:
        name = self.current_name()
        with self._reading():
            used = self._read_state(name).folders.values()
        for path in self.folder.glob("state-*.json"):
            if path.name != name:
                path.unlink()
        for path in self.folder.glob("reports-*"):
            if path.name not in used:
                shutil.rmtree(path, ignore_errors=True)


def _new_name() -> str:
    return f"reports-{secrets.token_hex(8)}"
