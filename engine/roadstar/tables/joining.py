"""Joining two sets of hub labels into a table, for sixteen points at a time.

A best path peaks at an ancestor of both its ends. The labels of sixteen *near* points are laid side
by side, a row for each hub; one pass over a *far* point's label then gives its sixteen cells. Either
side may be the sources.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, kernel
from roadstar.tables.labels import Labels
from roadstar.tables.lanes import COST, DISTANCE, DURATION, LANES, new_rows, relax_lanes
from roadstar.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND


class Cells(NamedTuple):
    cost: Array
    duration_s: Array
    distance_m: Array


def join(near: Labels, far: Labels, first_cell: int, strides: tuple[int, int], rank_row: Array, cells: Cells) -> None:
    """`strides` step through the flattened cells by near and by far point. `rank_row` is zero before and after."""
    sizes = np.diff(near.first_hub)
    # Neighbours share most of their hubs, so they make good batches. The first hub is the point's own low rank.
    order = np.argsort(near.hubs["rank"].take(near.first_hub[:-1], mode="clip") if len(near.hubs) else sizes)
    rows = new_rows(LANES * int(sizes.max()) + 1)
    join_batches(near, order, far, rank_row, rows, first_cell, strides, Cells(*(table.ravel() for table in cells)))


@kernel
def join_batches(
    near: Labels,
    order: Array,
    far: Labels,
    rank_row: Array,
    rows: Array,
    first_cell: int,
    strides: tuple[int, int],
    cells: Cells,
) -> None:
    best = rows[0]
    for first in range(0, len(order), LANES):
        batch = order[first : first + LANES]
        _lay_side_by_side(near, batch, rank_row, rows)
        for point in range(len(far.first_hub) - 1):
            _clear(best)
            for hub in far.hubs[far.first_hub[point] : far.first_hub[point + 1]]:
                if rank_row[hub.rank]:
                    relax_lanes(best, rows[rank_row[hub.rank]], hub.cost, hub.duration, hub.distance)
            for lane in range(len(batch)):
                cell = first_cell + batch[lane] * strides[0] + point * strides[1]
                is_joined = best[COST, lane] < INFINITY
                cells.cost[cell] = best[COST, lane]
                cells.duration_s[cell] = best[DURATION, lane] / TICKS_PER_SECOND if is_joined else np.nan
                cells.distance_m[cell] = best[DISTANCE, lane] / CM_PER_METRE if is_joined else np.nan
        for point in batch:
            for hub in near.hubs[near.first_hub[point] : near.first_hub[point + 1]]:
                rank_row[hub.rank] = 0


@inline
def _lay_side_by_side(near: Labels, batch: Array, rank_row: Array, rows: Array) -> None:
    count = 0
    for lane, point in enumerate(batch):
        for hub in near.hubs[near.first_hub[point] : near.first_hub[point + 1]]:
            if not rank_row[hub.rank]:
                count = rank_row[hub.rank] = count + 1
                _clear(rows[count])
            row = rows[rank_row[hub.rank]]
            row[COST, lane], row[DURATION, lane], row[DISTANCE, lane] = hub.cost, hub.duration, hub.distance


@inline
def _clear(row: Array) -> None:
    for lane in range(LANES):
        row[COST, lane] = INFINITY
