"""The few cells that no hub gives: those whose best path takes no turn."""

from roadstar.cch.hub_labels import PointEnds
from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.graph.ends import is_ahead
from roadstar.spatial.snaps import NO_EDGE, NO_JUNCTION
from roadstar.tables.cells import Cells
from roadstar.tables.sides import TableSide

_COLUMN, _EARLIER = range(2)


@kernel
def take_direct_paths(departures: PointEnds, arrivals: PointEnds, latest_at: Array, links: Array, cells: Cells) -> None:
    """`latest_at` has a zero for each vertex, before and after. `links` is room for two numbers an arrival."""
    # The arrivals at each vertex are chained, from the latest back. Positions count from 1.
    for column in range(len(arrivals.first_end) - 1):
        for end in range(arrivals.first_end[column], arrivals.first_end[column + 1]):
            links[end, _COLUMN], links[end, _EARLIER] = column, latest_at[arrivals.ends[end].vertex]
            latest_at[arrivals.ends[end].vertex] = end + 1

    for row in range(len(departures.first_end) - 1):
        for departure in departures.ends[departures.first_end[row] : departures.first_end[row + 1]]:
            end = int64(latest_at[departure.vertex]) - 1
            while end >= 0:
                arrival, cell = arrivals.ends[end], (row, links[end, _COLUMN])
                if is_ahead(arrival, departure) and arrival.cost - departure.cost <= cells.cost[cell]:
                    cells.cost[cell] = arrival.cost - departure.cost
                    cells.duration_s[cell] = (arrival.duration - departure.duration) / TICKS_PER_SECOND
                    cells.distance_m[cell] = (arrival.distance - departure.distance) / CM_PER_METRE
                end = links[end, _EARLIER] - 1

    for arrival in arrivals.ends:
        latest_at[arrival.vertex] = 0


def zero_shared_junctions(sources: TableSide, targets: TableSide, cells: Cells) -> None:
    """`SnappedPoints.share_a_junction`, for every pair."""
    _zero_shared_junctions(sources.snapped.records, sources.indices, targets.snapped.records, targets.indices, cells)


@kernel
def _zero_shared_junctions(sources: Array, rows: Array, targets: Array, columns: Array, cells: Cells) -> None:
    for row in range(len(rows)):
        a = sources[rows[row]]
        for column in range(len(columns)):
            if share_a_junction(a, targets[columns[column]]):
                cells.cost[row, column] = cells.duration_s[row, column] = cells.distance_m[row, column] = 0


@inline
def share_a_junction(a: Record, b: Record) -> bool:
    is_shared = a.lon == b.lon and a.lat == b.lat and max(a.junction, b.junction) != NO_JUNCTION
    return bool(is_shared and min(a.edge, b.edge) != NO_EDGE)
