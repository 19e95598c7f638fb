"""Finding the path from each point of a route to the next.

Where a route keeps its direction through a point, the best way to arrive depends on what follows.
So every way of arriving is kept, and the next search starts from all of them at once.
For an arrival time, all of this happens in reverse.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from roadstar.api.queries import RouteQuery
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.graph.ends import END
from roadstar.graph.paths import Path, standstill
from roadstar.query.path_finder import PathFinder
from roadstar.query.snapped_points import SnappedPoints
from roadstar.timing.durations import FORWARDS


class BlockedError(Exception):
    """No path leads from one point to the next."""

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end


class _Journey(NamedTuple):
    """One way to have come as far as some point."""

    cost: int = 0
    arrival: Array | None = None  # None where it may leave in any direction
    path: Path | None = None
    earlier: "_Journey | None" = None
    elapsed: int = 0


class _Hop(NamedTuple):
    """From one point to the next, in the direction of the search."""

    start: int
    end: int
    keeps_direction: bool  # at its end


def find_paths(finder: PathFinder, snapped: SnappedPoints, query: RouteQuery) -> list[Path]:
    last = len(snapped.snaps) - 1
    # Most trips have two points, and need none of what follows.
    if last == 1 and not snapped.share_a_junction(0, 1) and snapped.share_a_component(0, 1):
        if path := finder.between(snapped.departures(0), snapped.arrivals(1)):
            return [path]
        raise BlockedError(0, 1)

    passed = set(query.pass_through or ())
    journeys = [_Journey()]
    for start, end in pairwise(range(last + 1)[:: finder.direction]):
        checkpoint()
        if not snapped.share_a_component(start, end):
            raise BlockedError(*sorted((start, end)))
        hop = _Hop(start, end, keeps_direction=0 < end < last and (query.continue_straight or end in passed))
        onward = _extend(finder, snapped, hop, journeys)
        if not onward and journeys[0].arrival is not None and start not in passed:  # At a stop, one may turn round.
            onward = _extend(finder, snapped, hop, [_cheapest(journeys)])
        if not onward:
            raise BlockedError(*sorted((start, end)))
        journeys = onward
    return _paths_of(journeys[0])[:: finder.direction]


def _extend(finder: PathFinder, snapped: SnappedPoints, hop: _Hop, journeys: list[_Journey]) -> list[_Journey]:
    if snapped.share_a_junction(hop.start, hop.end):
        return _stay(snapped, hop, journeys)

    least_cost, is_forward = min(journey.cost for journey in journeys), finder.direction == FORWARDS
    arrived = [journey.arrival for journey in journeys if journey.arrival is not None]
    if arrived:
        starts = np.concatenate(arrived, dtype=END)
        # A dearer one starts further back.
        starts["cost"] -= [finder.direction * (journey.cost - least_cost) for journey in journeys]
        origins = journeys
    else:
        starts = snapped.departures(hop.start) if is_forward else snapped.arrivals(hop.start)
        origins = journeys * len(starts)

    # A zero-length leg enters no road, so it does not vouch for the one after.
    departure, drives_on = (hop.start, bool(arrived)) if is_forward else (hop.end, hop.keeps_direction)
    if drives_on and not snapped.coincide(departure - 1, departure):
        finder = finder.under_way()

    ends = snapped.arrivals(hop.end) if is_forward or hop.keeps_direction else snapped.departures(hop.end)
    onward = []
    for finishes in np.split(ends, range(1, len(ends))) if hop.keeps_direction else [ends]:
        if path := finder.onward(starts, finishes, [origin.elapsed for origin in origins]):
            origin = origins[path.departure]
            cost = least_cost + path.cost
            if origin.cost != least_cost:
                path = path._replace(cost=cost - origin.cost)
            kept = finishes if hop.keeps_direction else None
            onward.append(_Journey(cost, kept, path, origin, origin.elapsed + path.duration))
    return onward


def _stay(snapped: SnappedPoints, hop: _Hop, journeys: list[_Journey]) -> list[_Journey]:
    """Each journey, with a path of no length added."""
    arrivals = snapped.arrivals(hop.end)
    ends = arrivals if len(arrivals) else snapped.departures(hop.end)
    nowhere = standstill(ends[0])
    stayed = [journey._replace(path=nowhere, earlier=journey) for journey in journeys]
    return stayed if hop.keeps_direction else [_cheapest(stayed)]


def _cheapest(journeys: list[_Journey]) -> _Journey:
    return min(journeys, key=lambda journey: journey.cost)._replace(arrival=None)


def _paths_of(journey: _Journey) -> list[Path]:
    paths = []
    while journey.path and journey.earlier:
        paths.append(journey.path)
        journey = journey.earlier
    return paths[::-1]
