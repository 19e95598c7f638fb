"""Hub labels (Abraham and others), read off the hierarchy: a point's hubs are the ancestors that it can reach.

Invariant, the *cover property*: for any source and target with a route, some hub is in both labels, and its two
costs add up to the least. That hub is the route's meeting vertex. Every other common hub stands for a real path
too, so the least sum over common hubs is exact. Each hub carries the duration and distance of its own path.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.measures import MeasuredHierarchy, measure_shortcut
from roadstar.cch.upward_search import NO_PREDECESSOR, UpwardSearch, ancestor_count, search_upward
from roadstar.core.arrays import Array, doubled, record_type
from roadstar.core.compiling.decorators import inline, kernel, subroutine
from roadstar.core.compiling.prefetch import prefetch
from roadstar.core.units import INFINITY
from roadstar.graph.ends import cheapest_at

HUB = record_type(rank=np.uint32, cost=np.int32, duration=np.int32, distance=np.int32)
_USUAL_HUBS = 512


class PointEnds(NamedTuple):
    """Some points to label, as a ragged array: the seeds of sources (direction UP), or the goals of targets (DOWN)."""

    direction: int
    first_end: Array  # [point + 1]
    ends: Array


class HubLabels(NamedTuple):
    first_hub: Array  # [point + 1]
    hubs: Array


class LabelScratch(NamedTuple):
    search: UpwardSearch
    stack: Array


def label_points(measured: MeasuredHierarchy, points: PointEnds, scratch: LabelScratch) -> HubLabels:
    point_count = len(points.first_end) - 1
    first_hub = np.zeros(point_count + 1, np.int64)
    hubs = np.empty((point_count + 1) * _USUAL_HUBS, HUB)
    labelled = 0
    while True:
        labelled = _label_from(labelled, measured, points, scratch, HubLabels(first_hub, hubs))
        if labelled == point_count:
            return HubLabels(first_hub, hubs[: first_hub[-1]])
        hubs = doubled(hubs)


@kernel
def _label_from(
    start: int, measured: MeasuredHierarchy, points: PointEnds, scratch: LabelScratch, labels: HubLabels
) -> int:
    """Label points until they or the room for hubs run out. Gives the number labelled so far."""
    point_count = len(points.first_end) - 1
    for point in range(start, point_count):
        ends = points.ends[points.first_end[point] : points.first_end[point + 1]]
        search_upward(measured.hierarchy, points.direction, ends, scratch.search)
        first = labels.first_hub[point]
        room = labels.hubs[first:]
        if ancestor_count(scratch.search) > len(room):
            return point
        labels.first_hub[point + 1] = first + write_hubs(measured, ends, scratch, room)
    return point_count


@subroutine
def write_hubs(measured: MeasuredHierarchy, ends: Array, scratch: LabelScratch, hubs: Array) -> int:
    """Write a hub for each rank that the upward search reached, and give their number. `hub_of` then finds them."""
    search = scratch.search
    ancestors = search.ranks[search.first[0] :]
    for rank in ancestors:
        prefetch(measured.known[search.labels[rank].shortcut :])

    count = 0
    for rank in ancestors:
        label = search.labels[rank]
        if label.cost == INFINITY:
            continue
        hub = hubs[count]
        hub.rank = rank
        hub.cost = label.cost
        if label.predecessor == NO_PREDECESSOR:
            end = ends[cheapest_at(ends, measured.hierarchy.tree.vertex[rank])]
            hub.duration = end.duration
            hub.distance = end.distance
        else:
            previous = hubs[hub_of(search, label.predecessor)]  # It is a descendant, and so has its hub already.
            shortcut = measure_shortcut(measured, label.shortcut, scratch.stack)
            hub.duration = previous.duration + shortcut.duration
            hub.distance = previous.distance + shortcut.distance
        label.shortcut = count  # No path will be unpacked, so the field is free.
        count += 1
    return count


@inline
def hub_of(search: UpwardSearch, rank: int) -> int:
    return int(search.labels[rank].shortcut)
