"""A *ride* is a part of a trace in which the vehicle was neither parked nor lost. It gives a *sample* of each road."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.units import CM_PER_METRE, DEGREE, TICKS_PER_SECOND
from roadstar.graph.network import FERRY
from roadstar.matching.planning import Followed
from roadstar.query.graph import QueryGraph
from roadstar.timing.calendar import hours_of_week
from roadstar.timing.zones import TimeZones

FOLDS = 5
# Both times leave out what the profile gives to turns and signals, since routes add that themselves.
SAMPLE = record_type(
    road=np.int64,  # twice the row of a way, and one more against its direction
    hour=np.int16,  # of the week
    fold=np.int16,
    observed_s=np.float64,
    built_s=np.float64,
)

# A vehicle is parked if it stays this close for this long. A red light is shorter, and a jam moves on.
_PARKED_CM, _PARKED_S = 40 * CM_PER_METRE, 150
_UNSEEN_PARKING_FACTOR = 3  # Between two points that are far apart, it must also take so many times the built time.
_MIN_BUILT_S = 10


class Ride(NamedTuple):
    fold: int
    departure: datetime  # in local time
    ends: list[tuple[float, float]]
    duration_s: float
    distance_m: float


class Observer(NamedTuple):
    graph: QueryGraph
    zones: TimeZones

    def rides(self, followed: Followed, number: int, *, is_local: bool) -> Iterator[tuple[Ride, Array]]:
        """Each with its samples. The trace's number picks their folds. Its times are in UTC, or else `is_local`."""
        places = followed.places
        times = followed.trace.times[places["point"]]
        is_parked = _parked_intervals(places, times)
        cuts = np.flatnonzero(is_parked | (np.diff(places["matching"]) > 0)) + 1
        # The parts of a ride that was lost for a moment share a fold, so that neither is tested on the other.
        parkings = np.cumsum(np.diff(is_parked.astype(int), prepend=0) > 0)
        for first, stop in pairwise([0, *cuts.tolist(), len(places)]):
            own, own_times = places[first:stop], times[first:stop]
            if own[-1]["duration"] - own[0]["duration"] < _MIN_BUILT_S * TICKS_PER_SECOND:
                continue
            if not is_local:
                own_times = own_times + self._offset_s(followed.track.segments[own[0]["segment"]]["tail"], own_times[0])
            ride = Ride(
                fold=(number + int(parkings[first])) % FOLDS,
                departure=datetime.fromtimestamp(own_times[0], UTC).replace(tzinfo=None),
                ends=[(int(end["lon"]) / DEGREE, int(end["lat"]) / DEGREE) for end in own[[0, -1]]],
                duration_s=float(own_times[-1] - own_times[0]),
                distance_m=int(own[-1]["reading"] - own[0]["reading"]) / CM_PER_METRE,
            )
            yield ride, self._samples(followed, own, own_times, ride.fold)

    def _offset_s(self, point: int, seconds: float) -> float:
        zone = self.zones.zone(self.zones.of_points(np.array([point])).item())
        offset = datetime.fromtimestamp(seconds, zone).utcoffset()
        return offset.total_seconds() if offset else 0

    def _samples(self, followed: Followed, places: Array, times: Array, fold: int) -> Array:
        """The time between two points is shared out as the built time is. A road gets the wait at its end."""
        edges, vertices = self.graph.network.edges, self.graph.network.vertices
        first, last = followed.track.segments["passage"][places["segment"][[0, -1]]]
        passages = followed.track.passages[first : last + 1]
        vertex, built = passages["vertex"], places["duration"]
        pace = vertices.duration[vertex] / vertices.length[vertex]
        entered, left = (
            (passages["duration"] + pace * passages[end]).clip(built[0], built[-1]) for end in ("start", "stop")
        )
        bounds = np.append(entered, built[-1])
        moments = np.interp(bounds, built, times)
        moments[[0, -1]] = times[[0, -1]]

        dart = vertices.dart[vertex]
        samples = np.empty(len(passages), SAMPLE)
        samples["road"] = 2 * edges.way[dart // 2].astype(np.int64) + dart % 2
        samples["hour"], samples["fold"] = hours_of_week(moments[:-1].astype(np.int64)), fold
        samples["observed_s"] = np.diff(moments) - (bounds[1:] - left) / TICKS_PER_SECOND
        samples["built_s"] = (left - entered) / TICKS_PER_SECOND
        return samples.compress(edges.flags[dart // 2] & FERRY == 0)


def _parked_intervals(places: Array, times: Array) -> Array:
    """For each place but the last, whether the vehicle was parked on the way to the next."""
    readings, rows = places["reading"], np.arange(len(places))
    last_near = np.searchsorted(readings, readings + _PARKED_CM, "right") - 1
    parked_until = np.maximum.accumulate(np.where(times[last_near] - times > _PARKED_S, last_near, 0))
    built_s = np.diff(places["duration"]) / TICKS_PER_SECOND
    is_slow = np.diff(times) > np.maximum(built_s + _PARKED_S, built_s * _UNSEEN_PARKING_FACTOR)
    is_parked: Array = (parked_until > rows)[:-1] | is_slow
    return is_parked
