"""Lists of traffic reports. Within one, later reports win."""

from collections.abc import Iterable

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.graph.network import BACKWARD, BOTH_DIRECTIONS, FORWARD

REPORT = record_type(
    id=np.int64,  # of a way, or of the node at which a segment starts
    to_node=np.int64,  # where a segment ends
    directions=np.int64,  # on a way; or SEGMENT
    kmh=np.float64,  # 0 closes, and NaN withdraws earlier reports
    expires_at=np.float64,
)
DIRECTIONS = {"forward": FORWARD, "backward": BACKWARD, "both": BOTH_DIRECTIONS}
SEGMENT = 0
MAX_KMH = 500
_OPAQUE = np.dtype((np.void, REPORT.itemsize))  # NumPy copies these without the GIL, and records with it.
_ON_A_SEGMENT = 4  # A bit beside those of the two directions.


def joined(lists: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, _OPAQUE), *(reports.view(_OPAQUE) for reports in lists)]).view(REPORT)


def selected(reports: Array, is_chosen: Array) -> Array:
    chosen: Array = reports if is_chosen.all() else reports.view(_OPAQUE)[is_chosen].view(REPORT)
    return chosen


def merged(*lists: Array) -> Array:
    """The lists in order, less what a later report replaces or withdraws."""
    reports = joined(lists)
    claimed = np.where(reports["directions"] == SEGMENT, _ON_A_SEGMENT, reports["directions"]).astype(np.uint8)
    in_force = np.zeros(len(reports), np.uint8)
    for bit in (FORWARD, BACKWARD, _ON_A_SEGMENT):
        in_force[_latest(reports, np.flatnonzero(claimed & bit))] |= bit
    reports["directions"] &= in_force
    return selected(reports, (in_force > 0) & ~np.isnan(reports["kmh"]))


def _latest(reports: Array, rows: Array) -> Array:
    """Of these rows, the last about each road. The sort is stable, so that one ends its run."""
    rows = rows[np.lexsort((reports["to_node"][rows], reports["id"][rows]))]
    return rows[_ends_run(reports["id"][rows]) | _ends_run(reports["to_node"][rows])]


def _ends_run(values: Array) -> Array:
    is_last = np.ones(len(values), np.bool_)
    is_last[:-1] = values[:-1] != values[1:]
    return is_last
