"""The engine that requests use right now: the newest sound graph, under the newest traffic."""

import logging
import math
import threading
import time
from pathlib import Path
from typing import NamedTuple

from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar.storage.files import check_files
from roadstar.storage.manifest import MANIFEST_NAME, read_manifest
from roadstar.storage.reading import CHECKED_ON_OPEN_BYTES, open_graph
from roadstar_service.operations.metrics import Metrics
from roadstar_service.operations.warming import warm_up
from roadstar_service.traffic.schema import ReportLists
from roadstar_service.traffic.store import Snapshot, TrafficStore

log = logging.getLogger("roadstar")
_RETRY_REFUSED_S = 10  # A copy that was under way may have finished.


class View(NamedTuple):
    engine: Engine
    snapshot: Snapshot | None


class LiveEngine:
    def __init__(self, directory: Path, engine: Engine, store: TrafficStore | None, metrics: Metrics) -> None:
        self._directory = directory
        self._store = store
        self._metrics = metrics
        self._lock = threading.Lock()
        self._view = self._under_traffic(engine, checksums=True)
        self._is_checked = engine.graph.manifest.bytes <= CHECKED_ON_OPEN_BYTES
        self._manifest_seen = b""
        self._retry_at = math.inf
        self._refusal = ""
        self.damage: str | None = None  # of the graph being served

    def engine(self) -> Engine:
        return self.view().engine

    def current_engine(self) -> Engine | None:
        """It never waits, and so gives None where there is traffic to catch up with."""
        engine, snapshot = self._view
        return None if self._store and snapshot and self._store.changes() != snapshot.changes else engine

    def view(self) -> View:
        while self._store and (snapshot := self._view.snapshot) and self._store.changes() != snapshot.changes:
            self._reload(snapshot)
        return self._view

    def follow_graph(self) -> None:
        """Move to a rebuilt graph once it has been checked, warmed and given the traffic. Call it now and then."""
        serving = self._view.engine
        try:
            manifest = (self._directory / MANIFEST_NAME).read_bytes()
            if manifest == self._manifest_seen and time.monotonic() < self._retry_at:
                return
            self._manifest_seen = manifest
            self._retry_at = math.inf
            if read_manifest(self._directory) == serving.graph.manifest:
                self._check_served_graph()
                return
            engine = Engine(open_graph(self._directory, checksums=True), serving.cached_metrics)
            warm_up(engine)
            view = self._under_traffic(engine)
        except (RoadstarError, OSError) as error:
            self._retry_at = time.monotonic() + _RETRY_REFUSED_S
            if str(error) != self._refusal:
                self._metrics.graph_swaps.labels("refused").inc()
                log.error("Keeping the graph that is being served: %s", error)
            self._refusal = str(error)
            return
        with self._lock:
            self._view = view
            self._is_checked = True
            self.damage = None
            self._refusal = ""
        self._metrics.graph_swaps.labels("done").inc()
        log.info("Now serving the graph built at %s", engine.graph.manifest.built_at)

    def expire_traffic(self) -> None:
        engine, snapshot = self.view()
        if not (self._store and snapshot):
            return
        if self._store.current_name() != snapshot.name:
            self._reload(snapshot)  # Its writer may have died before it could count the change.
        for profile, reports in snapshot.reports.items():
            if _if_expired(reports):
                self._store.update(engine.graph, profile, _if_expired)  # Another worker may get there first.

    def _reload(self, outdated: Snapshot) -> None:
        with self._lock:
            if self._view.snapshot is outdated:
                self._view = self._under_traffic(self._view.engine)

    def _check_served_graph(self) -> None:
        """A large graph is served before its checksums are known, so that it starts as fast as a small one."""
        if not self._is_checked:
            manifest = self._view.engine.graph.manifest
            try:
                check_files(self._directory / manifest.folder, manifest.files, checksums=True)
            except RoadstarError as error:
                if (self._directory / manifest.folder).exists():
                    self.damage = str(error)
                raise
            self._is_checked = True
            self.damage = None

    def _under_traffic(self, engine: Engine, *, checksums: bool = False) -> View:
        if self._store is None:
            return View(engine, None)
        snapshot = self._store.load(engine.graph, checksums=checksums)
        return View(engine.with_traffic(snapshot.traffic), snapshot)


def _if_expired(reports: ReportLists) -> ReportLists | None:
    """As a change for the store, which drops expired reports from whatever it saves."""
    return reports if reports.next_expiry() <= time.time() else None
