"""What one request to the traffic endpoints does, and what it is told."""

import time
from collections.abc import Callable

import numpy as np

from roadstar.arrays import Array
from roadstar.changes.reports import describe_report, read_reports
from roadstar.changes.traffic import match_reports
from roadstar.errors import InvalidRequestError, RoadstarError
from roadstar_service.exchange import Reply
from roadstar_service.operations.live import LiveEngine
from roadstar_service.replies import json_reply
from roadstar_service.traffic.feed import FEED_NOTE
from roadstar_service.traffic.notes import read_note, write_note
from roadstar_service.traffic.store import Layers, TrafficStore, now_text

MOST_LISTED = 1000
_ERROR_NOTE = "error.json"


class Desk:
    def __init__(self, live: LiveEngine, store: TrafficStore, profile: str | None) -> None:
        self._live, self._store, self._profile = live, store, profile

    def post(self, body: bytes, combine: Callable[[Array, Array], Array]) -> Reply:
        engine = self._live.engine()
        try:
            named, reports = read_reports(body, time.time())
            if named and self._profile not in (None, named):
                raise InvalidRequestError(f"profile: the URL says {self._profile!r}, and the body {named!r}")
            self._profile = engine.profile(named or self._profile).name
            self._store.update(engine.graph, self._profile, lambda old: Layers(old.fed, combine(old.posted, reports)))
        except RoadstarError as error:
            write_note(self._store.folder / _ERROR_NOTE, {"at": now_text(), "detail": str(error)})
            raise
        return self.describe(reports[~np.isnan(reports["kmh"])])

    def clear(self) -> Reply:
        engine = self._live.engine()
        for name in engine.graph.profiles if self._profile is None else [engine.profile(self._profile).name]:
            self._store.update(engine.graph, name, lambda old: Layers(fed=old.fed) if len(old.posted) else None)
        return self.describe()

    def describe(self, reports: Array | None = None) -> Reply:
        """`applied` and `unmatched` speak of these reports, or else of all that are in force."""
        engine, snapshot = self._live.view()
        assert snapshot
        profile = engine.profile(self._profile)
        in_force = snapshot.layers.get(profile.name, Layers()).in_force()
        reports = in_force if reports is None else reports
        is_matched = match_reports(engine.graph.roads, profile, reports)
        feed = read_note(self._store.folder / FEED_NOTE)
        return json_reply(
            {
                "profile": profile.name,
                "version": snapshot.state.version,
                "updated_at": snapshot.state.updated_at,
                "applied": int(is_matched.sum()),
                "unmatched_count": int((~is_matched).sum()),
                "unmatched": list(map(describe_report, reports[~is_matched][:MOST_LISTED].tolist())),
                "speeds_count": len(in_force),
                "speeds": list(map(describe_report, in_force[:MOST_LISTED].tolist())),
                "feed": feed and {key: value for key, value in feed.items() if key != "digest"},
                "last_error": read_note(self._store.folder / _ERROR_NOTE),
            }
        )
