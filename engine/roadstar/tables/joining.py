"""Joining two sets of hub labels into a table, for sixteen points at a time.

A cell is the least sum of costs over the hubs that its two points share. The labels of sixteen *near* points
are laid side by side, a row for each hub; one pass over a *far* point's label then gives its sixteen cells.
Either side may be the sources.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import HubLabels
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND
from roadstar.tables.cells import Cells
from roadstar.tables.simd import COST, DISTANCE, DURATION, VECTOR_WIDTH, new_rows, relax_row


class Placement(NamedTuple):
    """Where the cell of a near and a far point lies in the flattened table."""

    first_cell: int
    near_stride: int
    far_stride: int


class _Batch(NamedTuple):
    rows: Array  # The first is for results.
    rank_row: Array  # the row of each hub, or 0; all 0 between batches


def join(near: HubLabels, far: HubLabels, placement: Placement, rank_row: Array, cells: Cells) -> None:
    count = len(near.first_hub) - 1
    order, row_count = np.arange(count), len(near.hubs)
    if count > VECTOR_WIDTH and row_count:
        # Neighbours share most of their hubs, so they make good batches. The first hub is the point's own low rank.
        order = np.argsort(near.hubs["rank"].take(near.first_hub[:-1], mode="clip"))
        row_count = VECTOR_WIDTH * int(np.diff(near.first_hub).max())
    batch = _Batch(new_rows(row_count + 1), rank_row)
    flat_cells = Cells(cells.cost.ravel(), cells.duration_s.ravel(), cells.distance_m.ravel())
    _join_batches(near, order, far, batch, placement, flat_cells)


@kernel
def _join_batches(
    near: HubLabels, order: Array, far: HubLabels, batch: _Batch, placement: Placement, cells: Cells
) -> None:
    rows, rank_row = batch
    best = rows[0]
    for first in range(0, len(order), VECTOR_WIDTH):
        near_points = order[first : first + VECTOR_WIDTH]
        _lay_side_by_side(near, near_points, batch)
        for far_point in range(len(far.first_hub) - 1):
            _clear(best)
            for hub in far.hubs[far.first_hub[far_point] : far.first_hub[far_point + 1]]:
                if rank_row[hub.rank]:
                    relax_row(best, rows[rank_row[hub.rank]], hub.cost, hub.duration, hub.distance)
            far_cell = placement.first_cell + far_point * placement.far_stride
            for slot in range(len(near_points)):
                _write_cell(best, slot, cells, far_cell + near_points[slot] * placement.near_stride)
        for point in near_points:
            for hub in near.hubs[near.first_hub[point] : near.first_hub[point + 1]]:
                rank_row[hub.rank] = 0


@inline
def _lay_side_by_side(near: HubLabels, points: Array, batch: _Batch) -> None:
    rows, rank_row = batch
    count = 0
    for slot, point in enumerate(points):
        for hub in near.hubs[near.first_hub[point] : near.first_hub[point + 1]]:
            if not rank_row[hub.rank]:
                count += 1
                rank_row[hub.rank] = count
                _clear(rows[count])
            row = rows[rank_row[hub.rank]]
            row[COST, slot] = hub.cost
            row[DURATION, slot] = hub.duration
            row[DISTANCE, slot] = hub.distance


@inline
def _clear(row: Array) -> None:
    for slot in range(VECTOR_WIDTH):
        row[COST, slot] = INFINITY


@inline
def _write_cell(best: Array, slot: int, cells: Cells, cell: int) -> None:
    has_route = best[COST, slot] < INFINITY
    cells.cost[cell] = best[COST, slot]
    cells.duration_s[cell] = best[DURATION, slot] / TICKS_PER_SECOND if has_route else np.nan
    cells.distance_m[cell] = best[DISTANCE, slot] / CM_PER_METRE if has_route else np.nan
