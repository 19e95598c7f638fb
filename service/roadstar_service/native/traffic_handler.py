"""What one request to the traffic endpoints does, and what it is told."""

import time
from dataclasses import dataclass

import numpy as np

from roadstar.api.traffic import describe_report
from roadstar.core.arrays import Array
from roadstar.core.errors import RoadstarError, TooLargeError
from roadstar.traffic.matching import is_matched
from roadstar.traffic.reports import merged, selected
from roadstar.updates.reading import read_document
from roadstar_service.http.replies import Reply, json_reply
from roadstar_service.native.schema import FeedStatus
from roadstar_service.operations.live import LiveEngine
from roadstar_service.traffic.feed import FEED_NOTE
from roadstar_service.traffic.notes import read_note, write_note
from roadstar_service.traffic.schema import ReportLists, now_text
from roadstar_service.traffic.store import Change, TrafficStore

_MAX_LISTED = 1000
_ERROR_NOTE = "error.json"


@dataclass(frozen=True)
class TrafficHandler:
    live: LiveEngine
    store: TrafficStore
    profiles: list[str] | None  # as the URL names them
    max_speeds: int

    def post(self, document: bytes, *, keeps_earlier: bool) -> Reply:
        engine = self.live.engine()
        try:
            named, reports = read_document(document, time.time(), self.max_speeds)
            profiles = engine.profile_names(self.profiles, named)
            self.store.update(engine.graph, profiles, self._adding(reports) if keeps_earlier else _replacing(reports))
        except RoadstarError as error:
            write_note(self.store.folder / _ERROR_NOTE, {"at": now_text(), "detail": str(error)})
            raise
        return self._describe(profiles, selected(reports, ~np.isnan(reports["kmh"])))

    def clear(self) -> Reply:
        engine = self.live.engine()
        self.store.update(engine.graph, engine.profile_names(self.profiles or "*"), _without_posted)
        return self.describe()

    def describe(self) -> Reply:
        return self._describe(self.profiles, reports=None)

    def _adding(self, reports: Array) -> Change:
        def change(old: ReportLists) -> ReportLists:
            posted = merged(old.posted, reports)
            if len(posted) > max(self.max_speeds, len(old.posted)):
                raise TooLargeError(f"That makes {len(posted):,} speeds; this server's limit is {self.max_speeds:,}.")
            return old._replace(posted=posted)

        return change

    def _describe(self, chosen: list[str] | None, reports: Array | None) -> Reply:
        """`applied` and `unmatched` speak of these reports, or else of all that are in force for the first profile."""
        engine, snapshot = self.live.view()
        assert snapshot
        names = engine.profile_names(chosen)
        in_force = snapshot.reports.get(names[0], ReportLists()).in_force()
        reports = in_force if reports is None else reports
        matched = np.zeros(len(reports), np.bool_)
        for profile in map(engine.profile, names):
            matched |= is_matched(engine.graph.roads, profile.network.edges, reports)
        unmatched = np.flatnonzero(~matched)
        feed = read_note(self.store.folder / FEED_NOTE)
        return json_reply(
            {
                "profile": names[0],
                "profiles": names,
                "version": snapshot.state.version,
                "updated_at": snapshot.state.updated_at,
                "applied": len(reports) - len(unmatched),
                "unmatched_count": len(unmatched),
                "unmatched": list(map(describe_report, reports[unmatched[:_MAX_LISTED]].tolist())),
                "speeds_count": len(in_force),
                "speeds": list(map(describe_report, in_force[:_MAX_LISTED].tolist())),
                "feed": feed and {key: feed[key] for key in FeedStatus.model_fields},
                "last_error": read_note(self.store.folder / _ERROR_NOTE),
            }
        )


def _replacing(reports: Array) -> Change:
    posted = merged(reports)
    return lambda old: old._replace(posted=posted)


def _without_posted(old: ReportLists) -> ReportLists | None:
    return old._replace(posted=old.posted[:0]) if len(old.posted) else None
