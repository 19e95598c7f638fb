"""Live traffic, as a trip at another time meets it. Its speeds fade, and its closures hold until they expire."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, members
from roadstar.core.compiling.decorators import portable
from roadstar.core.units import TICKS_PER_SECOND
from roadstar.graph.closures import Closure
from roadstar.graph.network import Network
from roadstar.graph.roads import Roads
from roadstar.graph.sections import NO_SECTIONS, united
from roadstar.graph.segment_times import EVEN_SPEEDS, SegmentTimes
from roadstar.timing.calendar import NEVER
from roadstar.traffic.durations import live_durations

# A live speed has all of the weight in the present slot and its neighbours, and then one less in each.
FULL_WEIGHT = 4
_SLOTS_AT_FULL_WEIGHT = 1


class LiveSpeeds(NamedTuple):
    duration: Array  # int32 [vertex]: 0 where there is no report; empty if there is none at all
    times: SegmentTimes


class LiveClosures(NamedTuple):
    sections: Array  # in the order of their darts
    until: Array  # int64: a moment for each

    def only(self, is_chosen: Array) -> "LiveClosures":
        return frozen(LiveClosures(self.sections[is_chosen], self.until[is_chosen]))

    def closure(self, network: Network) -> Closure:
        first_vertex, darts = network.edges.dart_first_vertex, self.sections["dart"]
        lengths = network.vertices.length.take(first_vertex[darts], mode="clip")
        is_whole = self.sections["stop"] - self.sections["start"] == lengths
        return Closure(members(first_vertex, np.unique(darts[is_whole])), sections=united(self.sections[~is_whole]))


class LiveTraffic(NamedTuple):
    speeds: LiveSpeeds
    closures: LiveClosures
    expiring: LiveClosures  # those of them that ever will

    @property
    def has_speeds(self) -> bool:
        return len(self.speeds.duration) > 0


NO_LIVE_SPEEDS = frozen(LiveSpeeds(np.empty(0, np.int32), EVEN_SPEEDS))
NO_LIVE_CLOSURES = frozen(LiveClosures(NO_SECTIONS, np.empty(0, np.int64)))
NO_LIVE_TRAFFIC = LiveTraffic(NO_LIVE_SPEEDS, NO_LIVE_CLOSURES, NO_LIVE_CLOSURES)


def read_reports(roads: Roads, network: Network, reports: Array) -> LiveTraffic:
    live, speeds = live_durations(roads, network, reports), NO_LIVE_SPEEDS
    if live.has_speed.any():
        duration = np.zeros(len(network.vertices.dart), np.int32)
        duration[live.vertices] = live.ticks * live.has_speed
        speeds = frozen(LiveSpeeds(duration, live.segment_times))
    until = np.minimum(reports["expires_at"][live.closing_report] * TICKS_PER_SECOND, NEVER).astype(np.int64)
    closures = LiveClosures(live.closures, until).only(np.argsort(live.closures["dart"], kind="stable"))
    return LiveTraffic(speeds, closures, closures.only(closures.until < NEVER))


@portable
def live_weight(slot: int, present_slot: int) -> int:
    return min(max(FULL_WEIGHT + _SLOTS_AT_FULL_WEIGHT - abs(slot - present_slot), 0), FULL_WEIGHT)
