"""Hub labels: for each point, the best way between it and each of its ancestors in the hierarchy."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, record_type
from roadstar.compiling.decorators import inline, kernel, subroutine
from roadstar.compiling.prefetching import prefetch
from roadstar.hierarchy.climbing import AT_END, Climb, climb_from
from roadstar.hierarchy.structure import Shortcuts, Tree
from roadstar.snapping.ends import cheapest_at
from roadstar.tables.extents import Extents, extent_of
from roadstar.units import INFINITY

HUB = record_type(rank=np.uint32, cost=np.int32, duration=np.int32, distance=np.int32)
_USUAL_HUBS = 512


class Hierarchy(NamedTuple):
    tree: Tree
    shortcuts: Shortcuts
    extents: Extents


class Labels(NamedTuple):
    first_hub: Array  # [point + 1]
    hubs: Array


def label_points(
    hierarchy: Hierarchy, direction: int, first_end: Array, ends: Array, climb: Climb, stack: Array
) -> Labels:
    first_hub, done = np.zeros(len(first_end), np.int64), 0
    hubs = np.empty(len(first_end) * _USUAL_HUBS, HUB)
    while True:
        done = _label_from(done, hierarchy, direction, first_end, ends, climb, stack, Labels(first_hub, hubs))
        if done == len(first_end) - 1:
            return Labels(first_hub, hubs[: first_hub[-1]])
        hubs = np.concatenate([hubs, hubs], dtype=HUB)


@kernel
def _label_from(
    start: int,
    hierarchy: Hierarchy,
    direction: int,
    first_end: Array,
    ends: Array,
    climb: Climb,
    stack: Array,
    labels: Labels,
) -> int:
    """Label points until they or the room for hubs run out. Gives the number labelled so far."""
    for point in range(start, len(first_end) - 1):
        own_ends, first = ends[first_end[point] : first_end[point + 1]], labels.first_hub[point]
        climb_from(hierarchy.tree, hierarchy.shortcuts, direction, own_ends, climb)
        if len(climb.ranks) - climb.first[0] > len(labels.hubs) - first:
            return point
        labels.first_hub[point + 1] = first + measure_climb(hierarchy, own_ends, climb, stack, labels.hubs[first:])
    return len(first_end) - 1


@subroutine
def measure_climb(hierarchy: Hierarchy, ends: Array, climb: Climb, stack: Array, hubs: Array) -> int:
    """Write a hub for each rank that a climb reached, and give their number. `hub_of` then finds them."""
    for rank in climb.ranks[climb.first[0] :]:
        prefetch(hierarchy.extents.known[climb.steps[rank].shortcut :])
    count = 0
    for rank in climb.ranks[climb.first[0] :]:
        step = climb.steps[rank]
        if step.cost == INFINITY:
            continue
        hub = hubs[count]
        hub.rank, hub.cost = rank, step.cost
        if step.below == AT_END:
            end = ends[cheapest_at(ends, hierarchy.tree.vertex[rank])]
            hub.duration, hub.distance = end.duration, end.distance
        else:
            below = hubs[hub_of(climb, step.below)]
            duration, distance = extent_of(hierarchy.shortcuts, hierarchy.extents, step.shortcut, stack)
            hub.duration, hub.distance = below.duration + duration, below.distance + distance
        step.shortcut = count  # No path will be unpacked, so the field is free.
        count += 1
    return count


@inline
def hub_of(climb: Climb, rank: int) -> int:
    return int(climb.steps[rank].shortcut)
