"""Answering a table query. Each cell is what the route between its two points would report."""

import numpy as np

from roadstar.arrays import Array, members, offsets, owners
from roadstar.compiling.decorators import kernel
from roadstar.conditions import Conditions
from roadstar.graph.metric import Metric
from roadstar.graph.network import Turns, Vertices
from roadstar.hierarchy.structure import DOWN, UP
from roadstar.queries.models import TableQuery
from roadstar.results import Table
from roadstar.snapping.ends import END, sow
from roadstar.snapping.places import Places
from roadstar.snapping.spots import NO_EDGE, NO_JUNCTION
from roadstar.tables.joining import Cells, join
from roadstar.tables.labels import Labels, label_points
from roadstar.units import CM_PER_METRE, TICKS_PER_SECOND
from roadstar.workspace import Workspace

_FAR_POINTS_AT_ONCE = 512  # Their labels then stay in the processor's cache.


def tabulate(conditions: Conditions, workspace: Workspace, query: TableQuery, *, strict: bool = True) -> Table:
    places = Places(conditions, workspace, query, strict=strict)
    sources = np.arange(len(query.sources))
    targets = np.arange(len(sources), len(places.spots)) if query.destinations else sources
    cells = cells_between(conditions, workspace, places, sources, targets)
    waypoints = places.waypoints()
    return Table(cells.duration_s, cells.distance_m, waypoints[: len(sources)], waypoints[targets[0] :])


def cells_between(
    conditions: Conditions, workspace: Workspace, places: Places, sources: Array, targets: Array
) -> Cells:
    first_departure, departures = _runs(places, 2 * sources)
    first_arrival, arrivals = _runs(places, 2 * targets + 1)
    seeds = np.empty(len(departures) * conditions.profile.facts.most_ends, END)
    first_seed = np.zeros(len(sources) + 1, np.uint32)
    graph = conditions.profile.network.turns, conditions.profile.network.vertices, conditions.costs
    _sow_all(*graph, workspace.closed_arcs, first_departure, departures, first_seed, seeds)

    def label(direction: int, first_end: Array, ends: Array) -> Labels:
        return label_points(conditions.hierarchy, direction, first_end, ends, workspace.climbs[0], workspace.path)

    shape = len(sources), len(targets)
    cells = Cells(np.empty(shape, np.int32), np.empty(shape), np.empty(shape))
    sides = [((UP, first_seed, seeds), len(targets)), ((DOWN, first_arrival, arrivals), 1)]
    if len(sources) > len(targets):  # The smaller side is labelled once, and kept.
        sides.reverse()
    (near_side, near_stride), ((direction, first_end, ends), stride) = sides
    near = label(*near_side)
    for first in range(0, len(first_end) - 1, _FAR_POINTS_AT_ONCE):
        far = label(direction, first_end[first : first + _FAR_POINTS_AT_ONCE + 1], ends)
        join(near, far, first * stride, (near_stride, stride), workspace.rank_row, cells)

    by_vertex = np.argsort(arrivals["vertex"])
    arrivals, arrival_target = arrivals[by_vertex], owners(first_arrival)[by_vertex]
    first_match = np.searchsorted(arrivals["vertex"], departures["vertex"])
    _take_direct_stretches(departures, owners(first_departure), first_match, arrivals, arrival_target, cells)
    _zero_shared_junctions(places.records[sources], places.records[targets], cells)
    return cells


def _runs(places: Places, runs: Array) -> tuple[Array, Array]:
    return offsets(np.diff(places.first_end)[runs]), places.ends[members(places.first_end, runs)]


@kernel
def _sow_all(
    turns: Turns,
    vertices: Vertices,
    metric: Metric,
    closed_arcs: Array,
    first_departure: Array,
    departures: Array,
    first_seed: Array,
    seeds: Array,
) -> None:
    for point in range(len(first_seed) - 1):
        own = departures[first_departure[point] : first_departure[point + 1]]
        first = first_seed[point]
        first_seed[point + 1] = first + sow(turns, vertices, metric, closed_arcs, own, seeds[first:])


@kernel
def _take_direct_stretches(
    departures: Array, departure_source: Array, first_match: Array, arrivals: Array, arrival_target: Array, cells: Cells
) -> None:
    for number, departure in enumerate(departures):
        for match in range(first_match[number], len(arrivals)):
            arrival, cell = arrivals[match], (departure_source[number], arrival_target[match])
            if arrival.vertex != departure.vertex:
                break
            if arrival.distance >= departure.distance and arrival.cost - departure.cost <= cells.cost[cell]:
                cells.cost[cell] = arrival.cost - departure.cost
                cells.duration_s[cell] = (arrival.duration - departure.duration) / TICKS_PER_SECOND
                cells.distance_m[cell] = (arrival.distance - departure.distance) / CM_PER_METRE


def _zero_shared_junctions(sources: Array, targets: Array, cells: Cells) -> None:
    """`Places.share_a_junction`, for every cell."""
    source_key, target_key = (
        spots["lon"].astype(np.int64) << 32 | spots["lat"].view(np.uint32) for spots in (sources, targets)
    )
    rows, columns = np.nonzero(source_key[:, None] == target_key)
    is_shared = np.maximum(sources["junction"][rows], targets["junction"][columns]) != NO_JUNCTION
    is_shared &= np.minimum(sources["edge"][rows], targets["edge"][columns]) != NO_EDGE
    for table in cells:
        table[rows[is_shared], columns[is_shared]] = 0
