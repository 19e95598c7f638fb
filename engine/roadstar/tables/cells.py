"""The cells of a table, and the few that no hub gives: those whose best path takes no turn."""

from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import PointEnds
from roadstar.core.arrays import Array, owners
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.graph.ends import is_ahead
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import NO_EDGE, NO_JUNCTION


class Cells(NamedTuple):
    """Each has a row for each source."""

    cost: Array
    duration_s: Array
    distance_m: Array


class Side(NamedTuple):
    """The sources of a table, or its targets."""

    snapped: SnappedPoints
    indices: Array

    @property
    def records(self) -> Array:
        records: Array = self.snapped.records[self.indices]
        return records


class _OwnedEnds(NamedTuple):
    ends: Array
    point: Array  # of each end


def new_cells(rows: int, columns: int) -> Cells:
    shape = rows, columns
    return Cells(np.empty(shape, np.int32), np.empty(shape), np.empty(shape))


def take_direct_paths(departures: PointEnds, arrivals: PointEnds, cells: Cells) -> None:
    by_vertex = np.argsort(arrivals.ends["vertex"])
    sorted_arrivals = _OwnedEnds(arrivals.ends[by_vertex], owners(arrivals.first_end)[by_vertex])
    first_match = np.searchsorted(sorted_arrivals.ends["vertex"], departures.ends["vertex"])
    _take_direct_paths(_OwnedEnds(departures.ends, owners(departures.first_end)), first_match, sorted_arrivals, cells)


@kernel
def _take_direct_paths(departures: _OwnedEnds, first_match: Array, arrivals: _OwnedEnds, cells: Cells) -> None:
    for position, departure in enumerate(departures.ends):
        for match in range(first_match[position], len(arrivals.ends)):
            arrival = arrivals.ends[match]
            if arrival.vertex != departure.vertex:
                break
            cell = departures.point[position], arrivals.point[match]
            if is_ahead(arrival, departure) and arrival.cost - departure.cost <= cells.cost[cell]:
                cells.cost[cell] = arrival.cost - departure.cost
                cells.duration_s[cell] = (arrival.duration - departure.duration) / TICKS_PER_SECOND
                cells.distance_m[cell] = (arrival.distance - departure.distance) / CM_PER_METRE


def zero_shared_junctions(sources: Array, targets: Array, cells: Cells) -> None:
    """`SnappedPoints.share_a_junction`, for every pair of these snaps."""
    rows, columns = np.nonzero(_location_keys(sources)[:, None] == _location_keys(targets))
    is_shared = np.maximum(sources["junction"][rows], targets["junction"][columns]) != NO_JUNCTION
    is_shared &= np.minimum(sources["edge"][rows], targets["edge"][columns]) != NO_EDGE
    for table in cells:
        table[rows[is_shared], columns[is_shared]] = 0


def _location_keys(snaps: Array) -> Array:
    keys: Array = snaps["lon"].astype(np.int64) << 32 | snaps["lat"].view(np.uint32)
    return keys
