"""What one request to the traffic endpoints does, and what it is told."""

import time
from functools import partial

import numpy as np

from roadstar.api.traffic import describe_report, read_reports
from roadstar.core.arrays import Array
from roadstar.core.errors import InvalidRequestError, RoadstarError
from roadstar.traffic.matching import is_matched
from roadstar.traffic.reports import merged
from roadstar_service.http.replies import Reply, json_reply
from roadstar_service.operations.live import LiveEngine
from roadstar_service.traffic.feed import FEED_NOTE
from roadstar_service.traffic.notes import read_note, write_note
from roadstar_service.traffic.schema import ReportLists, now_text
from roadstar_service.traffic.store import TrafficStore

MAX_LISTED = 1000
_ERROR_NOTE = "error.json"


class TrafficHandler:
    def __init__(self, live: LiveEngine, store: TrafficStore, profile: str | None) -> None:
        self._live = live
        self._store = store
        self._profile = profile

    def post(self, document: bytes, *, keeps_earlier: bool) -> Reply:
        engine = self._live.engine()
        try:
            named, reports = read_reports(document, time.time())
            if named and self._profile not in (None, named):
                raise InvalidRequestError(f"profile: the URL says {self._profile!r}, and the body {named!r}")
            profile = engine.profile(named or self._profile).name
            self._store.update(engine.graph, profile, partial(_with_added if keeps_earlier else _with_only, reports))
        except RoadstarError as error:
            write_note(self._store.folder / _ERROR_NOTE, {"at": now_text(), "detail": str(error)})
            raise
        return self._describe(profile, reports[~np.isnan(reports["kmh"])])

    def clear(self) -> Reply:
        engine = self._live.engine()
        names = list(engine.graph.profiles) if self._profile is None else [engine.profile(self._profile).name]
        for name in names:
            self._store.update(engine.graph, name, _without_posted)
        return self.describe()

    def describe(self) -> Reply:
        return self._describe(self._profile, reports=None)

    def _describe(self, profile_name: str | None, reports: Array | None) -> Reply:
        """`applied` and `unmatched` speak of these reports, or else of all that are in force."""
        engine, snapshot = self._live.view()
        assert snapshot
        profile = engine.profile(profile_name)
        in_force = snapshot.reports.get(profile.name, ReportLists()).in_force()
        reports = in_force if reports is None else reports
        matched = is_matched(engine.graph.roads, profile.network.edges, profile.rtree, reports)
        feed = read_note(self._store.folder / FEED_NOTE)
        return json_reply(
            {
                "profile": profile.name,
                "version": snapshot.state.version,
                "updated_at": snapshot.state.updated_at,
                "applied": int(matched.sum()),
                "unmatched_count": int((~matched).sum()),
                "unmatched": list(map(describe_report, reports[~matched][:MAX_LISTED].tolist())),
                "speeds_count": len(in_force),
                "speeds": list(map(describe_report, in_force[:MAX_LISTED].tolist())),
                "feed": feed and {key: value for key, value in feed.items() if key != "digest"},
                "last_error": read_note(self._store.folder / _ERROR_NOTE),
            }
        )


def _with_added(reports: Array, old: ReportLists) -> ReportLists:
    return old._replace(posted=merged(old.posted, reports))


def _with_only(reports: Array, old: ReportLists) -> ReportLists:
    return old._replace(posted=merged(reports))


def _without_posted(old: ReportLists) -> ReportLists | None:
    return old._replace(posted=old.posted[:0]) if len(old.posted) else None
