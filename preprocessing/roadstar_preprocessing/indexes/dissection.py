"""Ranking the vertices of a turn graph by nested dissection.

A vertex is a directed edge, so the edges that cut the junction graph in two already separate the
turn graph. They rank above both sides, and each side is cut in the same way.
"""

import numpy as np

from roadstar.arrays import Array, members, offsets
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points
from roadstar.sphere import RADIANS_PER_UNIT, wrapped
from roadstar.threads import in_parallel
from roadstar_preprocessing.indexes.cuts import DIRECTIONS, Cells, choose_cut

_SHARES = 16  # Cells are handed to threads whole once they are this many times smaller than the graph.
_STACK_ROWS = 64  # The smaller side is cut first, so the stack grows with the logarithm.


def rank_vertices(points: Points, edges: Edges) -> tuple[Array, Array]:
    """The vertices from the lowest rank to the highest, and ranges of ranks that no arc joins."""
    cells = _whole_graph(points, edges)
    junction_count, dart_count = len(cells.role), len(cells.flow)
    ranked_darts = np.empty(dart_count, np.uint32)

    def dissect(cell: list[int]) -> list[list[int]]:
        """A cell is its range of positions, and its range of `ranked_darts`."""
        stack = np.empty((_STACK_ROWS, 4), np.int64)
        stack[0] = cell
        is_share = (cell[1] - cell[0]) * _SHARES <= junction_count
        remaining: list[list[int]] = stack[: _dissect(cells, stack, is_share, ranked_darts)].tolist()
        if is_share:
            shares.append(cell[2:])
        return remaining

    shares: list[list[int]] = []
    pending = [[0, junction_count, 0, dart_count]]
    while pending:
        pending = [side for sides in in_parallel(dissect, pending) for side in sides]

    first_rank = offsets(np.diff(edges.dart_first_vertex)[ranked_darts])
    vertices = members(edges.dart_first_vertex, ranked_darts).astype(np.uint32)
    return vertices, first_rank[np.array(sorted(shares), np.int64).reshape(-1, 2)]


def _whole_graph(points: Points, edges: Edges) -> Cells:
    first_slot, darts = edges.junction_first_dart, edges.junction_dart
    lon, lat = points.location[edges.dart_point[darts[first_slot[:-1]]]].T.astype(np.float64)
    east = wrapped(lon - lon[0]) * np.cos(lat.mean() * RADIANS_PER_UNIT)
    angles = np.arange(DIRECTIONS) * np.pi / DIRECTIONS
    size = len(lon)
    return Cells(
        lineup=np.array([np.argsort(east * np.cos(angle) + lat * np.sin(angle)) for angle in angles], np.uint32),
        first_slot=first_slot[:-1],
        stop_slot=first_slot[1:].copy(),
        slot_dart=darts.copy(),
        slot_neighbour=edges.dart_junction[darts ^ 1],
        flow=np.zeros(len(darts), np.int8),
        role=np.zeros(size, np.int8),
        level=np.zeros(size, np.int32),
        is_first_side=np.zeros(size, np.bool_),
        queue=np.zeros(size, np.uint32),
        trail=np.zeros(size, np.uint32),
    )


@kernel
def _dissect(cells: Cells, stack: Array, to_the_end: bool, ranked_darts: Array) -> int:
    """Cut the cell on the stack once, or to the end. Give the number of cells left on the stack."""
    size = 1
    while size:
        size -= 1
        start, stop, first_rank, stop_rank = stack[size, 0], stack[size, 1], stack[size, 2], stack[size, 3]
        if first_rank < stop_rank:
            choose_cut(cells, start, stop)
            middle = _partition_lineups(cells, start, stop)
            # The darts that cross in one direction rank together: then most shortcuts among them are never finite.
            stop_rank, second_darts = _remove_cut(cells, middle, stop, stop_rank, ranked_darts)
            stop_rank, _ = _remove_cut(cells, start, middle, stop_rank, ranked_darts)
            first_row, second_row = (size + 1, size) if middle - start < stop - middle else (size, size + 1)
            _set_cell(stack[first_row], start, middle, first_rank, stop_rank - second_darts)
            _set_cell(stack[second_row], middle, stop, stop_rank - second_darts, stop_rank)
            size += 2
        if not to_the_end:
            break
    return size


@inline
def _set_cell(row: Array, start: int, stop: int, first_rank: int, stop_rank: int) -> None:
    row[0], row[1], row[2], row[3] = start, stop, first_rank, stop_rank


@inline
def _partition_lineups(cells: Cells, start: int, stop: int) -> int:
    """Move the first side to the front of each lineup, keeping both sides in order."""
    middle = start
    for lineup in cells.lineup:
        middle, waiting = start, start
        for junction in lineup[start:stop]:
            if cells.is_first_side[junction]:
                lineup[middle], middle = junction, middle + 1
            else:
                cells.queue[waiting], waiting = junction, waiting + 1
        for position in range(middle, stop):
            lineup[position] = cells.queue[start + position - middle]
    return middle


@inline
def _remove_cut(cells: Cells, start: int, stop: int, stop_rank: int, ranked_darts: Array) -> tuple[int, int]:
    """Give the darts that leave one side the highest free ranks. Return the new bound, and how many darts remain."""
    remaining = 0
    for junction in cells.lineup[0, start:stop]:
        kept = int64(cells.first_slot[junction])
        for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
            dart, neighbour = cells.slot_dart[slot], cells.slot_neighbour[slot]
            if cells.is_first_side[neighbour] == cells.is_first_side[junction]:
                cells.slot_dart[kept], cells.slot_neighbour[kept] = dart, neighbour
                kept, remaining = kept + 1, remaining + 1
            else:
                stop_rank -= 1
                ranked_darts[stop_rank] = dart
        cells.stop_slot[junction] = kept
    return stop_rank, remaining
