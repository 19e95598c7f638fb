"""Splitting a cell of the junction graph along few edges, by inertial flow (Schild and Sommer).

Line the junctions up along some direction, and call the first ones sources and the last ones sinks.
A maximum flow between them then saturates the smallest cut that keeps them apart. Growing the two
sets only adds to the flow, so each direction offers several cuts of rising balance for little more
than the price of one.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, int64, subroutine
from roadstar.compiling.prefetching import prefetch

DIRECTIONS = 4
TERMINAL_PERCENTAGES = (20, 32, 42)
_FREE, _SOURCE, _SINK, _ON_TRAIL = range(4)
_UNREACHED = -1
_WIDE_FRONT = 256  # junctions; what a wider search touches does not stay in the nearest cache


class Cells(NamedTuple):
    """A graph that is being cut up. A cell is a range of each lineup; threads may work on different cells."""

    lineup: Array  # [direction, position]: junctions, sorted along the direction within each cell
    first_slot: Array  # [junction]: its darts within its cell fill `first_slot` to `stop_slot`
    stop_slot: Array
    slot_dart: Array
    slot_neighbour: Array
    flow: Array  # [dart]
    role: Array  # [junction]
    level: Array  # [junction]
    is_first_side: Array  # [junction]: the result of a cut
    queue: Array  # [position]
    trail: Array  # [position]


@subroutine
def choose_cut(cells: Cells, start: int, stop: int) -> None:
    """Set `is_first_side` on some of the cell's junctions, not on all."""
    if _split_components(cells, start, stop):
        return
    size, best_ratio, queue = stop - start, np.inf, cells.queue[start:stop]
    for direction in range(DIRECTIONS):
        lineup = cells.lineup[direction, start:stop]
        for junction in lineup:
            cells.role[junction], cells.level[junction] = _FREE, _UNREACHED
            for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
                cells.flow[cells.slot_dart[slot]] = 0
        terminals = flow = rim = 0
        for percentage in TERMINAL_PERCENTAGES:
            wanted = max(1, size * percentage // 100)
            if wanted == terminals:
                continue
            rim, terminals = _add_terminals(cells, lineup, terminals, wanted, queue, rim), wanted
            # Even a cut into equal halves must have fewer edges than this to win.
            gained = 1
            while gained and flow < best_ratio * (size // 2):
                explored, first_sink = _explore(cells, queue, rim)
                gained = _augment(cells, queue[first_sink:], cells.trail[start:stop])
                flow, reached = flow + gained, terminals + explored - rim
                if gained == 0 and flow / min(reached, size - reached) < best_ratio:
                    best_ratio = flow / min(reached, size - reached)
                    for junction in lineup:
                        cells.is_first_side[junction] = cells.level[junction] != _UNREACHED
                _forget_levels(cells, queue[rim:explored])
                _forget_levels(cells, queue[first_sink:])


@inline
def _split_components(cells: Cells, start: int, stop: int) -> bool:
    """If the cell falls apart by itself, put whole components on the first side until it holds about half."""
    lineup, queue = cells.lineup[0, start:stop], cells.queue[start:stop]
    for junction in lineup:
        cells.is_first_side[junction] = False
    done = count = latest = 0
    for root in lineup:
        if cells.is_first_side[root] or 2 * count >= len(lineup):
            continue
        cells.is_first_side[root], queue[count] = True, root
        latest, count = count, count + 1
        while done < count:
            for slot in range(cells.first_slot[queue[done]], cells.stop_slot[queue[done]]):
                neighbour = cells.slot_neighbour[slot]
                if not cells.is_first_side[neighbour]:
                    cells.is_first_side[neighbour], queue[count] = True, neighbour
                    count += 1
            done += 1
    if count == len(lineup):
        for junction in queue[latest:]:
            cells.is_first_side[junction] = False
    return count < len(lineup) or latest > 0


@inline
def _add_terminals(cells: Cells, lineup: Array, earlier: int, wanted: int, queue: Array, rim: int) -> int:
    """Put the *rim*, the sources that border on something else, at the front of the queue. Give its new size."""
    for position in range(earlier, wanted):
        source = queue[rim + position - earlier] = lineup[position]
        cells.role[source], cells.level[source], cells.role[lineup[-1 - position]] = _SOURCE, 0, _SINK
    count = 0
    for source in queue[: rim + wanted - earlier]:
        for slot in range(cells.first_slot[source], cells.stop_slot[source]):
            if cells.role[cells.slot_neighbour[slot]] != _SOURCE:
                queue[count], count = source, count + 1
                break
    return count


@inline
def _explore(cells: Cells, queue: Array, rim: int) -> tuple[int, int]:
    """Number junctions by their distance from the rim, over darts with room for more flow.

    Free ones join the front of the queue, and sinks its back. Gives where the former stop and the latter start.
    """
    done, count, first_sink = 0, rim, len(queue)
    while done < count:
        junction = queue[done]
        done += 1
        if count - done > _WIDE_FRONT:
            _prefetch_ahead(cells, queue[done:])
        for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
            neighbour = cells.slot_neighbour[slot]
            if cells.level[neighbour] == _UNREACHED and cells.flow[cells.slot_dart[slot]] < 1:
                cells.level[neighbour] = cells.level[junction] + 1
                if cells.role[neighbour] == _SINK:
                    first_sink -= 1
                    queue[first_sink] = neighbour
                else:
                    queue[count], count = neighbour, count + 1
    return count, first_sink


@inline
def _prefetch_ahead(cells: Cells, waiting: Array) -> None:
    """In two steps, since one load gives the address of the next."""
    prefetch(cells.first_slot[waiting[16] :])
    prefetch(cells.stop_slot[waiting[16] :])
    prefetch(cells.slot_neighbour[cells.first_slot[waiting[8]] :])
    prefetch(cells.slot_dart[cells.first_slot[waiting[8]] :])


@inline
def _forget_levels(cells: Cells, junctions: Array) -> None:
    for junction in junctions:
        cells.level[junction] = _UNREACHED


@inline
def _augment(cells: Cells, sinks: Array, trail: Array) -> int:
    """Send a unit of flow along each path found by walking back from a sink. Give their number.

    The walk prefers the lowest level, but unlike Dinic's it will also climb round a road that has just
    filled up. So a few rounds are enough, however wide the cut.
    """
    gained = 0
    for sink in sinks[::-1]:  # The nearest first.
        depth, junction = 0, sink
        while True:
            slot = _lowest_slot(cells, junction)
            if slot >= 0:
                trail[depth], depth, junction = slot, depth + 1, cells.slot_neighbour[slot]
                if cells.role[junction] == _SOURCE:
                    _fill(cells, trail[:depth])
                    gained, depth, junction = gained + 1, 0, sink
                else:
                    cells.role[junction] = _ON_TRAIL
            elif depth:  # A dead end, for the rest of this round.
                cells.role[junction], cells.level[junction], depth = _FREE, _UNREACHED, depth - 1
                junction = cells.slot_neighbour[trail[depth - 1]] if depth else sink
            else:
                break
    return gained


@inline
def _lowest_slot(cells: Cells, junction: int) -> int:
    """Of the slots whose neighbour could send more flow here; or -1."""
    best, lowest = -1, len(cells.level)
    for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
        neighbour = cells.slot_neighbour[slot]
        is_lower = 0 <= cells.level[neighbour] < lowest and cells.role[neighbour] in (_FREE, _SOURCE)
        if is_lower and cells.flow[cells.slot_dart[slot]] > -1:
            best, lowest = int64(slot), int64(cells.level[neighbour])
    return best


@inline
def _fill(cells: Cells, trail: Array) -> None:
    for slot in trail:
        cells.flow[cells.slot_dart[slot]] -= 1
        cells.flow[cells.slot_dart[slot] ^ 1] += 1
    for slot in trail[:-1]:
        cells.role[cells.slot_neighbour[slot]] = _FREE
