"""Polling a file or an address for traffic. Of the workers that share a state folder, one polls."""

import hashlib
import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

import filelock

from roadstar.api.traffic import read_reports
from roadstar.core.errors import RoadstarError
from roadstar.core.urls import is_url, public_form
from roadstar.engine import Engine
from roadstar.storage.graph import Graph
from roadstar.traffic.reports import merged
from roadstar_service.traffic.notes import read_note, write_note
from roadstar_service.traffic.schema import now_text
from roadstar_service.traffic.store import TrafficStore

log = logging.getLogger("roadstar")
FEED_NOTE = "feed.json"
_TIMEOUT_S = 30
_BLOCK_BYTES = 1 << 20


class Feed:
    def __init__(self, source: str, max_bytes: int, store: TrafficStore, current_engine: Callable[[], Engine]) -> None:
        self._source = source
        self._max_bytes = max_bytes
        self._store = store
        self._current_engine = current_engine
        self._leadership = filelock.FileLock(store.folder / "feed.lock", timeout=0)
        self._etag = ""

    def poll(self) -> None:
        try:
            if not self._leadership.is_locked:
                self._leadership.acquire()  # Held for life. If this worker dies, another takes over.
        except filelock.Timeout:
            return
        path = self._store.folder / FEED_NOTE
        status: dict[str, Any] = read_note(path) or {"applied_at": None, "digest": None, "error": None}
        earlier_error = status["error"]
        try:
            document = self._fetch()
            if document is not None and (digest := hashlib.sha256(document).hexdigest()) != status["digest"]:
                self._apply(document)
                status |= {"digest": digest, "applied_at": now_text()}
            status["error"] = None
        except (RoadstarError, OSError) as error:
            # The text of a network error quotes the address, which may hold a token.
            status["error"] = str(error) if isinstance(error, RoadstarError) else error.strerror or type(error).__name__
            self._etag = ""
            if status["error"] != earlier_error:
                log.warning("The traffic feed failed, so the last good state holds: %s", status["error"])
        source = public_form(self._source) if is_url(self._source) else self._source
        write_note(path, status | {"source": source, "checked_at": now_text()})

    def _apply(self, document: bytes) -> None:
        name, reports = read_reports(document, time.time())
        engine = self._current_engine()
        self._store.update(engine.graph, engine.profile(name).name, lambda old: old._replace(fed=merged(reports)))

    def _fetch(self) -> bytes | None:
        """None if the server says that nothing has changed."""
        if is_url(self._source):
            return self._download()
        path = Path(self._source)
        self._check_size(path.stat().st_size)
        return path.read_bytes()

    def _download(self) -> bytes | None:
        import requests

        headers = {"If-None-Match": self._etag} if self._etag else {}
        with requests.get(self._source, headers=headers, stream=True, timeout=_TIMEOUT_S) as response:
            if response.status_code == HTTPStatus.NOT_MODIFIED:
                return None
            if not response.ok:
                raise RoadstarError(f"The feed answered {response.status_code} {response.reason}.")
            self._etag = response.headers.get("ETag", "")
            document = bytearray()
            for block in response.iter_content(_BLOCK_BYTES):
                document += block
                self._check_size(len(document))
        return bytes(document)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise RoadstarError(f"The feed is larger than the limit of {self._max_bytes:,} bytes.")


def forget_feed(store: TrafficStore, graph: Graph) -> None:
    """Without its feed, nothing would ever withdraw what it said."""
    for profile in graph.profiles:
        store.update(graph, profile, lambda old: old._replace(fed=old.fed[:0]) if len(old.fed) else None)
    write_note(store.folder / FEED_NOTE, None)
