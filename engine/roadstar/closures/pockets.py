"""A *pocket* is a little of the network that closures cut off from the rest: it cannot be left, or cannot be entered.

Whether a point lies in one depends on that point alone, so a route and a table agree. A road that was a trap or an
island as built is no pocket, and nor is a large part of the network, such as one bank of a river.
"""

from collections.abc import Iterator, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import PointEnds
from roadstar.cch.structure import DOWN, UP
from roadstar.closures.explorer import Explorer
from roadstar.closures.origins import ends_where_given, ends_where_snapped
from roadstar.core.arrays import Array, offsets
from roadstar.graph.sections import sections
from roadstar.query.causes import Cause
from roadstar.query.context import Context
from roadstar.query.snap_constraints import within
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.snapping import list_open_ends
from roadstar.search.exploration import Exploration
from roadstar.spatial.snaps import NO_EDGE, Snap, Snapped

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


class SnapEnds(NamedTuple):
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
    ends: SnapEnds
    pockets: list[Pocket]


class PocketFinder:
    def __init__(self, context: Context, snapped: SnappedPoints) -> None:
        self.explorer = Explorer(context)
        self._context = context
        self._graph = context.graph
        self._snapped = snapped
        self._least_lengths: dict[tuple[int, bool], int] = {}

    def cut_off_points(self, roles: Sequence[int] | Array) -> Iterator[CutOff]:
        """A point with the role 0 is left alone."""
        snapped = self._snapped
        for index in self._suspects(np.asarray(roles)).tolist():
            role = Role(int(roles[index]))
            ends = SnapEnds(snapped.snaps[index], snapped.departures(index), snapped.arrivals(index))
            if pockets := self.pockets_at(index, role, ends):
                yield CutOff(index, role, ends, pockets)

    def pockets_at(self, index: int, role: Role, ends: SnapEnds) -> list[Pocket]:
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

    def turned_round(self, point: CutOff) -> Snapped | None:
        """The point with no bearing or approach, if that is enough. A driver who heads for a closure turns round."""
        if not self._snapped.is_directed(point.number):
            return None
        found = self._context.workspace.new_room_for_snaps(1)
        found.snaps[0, 0] = point.ends.snap
        list_open_ends(self._context, within(None), found)
        ends = point.ends._replace(departures=found.departures(), arrivals=found.arrivals())
        return None if self.pockets_at(point.number, point.role, ends) else found

    def causes_of(self, point: CutOff) -> list[Cause]:
        """The closures on the way out, to a road that is well past the pocket's own."""
        ends, is_forward, _ = point.pockets[0]
        if Role.KEEPS_DIRECTION not in point.role or not len(ends):
            ends = ends_where_snapped(self._graph.network, self._snapped, point.number, is_forward=is_forward)
        beyond = self._least_length(point.number, is_forward) * _MAX_POCKET_ONE_IN // 2
        outwards = Exploration(is_forward, passes_closures=True, max_length=beyond, max_settled=_LARGE_MAP_VERTICES)
        settled = self.explorer.settled(self.explorer.explore(ends, outwards))
        causes = list(self.explorer.closures_to(settled.item(-1)))[::-1] if len(settled) else []
        # Where that road is the rest of the point's own, the exploration has not had to leave it.
        return causes or [
            cause for vertex in ends["vertex"].tolist() for cause in self.explorer.causes.on_vertex(vertex)
        ]

    def _suspects(self, roles: Array) -> Array:
        """One kernel call clears most points, which reach more road than any pocket has."""
        is_suspect = roles & Role.KEEPS_DIRECTION > 0
        for needed, direction in (Role.LEAVES, UP), (Role.ARRIVES, DOWN):
            indices = np.flatnonzero(roles & needed)
            lengths = self.explorer.open_lengths(self._snapped.ends_of(indices, direction), MAX_POCKET_CM)
            is_suspect[indices[lengths < MAX_POCKET_CM]] = True
        return np.flatnonzero(is_suspect & (self._snapped.records["edge"] != NO_EDGE))

    def _ways_to_serve(self, role: Role, ends: SnapEnds) -> list[tuple[Array, Array]]:
        """Pairs of departures and arrivals. To pass through is to go on from just where one has arrived."""
        if Role.KEEPS_DIRECTION in role and len(ends.arrivals):
            return [(arrival, arrival) for arrival in ends.arrivals.reshape(-1, 1)]
        return [(ends.departures, ends.arrivals)]

    def _pocket(self, ends: Array, exploration: Exploration) -> Pocket | None:
        explored = self.explorer.explore(ends, exploration)
        if explored.length >= exploration.max_length:
            return None
        return Pocket(ends, exploration.is_forward, self._first_runs(self.explorer.settled(explored)))

    def _least_length(self, index: int, is_forward: bool) -> int:
        """Of the road that is connected to a point which is not cut off. It goes by where the point itself lies."""
        if known := self._least_lengths.get((index, is_forward)):
            return known
        ends = ends_where_given(self._graph.network, self._snapped, index, is_forward=is_forward)
        max_length = MAX_POCKET_CM * _MAX_POCKET_ONE_IN
        all_round = Exploration(
            is_forward, passes_closures=True, max_length=max_length, max_settled=_LARGE_MAP_VERTICES
        )
        explored = self.explorer.explore(ends, all_round)
        length = min(explored.length, max_length) if explored.is_exhausted else max_length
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


def are_connected(context: Context, ends: Array, direction: int) -> Array:
    """For each of these ends, whether it leads to (UP) or is reached from more road than any pocket has."""
    each_alone = PointEnds(direction, offsets(np.ones(len(ends))), ends)
    return Explorer(context).open_lengths(each_alone, MAX_POCKET_CM) >= MAX_POCKET_CM


def must_enter(context: Context, snapped: SnappedPoints, roles: Sequence[int] | Array) -> Array:
    """For each point, whether it lies in an avoided area or class, or in a pocket that one makes."""
    finder = PocketFinder(context, snapped)
    is_inside = np.zeros(len(roles), np.bool_)
    for index, closed in snapped.closed_snaps.items():
        is_inside[index] = any(cause.yields_to_stops for cause in finder.explorer.causes.at(closed))
    # Needing to keep a direction is no reason to enter.
    for point in finder.cut_off_points(np.where(is_inside, 0, np.asarray(roles) & STOPS)):
        if not finder.turned_round(point):
            is_inside[point.number] = any(cause.yields_to_stops for cause in finder.causes_of(point))
    return is_inside
