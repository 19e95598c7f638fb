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

DIRECTIONS = 4
TERMINAL_PERCENTAGES = (20, 32, 42)
_SOURCE, _SINK, _FREE = 1, -1, 0
_UNREACHED = -1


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
    size, best_ratio = stop - start, np.inf
    for direction in range(DIRECTIONS):
        lineup = cells.lineup[direction, start:stop]
        for junction in lineup:
            cells.role[junction] = _FREE
            for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
                cells.flow[cells.slot_dart[slot]] = 0
        terminals = flow = 0
        for percentage in TERMINAL_PERCENTAGES:
            wanted = max(1, size * percentage // 100)
            if wanted == terminals:
                continue
            for position in range(terminals, wanted):
                cells.role[lineup[position]], cells.role[lineup[size - 1 - position]] = _SOURCE, _SINK
            terminals = wanted
            # Even a cut into equal halves must have fewer edges than this to win.
            while flow < best_ratio * (size // 2):
                reached = _explore(cells, lineup, terminals, cells.queue[start:stop])
                gained = _augment(cells, lineup[size - terminals :], cells.trail[start:stop])
                flow += gained
                if gained == 0:
                    ratio = flow / min(reached, size - reached)
                    if ratio < best_ratio:
                        best_ratio = ratio
                        for junction in lineup:
                            cells.is_first_side[junction] = cells.level[junction] != _UNREACHED
                    break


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
def _explore(cells: Cells, lineup: Array, sources: int, queue: Array) -> int:
    """Number junctions by their distance from the sources, over darts with room for more flow. Give the count."""
    for position in range(len(lineup)):
        cells.level[lineup[position]] = 0 if position < sources else _UNREACHED
    for position in range(sources):
        queue[position] = lineup[position]
    done, count = 0, sources
    while done < count:
        junction = queue[done]
        done += 1
        for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
            neighbour = cells.slot_neighbour[slot]
            if cells.level[neighbour] == _UNREACHED and cells.flow[cells.slot_dart[slot]] < 1:
                cells.level[neighbour] = cells.level[junction] + 1
                if cells.role[neighbour] != _SINK:
                    queue[count] = neighbour
                    count += 1
    return count


@inline
def _augment(cells: Cells, sinks: Array, trail: Array) -> int:
    """Send a unit of flow along each path found by descending the levels from a sink. Give their number.

    Unlike Dinic's algorithm this takes paths of every length at once, and so needs far fewer rounds.
    """
    gained = 0
    for sink in sinks:
        depth, junction = 0, sink
        while cells.level[sink] != _UNREACHED:
            slot = _slot_downhill(cells, junction)
            if slot < 0:  # A dead end, for the rest of this round.
                cells.level[junction] = _UNREACHED
                depth = max(depth - 1, 0)
                junction = cells.slot_neighbour[trail[depth - 1]] if depth else sink
                continue
            trail[depth], depth, junction = slot, depth + 1, cells.slot_neighbour[slot]
            if cells.role[junction] == _SOURCE:
                for taken in trail[:depth]:
                    cells.flow[cells.slot_dart[taken]] -= 1
                    cells.flow[cells.slot_dart[taken] ^ 1] += 1
                gained, depth, junction = gained + 1, 0, sink
    return gained


@inline
def _slot_downhill(cells: Cells, junction: int) -> int:
    for slot in range(cells.first_slot[junction], cells.stop_slot[junction]):
        neighbour = cells.slot_neighbour[slot]
        is_downhill = 0 <= cells.level[neighbour] < cells.level[junction] and cells.role[neighbour] != _SINK
        if is_downhill and cells.flow[cells.slot_dart[slot]] > -1:
            return int64(slot)
    return -1
