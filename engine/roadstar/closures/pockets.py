"""A *pocket* is a little of the network that closures cut off from the rest: it cannot be left, or cannot be entered.

Whether a point lies in one depends on that point alone, so a route and a table agree. A road that was a trap or an
island as built is no pocket, and nor is a large part of the network, such as one bank of a river.
"""

from collections.abc import Iterator, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from roadstar.cch.structure import DOWN, UP
from roadstar.closures.explorer import Explorer
from roadstar.core.arrays import Array
from roadstar.graph.ends import ends_at
from roadstar.graph.sections import sections
from roadstar.query.causes import Cause
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.search.exploration import Exploration
from roadstar.spatial.snaps import NO_EDGE, NO_JUNCTION, Snap

# A pocket has less open road than this, and less than one in so many parts of what the closures keep it from.
MAX_POCKET_CM = 2_000_000
_MAX_POCKET_ONE_IN = 3
_LARGE_MAP_VERTICES = 5000  # With so many round a point, open or not, only the first of those two limits matters.


class Role(IntFlag):
    """What a query does at a point."""

    LEAVES = 1
    ARRIVES = 2
    KEEPS_DIRECTION = 4


STOPS = Role.LEAVES | Role.ARRIVES
PASSES = STOPS | Role.KEEPS_DIRECTION


class Ends(NamedTuple):
    snap: Snap
    departures: Array
    arrivals: Array


class Pocket(NamedTuple):
    ends: Array
    is_forward: bool
    sections: Array


class CutOff(NamedTuple):
    """A point that cannot play its role."""

    number: int  # its place in the query
    role: Role
    ends: Ends
    pockets: list[Pocket]


class PocketFinder:
    def __init__(self, context: Context, snapped: SnappedPoints) -> None:
        self.explorer = Explorer(context)
        self._graph = context.graph
        self._snapped = snapped
        self._least_lengths: dict[tuple[int, bool], int] = {}

    def cut_off_points(self, roles: Sequence[int] | Array) -> Iterator[CutOff]:
        """A point with the role 0 is left alone."""
        snapped = self._snapped
        for index in self._suspects(np.asarray(roles)).tolist():
            role = Role(int(roles[index]))
            ends = Ends(snapped.snaps[index], snapped.departures(index), snapped.arrivals(index))
            if pockets := self.pockets_at(index, role, ends):
                yield CutOff(index, role, ends, pockets)

    def pockets_at(self, index: int, role: Role, ends: Ends) -> list[Pocket]:
        """What would keep a point from its role, if it had these ends. None if nothing would."""
        own_edge = self._snapped.closed_snaps.get(index, self._snapped.snaps[index]).edge
        is_other_network = ends.snap.component != self._graph.network.edges.component[own_edge]

        def pocket_of(some_ends: Array, *, is_forward: bool) -> Pocket | None:
            least_length = MAX_POCKET_CM if is_other_network else self._least_length(index, is_forward)
            return self._pocket(some_ends, Exploration(is_forward, passes_closures=False, max_length=least_length))

        pockets = []
        for departures, arrivals in self._ways_to_serve(role, ends):
            leaving = Role.LEAVES in role and pocket_of(departures, is_forward=True)
            pocket = leaving or (Role.ARRIVES in role and pocket_of(arrivals, is_forward=False))
            if not pocket:
                return []
            pockets.append(pocket)
        return pockets

    def causes_of(self, point: CutOff) -> list[Cause]:
        """The closures on the way out, to a road that is well past the pocket's own."""
        pocket = point.pockets[0]
        beyond = self._least_length(point.number, pocket.is_forward) * _MAX_POCKET_ONE_IN // 2
        outwards = Exploration(
            pocket.is_forward, passes_closures=True, max_length=beyond, max_settled=_LARGE_MAP_VERTICES
        )
        settled = self.explorer.settled(self.explorer.explore(pocket.ends, outwards))
        return list(self.explorer.closures_to(settled.item(-1)))[::-1] if len(settled) else []

    def _suspects(self, roles: Array) -> Array:
        """One kernel call clears most points, which reach more road than any pocket has."""
        is_suspect = roles & Role.KEEPS_DIRECTION > 0
        for needed, direction in (Role.LEAVES, UP), (Role.ARRIVES, DOWN):
            indices = np.flatnonzero(roles & needed)
            lengths = self.explorer.open_lengths(self._snapped.ends_of(indices, direction), MAX_POCKET_CM)
            is_suspect[indices[lengths < MAX_POCKET_CM]] = True
        return np.flatnonzero(is_suspect & (self._snapped.records["edge"] != NO_EDGE))

    def _ways_to_serve(self, role: Role, ends: Ends) -> list[tuple[Array, Array]]:
        """To pass through in mid-edge is to arrive and leave on one dart."""
        snap, departures, arrivals = ends
        if Role.KEEPS_DIRECTION not in role or snap.junction != NO_JUNCTION:
            return [(departures, arrivals)]
        darts = self._graph.network.vertices.dart
        return [
            (departures[position : position + 1], arrivals[darts[arrivals["vertex"]] == darts[vertex]])
            for position, vertex in enumerate(departures["vertex"])
        ]

    def _pocket(self, ends: Array, exploration: Exploration) -> Pocket | None:
        explored = self.explorer.explore(ends, exploration)
        if explored.length >= exploration.max_length:
            return None
        return Pocket(ends, exploration.is_forward, self._first_runs(self.explorer.settled(explored)))

    def _least_length(self, index: int, is_forward: bool) -> int:
        """Of the road that is connected to a point which is not cut off. It goes by where the point itself lies."""
        if known := self._least_lengths.get((index, is_forward)):
            return known
        departures, arrivals = self._snapped.departures(index), self._snapped.arrivals(index)
        ends, other_ends = (departures, arrivals) if is_forward else (arrivals, departures)
        if closed := self._snapped.closed_snaps.get(index):
            ends = ends_at(self._graph.network.edges.vertices(np.array([closed.edge])))
        elif not len(ends):
            ends = ends_at(other_ends["vertex"])

        most = MAX_POCKET_CM * _MAX_POCKET_ONE_IN
        all_round = Exploration(is_forward, passes_closures=True, max_length=most, max_settled=_LARGE_MAP_VERTICES)
        explored = self.explorer.explore(ends, all_round)
        length = min(explored.length, most) if explored.is_exhausted else most
        self._least_lengths[index, is_forward] = length // _MAX_POCKET_ONE_IN
        return length // _MAX_POCKET_ONE_IN

    def _first_runs(self, vertices: Array) -> Array:
        """From the start of each, as far as its first closed section."""
        darts, stops = self._graph.network.vertices.dart[vertices], self._graph.network.vertices.length[vertices]
        closed = self._graph.closed_sections
        if len(closed):
            first = closed[np.searchsorted(closed["dart"][:-1], darts.astype(np.int32))]
            stops = np.where(first["dart"] == darts, first["start"], stops)
        return sections(darts, 0, stops)


def must_enter(context: Context, snapped: SnappedPoints, roles: Sequence[int] | Array) -> Array:
    """For each point, whether it lies in an avoided area or class, or in a pocket that one makes."""
    finder = PocketFinder(context, snapped)
    is_inside = np.zeros(len(roles), np.bool_)
    for index, closed in snapped.closed_snaps.items():
        is_inside[index] = any(cause.yields_to_stops for cause in finder.explorer.causes.at(closed))
    for point in finder.cut_off_points(np.where(is_inside, 0, roles)):
        is_inside[point.number] = any(cause.yields_to_stops for cause in finder.causes_of(point))
    return is_inside
