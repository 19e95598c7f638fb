"""The cells between two sets of snapped points: label both, join the labels, and add the direct paths."""

import numpy as np

from roadstar.cch.hub_labels import PointEnds, label_points
from roadstar.cch.structure import DOWN, UP
from roadstar.core.arrays import Array, offsets
from roadstar.core.cancellation import checkpoint
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import COST_SCALE
from roadstar.graph.ends import END, goals_among, write_seeds
from roadstar.graph.metric import WeightedGraph
from roadstar.query.context import Context
from roadstar.query.walks import walks_to
from roadstar.tables.cells import Cells, new_cells
from roadstar.tables.direct import take_direct_paths, zero_shared_junctions
from roadstar.tables.joining import Placement, join
from roadstar.tables.searching import searched_cells
from roadstar.tables.sides import TableSide

_FAR_POINTS_AT_ONCE = 512  # Their labels then stay in the processor's cache.


def cells_between(context: Context, sources: TableSide, targets: TableSide, walk_kmh: float | None = None) -> Cells:
    if context.graph.allowance:
        cells = searched_cells(context, sources, targets)
    else:
        departures = sources.snapped.ends_of(sources.indices, UP)
        cells = labelled_cells(context, departures, targets.snapped.ends_of(targets.indices, DOWN))
    zero_shared_junctions(sources, targets, cells)
    if walk_kmh:
        _add_walks(sources, targets, cells, walk_kmh)
    return cells


def _add_walks(sources: TableSide, targets: TableSide, cells: Cells, kmh: float) -> None:
    """Nobody walks to the road and back to stay in one place."""
    walks = (walks_to(side.records, kmh) for side in (sources, targets))
    stays = np.nonzero((sources.locations[:, None] == targets.locations).all(axis=2))
    for measures, before, after in zip((cells.duration_s, cells.distance_m), *walks, strict=True):
        without_walks = measures[stays]
        measures += before[:, None] / COST_SCALE
        measures += after / COST_SCALE
        measures.round(2, out=measures)  # as a sum of whole hundredths would be
        measures[stays] = without_walks


def labelled_cells(context: Context, departures: PointEnds, arrivals: PointEnds) -> Cells:
    cells = new_cells(len(departures.first_end) - 1, len(arrivals.first_end) - 1)
    _join_labels(context, seeds_of(context, departures), goals_of(context, arrivals), cells)
    take_direct_paths(departures, arrivals, context.workspace.rank_row, np.empty((len(arrivals.ends), 2), int), cells)
    return cells


def goals_of(context: Context, arrivals: PointEnds) -> PointEnds:
    if not len(context.graph.closed_sections):
        return arrivals
    goals_before = offsets(arrivals.ends["open_from"] == 0)
    return PointEnds(DOWN, goals_before[arrivals.first_end], goals_among(arrivals.ends))


def seeds_of(context: Context, departures: PointEnds) -> PointEnds:
    room = len(departures.ends) * context.graph.profile.metadata.max_ends
    seeds = PointEnds(UP, np.zeros(len(departures.first_end), np.uint32), np.empty(room, END))
    _write_all_seeds(context.graph.weighted, context.workspace.closed_arcs, departures, seeds)
    return seeds


@kernel
def _write_all_seeds(graph: WeightedGraph, closed_arcs: Array, departures: PointEnds, seeds: PointEnds) -> None:
    for point in range(len(seeds.first_end) - 1):
        own_departures = departures.ends[departures.first_end[point] : departures.first_end[point + 1]]
        first = seeds.first_end[point]
        seeds.first_end[point + 1] = first + write_seeds(graph, closed_arcs, own_departures, seeds.ends[first:])


def _join_labels(context: Context, seeds: PointEnds, goals: PointEnds, cells: Cells) -> None:
    """The smaller side is labelled once, and kept. The larger is labelled a part at a time."""
    measured, workspace = context.graph.measured_hierarchy, context.workspace
    rows, columns = cells.cost.shape
    if rows <= columns:
        near, far = seeds, goals
        near_stride, far_stride = columns, 1
    else:
        near, far = goals, seeds
        near_stride, far_stride = 1, columns

    near_labels = label_points(measured, near, workspace.label_scratch)
    for first in range(0, max(rows, columns), _FAR_POINTS_AT_ONCE):
        checkpoint()
        part = far._replace(first_end=far.first_end[first : first + _FAR_POINTS_AT_ONCE + 1])
        far_labels = label_points(measured, part, workspace.label_scratch)
        placement = Placement(first * far_stride, near_stride, far_stride)
        join(near_labels, far_labels, placement, workspace.rank_row, cells)
