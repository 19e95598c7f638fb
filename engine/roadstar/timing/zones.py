"""The time zone of each point of the roads."""

from bisect import bisect_left
from datetime import datetime, timezone
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.sphere import metres_between
from roadstar.core.units import SECONDS_PER_DAY, TICKS_PER_SECOND
from roadstar.graph.roads import Points, Texts
from roadstar.spatial.snaps import Snap

TIME_ZONES_LAYER = "time zones"


class TimeZones(NamedTuple):
    """Neighbouring points nearly always share a zone, so they are stored in runs."""

    names: Texts  # as IANA has them, from text 1 on
    first_point: Array  # uint32 [run]
    run_zone: Array  # uint16 [run]

    @property
    def size(self) -> int:
        return len(self.names.first_byte) - 2

    def zone(self, number: int) -> ZoneInfo:
        return ZoneInfo(self.names.read(number + 1))

    def of_points(self, points: Array) -> Array:
        return self.run_zone[np.searchsorted(self.first_point, points.astype(np.uint32), "right") - 1]

    def at(self, points: Points, snap: Snap) -> ZoneInfo:
        """That of the nearer end of its segment."""
        if self.size == 1:
            return self.zone(0)
        ends = np.array([snap.point, snap.point + 1])
        lon, lat = points.location[ends].T
        metres = metres_between(lon, lat, snap.lon, snap.lat)
        return self.zone(self.of_points(ends).item(metres.argmin()))


def ticks_of(moment: datetime) -> int:
    """Since 1970. Every moment within the engine is counted so."""
    return round(moment.timestamp() * TICKS_PER_SECOND)


def local_time(ticks: int, zone: ZoneInfo) -> datetime:
    """To the second, and with a fixed offset: within one zone, Python subtracts what the clocks show."""
    seconds = (ticks + TICKS_PER_SECOND // 2) // TICKS_PER_SECOND
    offset = datetime.fromtimestamp(seconds, zone).utcoffset()
    assert offset is not None
    return datetime.fromtimestamp(seconds, timezone(offset))


class OffsetRun(NamedTuple):
    """A time in which a zone's clocks do not change. All three are in seconds."""

    start: int
    stop: int
    offset: int


def offset_runs(zone: ZoneInfo, start: int, stop: int) -> list[OffsetRun]:
    """No clocks change twice in a day. So a look at each day, and a binary search, find every change."""

    def offset_at(seconds: int) -> int:
        offset = datetime.fromtimestamp(seconds, zone).utcoffset()
        return int(offset.total_seconds()) if offset else 0

    changes = [start]
    for day in range(start, stop, SECONDS_PER_DAY):
        before = offset_at(day)
        if offset_at(day + SECONDS_PER_DAY) != before:
            seconds = range(day, day + SECONDS_PER_DAY + 1)
            changes.append(day + bisect_left(seconds, True, key=lambda moment: offset_at(moment) != before))
    return [OffsetRun(first, last, offset_at(first)) for first, last in pairwise([*changes, stop]) if first < last]
