"""A packed R-tree over the segments of one network."""

from typing import NamedTuple

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline

FANOUT = 8
STACK_SIZE = FANOUT * 12  # Enough for a depth-first walk over 2^32 segments.


class SegmentIndex(NamedTuple):
    """Box b of a level covers items 8b to 8b + 7 of the level below; level 0 covers segments."""

    point: Array  # uint32 [segment]: where it starts
    edge: Array  # uint32 [segment]
    box: Array  # int32 [box, (west, south, east, north)]
    level_first_box: Array  # uint32 [level + 1]; the last level has one box


@inline
def children(index: SegmentIndex, level: int, box: int) -> tuple[int, int]:
    """The range of boxes, or at level 0 of segments, that a box covers."""
    first = (box - index.level_first_box[level]) * FANOUT
    if level == 0:
        return first, min(first + FANOUT, len(index.point))
    first += index.level_first_box[level - 1]
    return first, min(first + FANOUT, index.level_first_box[level])
