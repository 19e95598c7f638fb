"""Maximum flow within a cell, with room for one unit on each edge, in rounds of exploring and augmenting.

Invariant: `flow[dart]` is -1, 0 or 1 and the negative of its reverse's, and as much enters each free junction as
leaves it. A round that reaches no sink proves the flow a maximum: every edge out of what it reached is then full,
so those edges are a minimum cut, and there are as many of them as units of flow.
"""

from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.compiling.prefetch import prefetch
from roadstar_preprocessing.indexes.partition import Partition, slots_of

FREE, SOURCE, SINK, _ON_TRAIL = range(4)
UNREACHED = -1
_NO_SLOT = -1
_WIDE_FRONT = 256  # junctions; what a wider search touches does not stay in the nearest cache
_PREFETCH_DISTANCE = 8


class Exploration(NamedTuple):
    """The queue holds the source frontier and then the free junctions reached; the sinks reached fill its end."""

    stop_free: int
    first_sink: int


@inline
def explore(partition: Partition, queue: Array, frontier_size: int) -> Exploration:
    """Give junctions their level: their distance from the source frontier, over darts with room for more flow."""
    level = partition.level
    done = 0
    stop_free = frontier_size
    first_sink = len(queue)
    while done < stop_free:
        junction = queue[done]
        done += 1
        if stop_free - done > _WIDE_FRONT:
            _prefetch_ahead(partition, queue[done:])
        for slot in slots_of(partition, junction):
            neighbour = partition.slot_neighbour[slot]
            if level[neighbour] != UNREACHED or partition.flow[partition.slot_dart[slot]] >= 1:
                continue
            level[neighbour] = level[junction] + 1
            if partition.role[neighbour] == SINK:
                first_sink -= 1
                queue[first_sink] = neighbour
            else:
                queue[stop_free] = neighbour
                stop_free += 1
    return Exploration(stop_free, first_sink)


@inline
def _prefetch_ahead(partition: Partition, waiting: Array) -> None:
    """In two steps, since one load gives the address of the next."""
    later, sooner = waiting[2 * _PREFETCH_DISTANCE], waiting[_PREFETCH_DISTANCE]
    prefetch(partition.first_slot[later:])
    prefetch(partition.stop_slot[later:])
    prefetch(partition.slot_neighbour[partition.first_slot[sooner] :])
    prefetch(partition.slot_dart[partition.first_slot[sooner] :])


@inline
def forget_levels(partition: Partition, junctions: Array) -> None:
    for junction in junctions:
        partition.level[junction] = UNREACHED


@inline
def augment(partition: Partition, sinks: Array, trail: Array) -> int:
    """Send a unit of flow along each path found by walking back from a sink. Give their number.

    The walk prefers the lowest level, but unlike Dinic's it will also go up a level, round a road that has just
    filled up. So a few rounds are enough, however wide the cut.
    """
    gained = 0
    for sink in sinks[::-1]:  # The nearest first.
        junction = sink
        depth = 0
        while True:
            slot = _lowest_slot(partition, junction)
            if slot != _NO_SLOT:
                trail[depth] = slot
                depth += 1
                junction = partition.slot_neighbour[slot]
                if partition.role[junction] != SOURCE:
                    partition.role[junction] = _ON_TRAIL
                    continue
                _send_along(partition, trail[:depth])
                gained += 1
                junction = sink
                depth = 0
            elif depth:  # A dead end, for the rest of this round.
                partition.role[junction] = FREE
                partition.level[junction] = UNREACHED
                depth -= 1
                junction = partition.slot_neighbour[trail[depth - 1]] if depth else sink
            else:
                break
    return gained


@inline
def _lowest_slot(partition: Partition, junction: int) -> int:
    """Of the slots whose neighbour could send more flow here."""
    best = _NO_SLOT
    lowest = len(partition.level)
    for slot in slots_of(partition, junction):
        neighbour = partition.slot_neighbour[slot]
        is_lower = 0 <= partition.level[neighbour] < lowest and partition.role[neighbour] in (FREE, SOURCE)
        if is_lower and partition.flow[partition.slot_dart[slot]] > -1:
            best = int64(slot)
            lowest = int64(partition.level[neighbour])
    return best


@inline
def _send_along(partition: Partition, trail: Array) -> None:
    """The trail leads from a sink to a source, so the flow runs against it."""
    for slot in trail:
        partition.flow[partition.slot_dart[slot]] -= 1
        partition.flow[partition.slot_dart[slot] ^ 1] += 1
    for slot in trail[:-1]:
        partition.role[partition.slot_neighbour[slot]] = FREE
