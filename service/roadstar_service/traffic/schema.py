"""What saved traffic holds, in each version of its format. A released version never changes its files."""

from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from roadstar.core.arrays import Array
from roadstar.storage.files import FileMetadata
from roadstar.storage.parts import File, Folder
from roadstar.traffic.reports import REPORT, merged, selected


class ReportLists(NamedTuple):
    """A profile's reports. Those posted to the API win over the feed's, and neither erases the other."""

    fed: Array = np.empty(0, REPORT)
    posted: Array = np.empty(0, REPORT)

    @property
    def is_empty(self) -> bool:
        return not (len(self.fed) or len(self.posted))

    def in_force(self) -> Array:
        if len(self.fed) and len(self.posted):
            return merged(self.fed, self.posted)
        return self.fed if len(self.fed) else self.posted  # Each is merged already.

    def next_expiry(self) -> float:
        return min(float(reports["expires_at"].min(initial=np.inf)) for reports in (self.fed, self.posted))

    def unexpired(self, now: float) -> "ReportLists":
        return self._replace(
            fed=selected(self.fed, self.fed["expires_at"] > now),
            posted=selected(self.posted, self.posted["expires_at"] > now),
        )


class State(BaseModel):
    """`state-N.json`. A key that is new in a later release needs a default, which says what held before it."""

    format_version: int
    version: int = 0
    updated_at: str | None = None
    received_at: str | None = None  # of the last update, as opposed to an expiry
    folders: dict[str, str] = {}  # by profile
    layers: dict[str, list[str]] = {}  # by profile: the optional ones that its folder has
    files: dict[str, dict[str, FileMetadata]] = {}  # by profile, where checksums were kept


_REPORT_1 = np.dtype(
    [("id", np.int64), ("to_node", np.int64), ("directions", np.int64), ("kmh", np.float64), ("expires_at", np.float64)]
)
_REPORT_LISTS_1 = {
    "fed": File("fed", _REPORT_1, record=REPORT),
    "posted": File("posted", _REPORT_1, record=REPORT),
}

# The folder of one profile. The store writes the latest version, and migrates a state of an earlier one.
TRAFFIC_SCHEMAS = {1: Folder("", ReportLists, _REPORT_LISTS_1)}


def now_text() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
