"""Splitting a cell of the junction graph along few edges, by inertial flow (Schild and Sommer).

Sort the junctions by their projection on some direction, and call the first ones sources and the last ones sinks.
A maximum flow between them then saturates the smallest cut that keeps them apart. The cut that wins has the
least *sparsity*: its edges over the junctions on its smaller side.

Invariant: the flow stays feasible when more junctions become terminals, and it is a lower bound on every cut
still to come. So each direction offers several cuts of rising balance for little more than the price of one,
and is given up as soon as its flow is too large to win.
"""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, subroutine
from roadstar_preprocessing.indexes.flows import FREE, SINK, SOURCE, UNREACHED, augment, explore, forget_levels
from roadstar_preprocessing.indexes.partition import DIRECTIONS, Partition, slots_of

TERMINAL_PERCENTAGES = (20, 32, 42)  # of the cell, for the sources and again for the sinks


@subroutine
def choose_cut(partition: Partition, start: int, stop: int) -> None:
    """Set `is_first_side` on some of the cell's junctions, not on all."""
    queue, trail = partition.queue[start:stop], partition.trail[start:stop]
    if _split_components(partition, partition.projection_order[0, start:stop], queue):
        return
    best_sparsity = np.inf
    for direction in range(DIRECTIONS):
        order = partition.projection_order[direction, start:stop]
        best_sparsity = _try_direction(partition, order, queue, trail, best_sparsity)


@inline
def _try_direction(partition: Partition, order: Array, queue: Array, trail: Array, best_sparsity: float) -> float:
    """Record each cut along this order that beats the best so far, and give the best sparsity."""
    for junction in order:
        partition.role[junction] = FREE
        partition.level[junction] = UNREACHED
        for slot in slots_of(partition, junction):
            partition.flow[partition.slot_dart[slot]] = 0

    size = len(order)
    flow = source_count = frontier_size = 0
    for percentage in TERMINAL_PERCENTAGES:
        wanted = max(1, size * percentage // 100)
        if wanted == source_count:
            continue
        frontier_size = _add_terminals(partition, order, range(source_count, wanted), queue, frontier_size)
        source_count = wanted

        is_maximum = False
        while not is_maximum and flow < best_sparsity * (size // 2):  # Past that, even equal halves would lose.
            stop_free, first_sink = explore(partition, queue, frontier_size)
            gained = augment(partition, queue[first_sink:], trail)
            flow += gained
            is_maximum = gained == 0
            source_side = source_count + stop_free - frontier_size
            sparsity = flow / min(source_side, size - source_side)
            if is_maximum and sparsity < best_sparsity:
                best_sparsity = sparsity
                for junction in order:
                    partition.is_first_side[junction] = partition.level[junction] != UNREACHED
            forget_levels(partition, queue[frontier_size:stop_free])
            forget_levels(partition, queue[first_sink:])
    return best_sparsity


@inline
def _add_terminals(partition: Partition, order: Array, positions: range, queue: Array, frontier_size: int) -> int:
    """Make sources at these positions of the order, and sinks at the same from its end.

    The *source frontier*, the sources that border on something else, is at the front of the queue. Gives its new size.
    """
    candidate_count = frontier_size
    for position in positions:
        source = order[position]
        partition.role[source] = SOURCE
        partition.level[source] = 0
        partition.role[order[-1 - position]] = SINK
        queue[candidate_count] = source
        candidate_count += 1

    count = 0
    for source in queue[:candidate_count]:
        for slot in slots_of(partition, source):
            if partition.role[partition.slot_neighbour[slot]] != SOURCE:
                queue[count] = source
                count += 1
                break
    return count


@inline
def _split_components(partition: Partition, junctions: Array, queue: Array) -> bool:
    """If the cell falls apart by itself, put whole components on the first side until it holds about half."""
    is_first_side = partition.is_first_side
    for junction in junctions:
        is_first_side[junction] = False

    done = count = last_component = 0
    for root in junctions:
        if is_first_side[root] or 2 * count >= len(junctions):
            continue
        last_component = count
        is_first_side[root] = True
        queue[count] = root
        count += 1
        while done < count:
            for slot in slots_of(partition, queue[done]):
                neighbour = partition.slot_neighbour[slot]
                if not is_first_side[neighbour]:
                    is_first_side[neighbour] = True
                    queue[count] = neighbour
                    count += 1
            done += 1

    if count == len(junctions):  # The second side must get something.
        for junction in queue[last_component:]:
            is_first_side[junction] = False
    return count < len(junctions) or last_component > 0
