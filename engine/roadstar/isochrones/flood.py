"""Spreading out from a point for as long as the best path stays within a limit.

The limit is on a duration or a distance, while paths are best by *cost*, so a search that stops at
some cost would go too far or not far enough. Instead the hierarchy gives the best path's measure for
any vertex on demand, and the flood visits just those within the limit, and their neighbours.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import Turns
from roadstar.hierarchy.potentials import Potentials, aim, exact_cost
from roadstar.hierarchy.structure import DOWN
from roadstar.tables.extents import extent_of
from roadstar.tables.labels import HUB, Hierarchy, hub_of, measure_climb
from roadstar.units import INFINITY

UNSEEN = 0


class Flood(NamedTuple):
    measure: Array  # int64 [vertex]: 1 + the measure between the point and the vertex's start; or UNSEEN
    flooded: Array  # the vertices that lie wholly or partly within the limit
    rank_measure: Array
    hubs: Array
    stack: Array


def new_flood(size: int, flooded: Array, stack: Array) -> Flood:
    return Flood(np.zeros(size, np.int64), flooded, np.empty(size, np.int32), np.empty(size, HUB), stack)


@kernel
def spread(
    turns: Turns,
    spans: Array,
    hierarchy: Hierarchy,
    direction: int,
    by_distance: bool,
    ends: Array,
    limit: int,
    potentials: Potentials,
    flood: Flood,
) -> int:
    """Outwards from seeds (DOWN) or inwards to arrivals (UP). `spans` measures each vertex.

    Gives the number of vertices flooded, which exceeds the room for them if it gave up.
    """
    aim(hierarchy.tree, hierarchy.shortcuts, direction, ends, potentials)
    measure_climb(hierarchy, ends, potentials.climb, flood.stack, flood.hubs)
    first, neighbours = (turns.first_out, turns.head) if direction == DOWN else (turns.first_in, turns.in_tail)
    done, count = -len(ends), 0
    while done < count:
        # The ends come first, as if they were the neighbours of something.
        start, stop = (0, 1) if done < 0 else (int64(first[flood.flooded[done]]), int64(first[flood.flooded[done] + 1]))
        for entry in range(start, stop):
            vertex = int64(ends[done].vertex) if done < 0 else int64(neighbours[entry])
            if flood.measure[vertex] != UNSEEN:
                continue
            measure = _best_measure(hierarchy, direction, by_distance, vertex, potentials, flood)
            flood.measure[vertex] = 1 + measure
            if measure < INFINITY and measure - (0 if direction == DOWN else spans[vertex]) <= limit:
                if count == len(flood.flooded):
                    return count + 1
                flood.flooded[count], count = vertex, count + 1
        done += 1
    return count


@inline
def _best_measure(
    hierarchy: Hierarchy, direction: int, by_distance: bool, vertex: int, potentials: Potentials, flood: Flood
) -> int:
    """Have the potentials work out the cost, and then retrace each choice that they have just made."""
    shortcuts, known, earlier = hierarchy.shortcuts, potentials.known, potentials.touched_count[0]
    exact_cost(hierarchy.tree, shortcuts, direction, vertex, potentials)
    for position in range(potentials.touched_count[0] - 1, earlier - 1, -1):
        rank = potentials.touched[position]
        step, shortcut = potentials.climb.steps[rank], int64(shortcuts.first[2 * rank + direction])
        if known[rank] > INFINITY:
            flood.rank_measure[rank] = INFINITY
        elif step.is_listed and step.cost + 1 == known[rank]:
            hub = flood.hubs[hub_of(potentials.climb, rank)]
            flood.rank_measure[rank] = hub.distance if by_distance else hub.duration
        else:
            while shortcuts.link[shortcut].cost + known[shortcuts.link[shortcut].head] != known[rank]:
                shortcut += 1
            extent = extent_of(shortcuts, hierarchy.extents, shortcut, flood.stack)[int(by_distance)]
            flood.rank_measure[rank] = flood.rank_measure[shortcuts.link[shortcut].head] + extent
    return int(flood.rank_measure[hierarchy.tree.rank[vertex]])
