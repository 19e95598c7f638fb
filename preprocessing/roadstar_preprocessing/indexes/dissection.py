"""Ranking the vertices of a turn graph by nested dissection.

A vertex is a directed edge, so the edges that cut the junction graph in two already separate the
turn graph. They rank above both sides, and each side is cut in the same way.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.core.threads import in_parallel
from roadstar_preprocessing.indexes.cuts import choose_cut
from roadstar_preprocessing.indexes.partition import Partition, slots_of

_TASKS = 16  # A cell is one thread's task, to the end, once it is this many times smaller than the graph.
_STACK_SIZE = 64  # The smaller side is cut first, so the stack grows with the logarithm.


class _Cell(NamedTuple):
    """Its range of positions in the projection orders, and the range of ranks that its darts will get."""

    start: int
    stop: int
    first_rank: int
    stop_rank: int


_CELL = record_type(**dict.fromkeys(_Cell._fields, np.int64))


class _Removal(NamedTuple):
    stop_rank: int  # of those that are still free
    darts_left: int


class Ranking(NamedTuple):
    darts: Array  # from the lowest rank to the highest
    cells: Array  # ranges of them that no arc joins


def rank_darts(partition: Partition) -> Ranking:
    """From a single cell."""
    junction_count, dart_count = len(partition.first_slot), len(partition.slot_dart)
    ranked_darts = np.empty(dart_count, np.uint32)
    task_ranks: list[tuple[int, int]] = []

    def dissect(cell: _Cell) -> list[_Cell]:
        is_task = (cell.stop - cell.start) * _TASKS <= junction_count
        if is_task:
            task_ranks.append((cell.first_rank, cell.stop_rank))
        stack = np.empty(_STACK_SIZE, _CELL)
        stack[0] = cell
        size = _dissect(partition, stack, is_task, ranked_darts)
        return list(map(_Cell._make, stack[:size].tolist()))

    pending = [_Cell(0, junction_count, 0, dart_count)]
    while pending:
        pending = [side for sides in in_parallel(dissect, pending) for side in sides]
    return Ranking(ranked_darts, np.array(sorted(task_ranks), np.int64).reshape(-1, 2))


@kernel
def _dissect(partition: Partition, stack: Array, to_the_end: bool, ranked_darts: Array) -> int:
    """Cut the cell on the stack once, or to the end. Give the number of cells left on the stack."""
    size = 1
    while size:
        size -= 1
        top = stack[size]
        if top.first_rank < top.stop_rank:
            first, second = _bisect(partition, _Cell(top.start, top.stop, top.first_rank, top.stop_rank), ranked_darts)
            is_first_smaller = first.stop - first.start < second.stop - second.start
            _store(stack[size], second if is_first_smaller else first)
            _store(stack[size + 1], first if is_first_smaller else second)
            size += 2
        if not to_the_end:
            break
    return size


@inline
def _bisect(partition: Partition, cell: _Cell, ranked_darts: Array) -> tuple[_Cell, _Cell]:
    choose_cut(partition, cell.start, cell.stop)
    middle = _separate_sides(partition, cell)
    # The darts that cross in one direction rank together: then most shortcuts among them are never finite.
    junctions = partition.projection_order[0]
    second = _remove_cut(partition, junctions[middle : cell.stop], cell.stop_rank, ranked_darts)
    first = _remove_cut(partition, junctions[cell.start : middle], second.stop_rank, ranked_darts)
    middle_rank = first.stop_rank - second.darts_left
    return (
        _Cell(cell.start, middle, cell.first_rank, middle_rank),
        _Cell(middle, cell.stop, middle_rank, first.stop_rank),
    )


@inline
def _store(record: Record, cell: _Cell) -> None:
    record.start, record.stop, record.first_rank, record.stop_rank = cell


@inline
def _separate_sides(partition: Partition, cell: _Cell) -> int:
    """Move the first side to the front of each projection order, keeping both sides sorted. Give where they meet."""
    second_side = partition.queue[cell.start : cell.stop]
    middle = cell.start
    for order in partition.projection_order:
        middle = cell.start
        second_count = 0
        for junction in order[cell.start : cell.stop]:
            if partition.is_first_side[junction]:
                order[middle] = junction
                middle += 1
            else:
                second_side[second_count] = junction
                second_count += 1
        for position in range(second_count):
            order[middle + position] = second_side[position]
    return middle


@inline
def _remove_cut(partition: Partition, side: Array, stop_rank: int, ranked_darts: Array) -> _Removal:
    """Take out the darts that leave one side, and give them the highest free ranks."""
    darts_left = 0
    for junction in side:
        kept = int64(partition.first_slot[junction])
        for slot in slots_of(partition, junction):
            dart, neighbour = partition.slot_dart[slot], partition.slot_neighbour[slot]
            if partition.is_first_side[neighbour] == partition.is_first_side[junction]:
                partition.slot_dart[kept] = dart
                partition.slot_neighbour[kept] = neighbour
                kept += 1
                darts_left += 1
            else:
                stop_rank -= 1
                ranked_darts[stop_rank] = dart
        partition.stop_slot[junction] = kept
    return _Removal(stop_rank, darts_left)
