"""A packed R-tree over the segments of one network."""

from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.compiling.prefetch import prefetch

FANOUT = 8
STACK_SIZE = FANOUT * 12  # Enough for a depth-first walk over 2^32 segments.
WEST, SOUTH, EAST, NORTH = range(4)


class RTree(NamedTuple):
    """Box b of a level covers items 8b to 8b + 7 of the level below; level 0 covers segments."""

    point: Array  # uint32 [segment]: where it starts
    edge: Array  # uint32 [segment]
    box: Array  # int32 [box, (WEST, SOUTH, EAST, NORTH)]; the last is the root
    level_first_box: Array  # uint32 [level + 1]


@inline
def root_level(rtree: RTree) -> int:
    return len(rtree.level_first_box) - 2


@inline
def children(rtree: RTree, level: int, box: int) -> range:
    """The boxes, or at level 0 the segments, that a box covers."""
    first = (box - rtree.level_first_box[level]) * FANOUT
    if level == 0:
        return range(first, min(first + FANOUT, len(rtree.point)))
    first += rtree.level_first_box[level - 1]
    return range(first, min(first + FANOUT, int64(rtree.level_first_box[level])))


@inline
def prefetch_children(rtree: RTree, level: int, box: int) -> None:
    first = (box - rtree.level_first_box[level]) * FANOUT
    if level == 0:
        prefetch(rtree.point[first:])
        prefetch(rtree.edge[first:])
    else:
        first += rtree.level_first_box[level - 1]
        prefetch(rtree.box[first:])
        prefetch(rtree.box[first + FANOUT // 2 :])  # They fill two cache lines.
