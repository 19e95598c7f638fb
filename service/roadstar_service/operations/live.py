"""The engine that requests use right now: the newest sound graph, under the newest traffic."""

import logging
import math
import threading
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from roadstar.core.errors import GraphError, RoadstarError
from roadstar.engine import Engine
from roadstar.storage.comparison import losses
from roadstar.storage.manifest import MANIFEST_NAME, read_manifest
from roadstar.storage.reading import open_graph
from roadstar_service.errors import StateError
from roadstar_service.operations.metrics import Ages, Metrics
from roadstar_service.operations.warming import warm_up
from roadstar_service.traffic.schema import ReportLists
from roadstar_service.traffic.store import Snapshot, TrafficStore

log = logging.getLogger("roadstar")
RETRY_REFUSED_S = 10  # A copy that was under way may have finished, or memory been freed.


class View(NamedTuple):
    engine: Engine
    snapshot: Snapshot | None

    @property
    def traffic_version(self) -> int:
        return self.snapshot.state.version if self.snapshot else 0


class LiveEngine:
    """Call `follow_graph`, `check_files`, `expire_traffic` and `prepare_for_traffic` now and then."""

    def __init__(self, directory: Path, engine: Engine, store: TrafficStore | None, metrics: Metrics) -> None:
        self._directory = directory
        self._store = store
        self._metrics = metrics
        self._lock = threading.Lock()
        self._view = self._under_traffic(engine)
        self._stamps = engine.graph.files.stamps()  # since when the engine has worked things out
        self._has_compared_all = False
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

    def latest_view(self) -> View:
        """It never waits, and so may be an update behind."""
        return self._view

    def view(self) -> View:
        while self._store and (snapshot := self._view.snapshot) and self._store.changes() != snapshot.changes:
            self._reload(snapshot)
        return self._view

    def ages(self) -> Ages:
        engine, snapshot = self._view
        received_at = snapshot and (snapshot.state.received_at or snapshot.state.updated_at)
        return Ages(_seconds_since(engine.graph.manifest.built_at), _seconds_since(received_at or None))

    def follow_graph(self) -> None:
        """Move to a rebuilt graph once it has been checked, warmed and given the traffic."""
        try:
            manifest = (self._directory / MANIFEST_NAME).read_bytes()
            if manifest == self._manifest_seen and time.monotonic() < self._retry_at:
                return
            self._manifest_seen = manifest
            self._retry_at = math.inf
            if read_manifest(self._directory) != self._view.engine.graph.manifest:
                self._swap_graph()
            self._refusal = ""
        except Exception as error:
            self._retry_at = time.monotonic() + RETRY_REFUSED_S
            cause = str(error) if isinstance(error, RoadstarError | OSError) else repr(error)
            if cause != self._refusal:
                self._metrics.graph_swaps.labels("refused").inc()
                log.error("Keeping the graph that is being served, and will try again: %s", cause)
            self._refusal = cause

    def check_files(self) -> None:
        """Answer nothing while one is damaged. Afterwards, keep nothing that may have been worked out from it."""
        graph = self._view.engine.graph
        if not self._has_compared_all:  # Opening may have trusted a record.
            graph.files.distrust()
            self._has_compared_all = True
        stamps, damage = graph.files.stamps(), None
        try:
            graph.files.check()
        except GraphError as error:
            damage = str(error)

        with self._lock:
            engine, snapshot = self._view
            if engine.graph is not graph:
                return
            if not damage and graph.files.have_changed(self._stamps):
                for profile in graph.profiles.values():
                    profile.customiser.forget()
                self._view = View(Engine(graph, engine.cached_metrics).with_traffic(engine.traffic), snapshot)
                self._stamps = stamps
            if damage != self.damage:
                self.damage = damage
                log.error("%s", f"Answering no queries. {damage}" if damage else "The graph is whole again.")

    def expire_traffic(self) -> None:
        engine, snapshot = self.view()
        if self.damage or not (self._store and snapshot):
            return
        if self._store.current_name() != snapshot.name:
            self._reload(snapshot)  # Its writer may have died before it could count the change.
        expired = [profile for profile, reports in snapshot.reports.items() if _if_expired(reports)]
        if not expired:
            return
        try:
            self._store.update(engine.graph, expired, _if_expired, is_news=False)  # Another worker may get there first.
        except StateError as error:
            log.warning("Reports expire in this worker's memory only. %s", error)
            self._replace(snapshot, self._store.without_expired(engine.graph, snapshot, expired))

    def prepare_for_traffic(self) -> None:
        engine, snapshot = self.view()
        profile = engine.profile(None).name
        if self._store and snapshot and profile not in snapshot.traffic and not self.damage:
            self._store.prepare(engine.graph, profile)

    def _swap_graph(self) -> None:
        serving = self._view.engine
        engine = Engine(open_graph(self._directory, checksums=True), serving.cached_metrics)
        stamps = engine.graph.files.stamps()
        warm_up(engine)
        view = self._under_traffic(engine)
        with self._lock:
            self._view = view
            self._stamps = stamps
            self.damage = None
        self._metrics.graph_swaps.labels("done").inc()
        log.info("Now serving the graph built at %s", engine.graph.manifest.built_at)
        for loss in losses(serving.graph.manifest, engine.graph.manifest):
            log.warning("Unlike the graph that it replaces, %s.", loss)

    def _reload(self, outdated: Snapshot) -> None:
        with self._lock:
            if self._view.snapshot is outdated:
                self._view = self._under_traffic(self._view.engine, outdated)

    def _replace(self, outdated: Snapshot, snapshot: Snapshot) -> None:
        with self._lock:
            if self._view.snapshot is outdated:
                self._view = View(self._view.engine.with_traffic(snapshot.traffic), snapshot)

    def _under_traffic(self, engine: Engine, earlier: Snapshot | None = None) -> View:
        if self._store is None:
            return View(engine, None)
        snapshot = self._store.load(engine.graph, earlier)
        return View(engine.with_traffic(snapshot.traffic), snapshot)


def _if_expired(reports: ReportLists) -> ReportLists | None:
    """As a change for the store, which drops expired reports from whatever it saves."""
    return reports if reports.next_expiry() <= time.time() else None


def _seconds_since(moment: str | None) -> float:
    return time.time() - datetime.fromisoformat(moment).timestamp() if moment else math.nan
