"""Finding the edges in a box, or across a line, with the segment index."""

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, kernel
from roadstar.errors import SearchLimitError
from roadstar.graph.roads import Points
from roadstar.snapping.index import STACK_SIZE, SegmentIndex, children
from roadstar.sphere import wrapped
from roadstar.units import DEGREE


def edges_meeting(
    points: Points, index: SegmentIndex, marks: Array, shapes: Array, *, as_boxes: bool, limit: int
) -> Array:
    """Each shape is (lon, lat, lon, lat) in degrees: a line from one point to the other, or the box that they span.

    `marks` has a flag for each edge, and is clear before and after.
    """
    found = np.empty(min(limit, len(marks)), np.uint32)
    shapes, stack = np.ascontiguousarray(shapes, np.float64) * DEGREE, np.empty((STACK_SIZE, 2), np.int64)
    count = _find(points, index, shapes, as_boxes, stack, marks, found)
    marks[found[:count]] = False
    if count > len(found):
        raise SearchLimitError("The area covers more roads than one search may visit.")
    return found[:count]


@kernel
def _find(
    points: Points, index: SegmentIndex, shapes: Array, as_boxes: bool, stack: Array, marks: Array, found: Array
) -> int:
    """Gives the number found, which exceeds the room in `found` if it gave up."""
    count = 0
    for shape in shapes:
        middle, reach = (shape[0] + shape[2]) / 2, abs(shape[2] - shape[0]) / 2
        south, north = min(shape[1], shape[3]), max(shape[1], shape[3])
        stack[0, 0], stack[0, 1], size = len(index.level_first_box) - 2, len(index.box) - 1, 1
        while size:
            size -= 1
            level, box = stack[size, 0], index.box[stack[size, 1]]
            shift = wrapped((box[0] + box[2]) / 2 - middle)
            if box[1] > north or box[3] < south or abs(shift) > reach + (box[2] - box[0]) / 2:
                continue
            if not as_boxes and _passes_by(shape, middle + shift, (box[2] - box[0]) / 2, box):
                continue
            first, stop = children(index, level, stack[size, 1])
            for child in range(first, stop):
                if level:
                    stack[size, 0], stack[size, 1], size = level - 1, child, size + 1
                    continue
                edge, point = index.edge[child], index.point[child]
                a, b = points.location[point], points.location[point + 1]
                a_x = middle + wrapped(a[0] - middle)
                b_x = a_x + wrapped(b[0] - a[0])
                is_near = min(a_x, b_x) <= middle + reach and max(a_x, b_x) >= middle - reach
                is_near &= min(a[1], b[1]) <= north and max(a[1], b[1]) >= south
                if is_near and not marks[edge] and (as_boxes or _cross(shape, a_x, 1.0 * a[1], b_x, 1.0 * b[1])):
                    if count == len(found):
                        return count + 1
                    marks[edge], found[count], count = True, edge, count + 1
    return count


@inline
def _passes_by(line: Array, middle: float, reach: float, box: Array) -> bool:
    """Whether all corners of a box lie on one side of a line."""
    centre = _side(line[0], line[1], line[2], line[3], middle, (box[1] + box[3]) / 2)
    return bool(abs(centre) > abs(line[2] - line[0]) * (box[3] - box[1] + 2) / 2 + abs(line[3] - line[1]) * (reach + 1))


@inline
def _cross(line: Array, a_x: float, a_y: float, b_x: float, b_y: float) -> bool:
    """For two segments whose boxes overlap: whether each has its ends on both sides of the other."""
    a_to_b = _side(line[0], line[1], line[2], line[3], a_x, a_y) * _side(line[0], line[1], line[2], line[3], b_x, b_y)
    along = _side(a_x, a_y, b_x, b_y, line[0], line[1]) * _side(a_x, a_y, b_x, b_y, line[2], line[3])
    return a_to_b <= 0 and along <= 0


@inline
def _side(from_x: float, from_y: float, to_x: float, to_y: float, x: float, y: float) -> float:
    return (to_x - from_x) * (y - from_y) - (to_y - from_y) * (x - from_x)
