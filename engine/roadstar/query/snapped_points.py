"""The snapped points of a query. Each snaps by itself, so a route and a table agree."""

from collections.abc import Mapping
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from roadstar.api.queries import Query
from roadstar.api.results import Waypoint
from roadstar.cch.hub_labels import PointEnds
from roadstar.cch.structure import UP
from roadstar.core.arrays import Array, frozen, offsets, spans
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.ends import END
from roadstar.query.causes import Cause
from roadstar.query.context import Context
from roadstar.query.no_road import no_road_nearby
from roadstar.query.snapping import snap, snap_request, waypoint_at
from roadstar.spatial.snaps import (
    ANY_SIDE,
    ANY_SPREAD,
    NO_EDGE,
    NO_JUNCTION,
    Snap,
    Snapped,
    SnapRequest,
    read_snaps,
)

_OUT_OF_REACH_M = -1  # No road lies within such a radius.


class Relocation(NamedTuple):
    """Another snap for a point whose own is cut off."""

    found: Snapped
    causes: list[Cause]
    is_turned: bool = False  # It stays where it is, and gives up its bearing or its approach.


class SnappedPoints:
    """The snap of each point of a query, and its departures and arrivals."""

    relocations: Mapping[int, Relocation] = {}

    def __init__(self, context: Context, query: Query, *, strict: bool = True) -> None:
        """Unless `strict`, a point with no road nearby has no ends, and so no routes. It may then even be NaN."""
        self._graph = context.graph
        self.request = snap_request(context, query) if strict else _out_of_reach_if_nan(snap_request(context, query))
        choices, closed_records, self.first_end, self.ends = snap(context, self.request)
        self.records = choices.ravel()
        self.snaps = read_snaps(self.records)
        self._first_end = self.first_end.tolist()
        self.closed_snaps: dict[int, Snap] = {}  # of the points that lie on a closed road
        for index, found in enumerate(self.snaps):
            if found.is_moved:
                (self.closed_snaps[index],) = read_snaps(closed_records[index])
            if strict and found.edge == NO_EDGE:
                (constraint,) = self.request_for(index).constraints
                raise no_road_nearby(context, query, index, constraint, closed=self.closed_snaps.get(index))

    def departures(self, index: int) -> Array:
        return self.ends[self._first_end[2 * index] : self._first_end[2 * index + 1]]

    def arrivals(self, index: int) -> Array:
        return self.ends[self._first_end[2 * index + 1] : self._first_end[2 * index + 2]]

    def ends_of(self, indices: Array, direction: int) -> PointEnds:
        """The departures (UP) or the arrivals of some points."""
        room = len(indices) * self._graph.profile.metadata.max_ends
        first_end, ends = np.empty(len(indices) + 1, np.uint32), np.empty(room, END)
        count = _gather(PointEnds(direction, self.first_end, self.ends), indices, PointEnds(direction, first_end, ends))
        return PointEnds(direction, first_end, ends[:count])

    def request_for(self, index: int) -> SnapRequest:
        coordinates, constraints = self.request.coordinates, self.request.constraints
        row = index % len(constraints)
        return self.request._replace(coordinates=coordinates[index : index + 1], constraints=constraints[row : row + 1])

    def found_for(self, index: int) -> Snapped:
        """A copy of one point's snap and ends."""
        first_end = self.first_end[2 * index : 2 * index + 3]
        snaps, ends = self.records[index : index + 1, None].copy(), self.ends[first_end[0] : first_end[-1]].copy()
        return Snapped(snaps, snaps, first_end - first_end[0], ends)

    def is_directed(self, index: int) -> bool:
        """Whether it has a bearing or an approach."""
        (constraint,) = self.request_for(index).constraints
        return bool(constraint["spread"] < ANY_SPREAD or constraint["side"] != ANY_SIDE)

    def with_relocations(self, relocations: Mapping[int, Relocation]) -> Self:
        points = copy(self)
        points.relocations = relocations
        points.records = self.records.copy()
        points.snaps = self.snaps.copy()

        # The new ends follow the old, and each group is then gathered from where it lies.
        starts, stops = self.first_end[:-1].copy(), self.first_end[1:].copy()
        all_ends = [self.ends]
        size = len(self.ends)
        for index, (found, *_) in relocations.items():
            points.records[index] = found.snaps[0, 0]
            (points.snaps[index],) = read_snaps(found.snaps)
            groups = slice(2 * index, 2 * index + 2)
            starts[groups], stops[groups] = size + found.first_end[:-1], size + found.first_end[1:]
            all_ends.append(found.ends)
            size += len(found.ends)
        points.ends = np.concatenate(all_ends, dtype=END).take(spans(starts, stops))
        points.first_end = offsets(stops - starts)
        points._first_end = points.first_end.tolist()
        return points

    def share_a_junction(self, first: int, second: int) -> bool:
        """No vertex then leads from one to the other, yet the trip is over before it starts."""
        a, b = self.snaps[first], self.snaps[second]
        return self.coincide(first, second) and max(a.junction, b.junction) != NO_JUNCTION

    def coincide(self, first: int, second: int) -> bool:
        a, b = self.snaps[first], self.snaps[second]
        return a.lon == b.lon and a.lat == b.lat

    def share_a_component(self, first: int, second: int) -> bool:
        if self.snaps[first].component == self.snaps[second].component:
            return True
        # The roads at one junction can lie in different components, as on the two sides of a bollard.
        return not self._components(first).isdisjoint(self._components(second))

    def waypoints(self) -> list[Waypoint]:
        return [waypoint_at(self._graph, found) for found in self.snaps]

    def _components(self, index: int) -> set[int]:
        network = self._graph.network
        vertices = np.concatenate([self.departures(index)["vertex"], self.arrivals(index)["vertex"]])
        return set(network.edges.component[network.vertices.dart[vertices] // 2].tolist())


@kernel
def _gather(snapped: PointEnds, indices: Array, chosen: PointEnds) -> int:
    count = chosen.first_end[0] = 0
    for position, index in enumerate(indices):
        group = 2 * index + (chosen.direction != UP)
        for end in range(snapped.first_end[group], snapped.first_end[group + 1]):
            chosen.ends[count] = snapped.ends[end]
            count += 1
        chosen.first_end[position + 1] = count
    return count


def _out_of_reach_if_nan(request: SnapRequest) -> SnapRequest:
    is_nan = np.isnan(request.coordinates[:, 0])
    if not is_nan.any():
        return request
    constraints = np.broadcast_to(request.constraints, len(is_nan)).copy()
    constraints["radius_m"][is_nan] = _OUT_OF_REACH_M
    return request._replace(coordinates=np.nan_to_num(request.coordinates), constraints=frozen(constraints))
