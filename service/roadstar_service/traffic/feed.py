"""Polling a file or an address for traffic. Of the workers that share a state folder, one polls."""

import hashlib
import logging
import time
from collections.abc import Callable
from typing import Any

import filelock

from roadstar.core.errors import RoadstarError
from roadstar.engine import Engine
from roadstar.storage.graph import Graph
from roadstar.traffic.reports import merged
from roadstar.updates.reading import EmptyUpdateError, read_document
from roadstar_service.settings import Settings
from roadstar_service.traffic.notes import read_note, write_note
from roadstar_service.traffic.schema import ReportLists, now_text
from roadstar_service.traffic.sources import FeedSource
from roadstar_service.traffic.store import TrafficStore

log = logging.getLogger("roadstar")
FEED_NOTE = "feed.json"


class Feed:
    def __init__(
        self, settings: Settings, store: TrafficStore, engine: Callable[[], Engine], count_failure: Callable[[], None]
    ) -> None:
        assert settings.traffic_feed
        self._source = FeedSource(settings.traffic_feed, settings.max_traffic_bytes)
        self._settings = settings
        self._store = store
        self._current_engine = engine
        self._count_failure = count_failure
        self._leadership = filelock.FileLock(store.folder / "feed.lock", timeout=0)
        self._status: dict[str, Any] = {}  # Also kept here, since on a full disk its note cannot be written.
        self._was_empty = False
        self._audience = ""

    def poll(self) -> None:
        if not self._is_leader():
            return
        status = self._status
        earlier_error = status["error"]
        try:
            self._take_new_document()
            status["error"] = None
        except (RoadstarError, OSError) as error:
            # The text of a network error quotes the address, which may hold a token.
            status["error"] = str(error) if isinstance(error, RoadstarError) else error.strerror or type(error).__name__
            self._source.forget()
            self._count_failure()
            if status["error"] != earlier_error:
                log.warning("The traffic feed failed, so the last good state holds: %s", status["error"])
        write_note(self._store.folder / FEED_NOTE, status | {"source": self._source.name, "checked_at": now_text()})

    def _is_leader(self) -> bool:
        if not self._leadership.is_locked:
            try:
                self._leadership.acquire()  # Held for life. If this worker dies, another takes over.
            except filelock.Timeout:
                return False
            self._status = read_note(self._store.folder / FEED_NOTE) or dict.fromkeys(["applied_at", "digest", "error"])
        return True

    def _take_new_document(self) -> None:
        was_empty, self._was_empty = self._was_empty, False
        engine = self._current_engine()
        audience = f"{self._settings.traffic_profile} of {list(engine.graph.profiles)}"  # What `*` means may change.
        if audience != self._audience:
            self._audience = audience
            self._source.forget()
        document = self._source.fetch()
        if document is None:
            return
        digest = hashlib.sha256(document)
        digest.update(audience.encode())
        if digest.hexdigest() == self._status["digest"]:
            return
        try:
            self._apply(document, engine)
        except EmptyUpdateError:
            if not was_empty:  # A file that is rewritten in place is empty for a moment, so the next poll decides.
                self._was_empty = True
                self._source.forget()
                return
            self._store.update(engine.graph, engine.graph.profiles, _without_fed)
        self._status |= {"digest": digest.hexdigest(), "applied_at": now_text()}

    def _apply(self, document: bytes, engine: Engine) -> None:
        named, reports = read_document(document, time.time(), self._settings.max_traffic_speeds)
        reports = merged(reports)
        profiles = engine.profile_names(self._settings.traffic_profile if named is None else named)
        self._store.update(engine.graph, profiles, lambda old: old._replace(fed=reports))
        if named is None:  # No later document would reach a profile that the setting has ceased to name.
            dropped = (engine.graph.profiles.keys() & self._status.get("default_profiles", ())) - {*profiles}
            self._store.update(engine.graph, dropped, _without_fed)
            self._status["default_profiles"] = profiles


def forget_feed(store: TrafficStore, graph: Graph) -> None:
    """Without its feed, nothing would ever withdraw what it said."""
    store.update(graph, graph.profiles, _without_fed, is_news=False)
    write_note(store.folder / FEED_NOTE, None)


def _without_fed(old: ReportLists) -> ReportLists | None:
    return old._replace(fed=old.fed[:0]) if len(old.fed) else None
