"""Finding the edges in a box, or where a line crosses them, with the R-tree."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.errors import SearchLimitError
from roadstar.core.sphere import wrapped
from roadstar.core.units import DEGREE, NO_LIMIT
from roadstar.graph.roads import Points
from roadstar.spatial.rtree import EAST, NORTH, SOUTH, STACK_SIZE, WEST, RTree, children, root_level

# `share` is how far along the segment that starts at `point`.
CROSSING = record_type(edge=np.uint32, point=np.uint32, share=np.float64)
_USUAL_CROSSINGS, _ROOM_GROWTH = 4096, 8
_TOO_MANY = "The area covers more roads than one search may visit."
_PENDING = record_type(level=np.int64, box=np.int64)
_TESTS_PER_WORK = 8  # So many take as long as settling a vertex.
_MAX_HALF_WIDTH = 90 * DEGREE  # A wider box may meet a line again round the back of the globe.


class Crossings(NamedTuple):
    rows: Array  # CROSSING
    work: int


class RangeSearch(NamedTuple):
    """Shapes are rows of (lon, lat, lon, lat), in degrees. A search raises if its work would exceed its limit."""

    points: Points
    rtree: RTree
    edge_marks: Array  # scratch: a flag for each edge, clear before and after

    def edges_in(self, boxes: Array, limit: int) -> Array:
        """Its work is the number that it finds."""
        shapes = _Shapes(_fixed_point(boxes), are_boxes=True, max_tests=NO_LIMIT)
        found = np.empty(min(limit, len(self.edge_marks)), CROSSING)
        count, _ = _find(self, shapes, np.empty(STACK_SIZE, _PENDING), found)
        edges = found["edge"][:count].copy()
        self.edge_marks[edges] = False
        if count > len(found):
            raise SearchLimitError(_TOO_MANY)
        return edges

    def crossings(self, lines: Array, limit: int) -> Crossings:
        """Each place where a line meets a road. Its work is in those, and in the boxes and segments that it tests."""
        shapes = _Shapes(_fixed_point(lines), are_boxes=False, max_tests=limit * _TESTS_PER_WORK)
        room = _USUAL_CROSSINGS
        while True:
            found = np.empty(room, CROSSING)
            count, tests = _find(self, shapes, np.empty(STACK_SIZE, _PENDING), found)
            if tests > shapes.max_tests or count > limit:
                raise SearchLimitError(_TOO_MANY)
            if count <= room:
                return Crossings(found[:count], count + tests // _TESTS_PER_WORK)
            room *= _ROOM_GROWTH


def _fixed_point(degrees: Array) -> Array:
    return np.ascontiguousarray(degrees, np.float64) * DEGREE


class _Shapes(NamedTuple):
    rows: Array
    are_boxes: bool
    max_tests: int


class _Line(NamedTuple):
    """From a to b. Longitudes count on past the antimeridian."""

    a_x: float
    a_y: float
    b_x: float
    b_y: float


class _Extent(NamedTuple):
    """The box round a shape."""

    middle: float
    half_width: float
    south: float
    north: float


@kernel
def _find(search: RangeSearch, shapes: _Shapes, stack: Array, found: Array) -> tuple[int, int]:
    """Gives the number found and the number of tests. If it gave up, one of them exceeds its limit."""
    rtree, as_boxes = search.rtree, shapes.are_boxes
    count = tests = 0
    for shape in shapes.rows:
        line = _Line(shape[0], shape[1], shape[2], shape[3])
        extent = _extent_of(line)
        stack[0].level = root_level(rtree)
        stack[0].box = len(rtree.box) - 1
        size = 1
        while size and tests <= shapes.max_tests:
            size -= 1
            level, box = stack[size].level, stack[size].box
            if not _overlaps_box(extent, rtree.box[box]) or (not as_boxes and _passes_by(line, rtree.box[box])):
                continue
            for child in children(rtree, level, box):
                tests += 1
                if level:
                    stack[size].level = level - 1
                    stack[size].box = child
                    size += 1
                    continue
                edge = rtree.edge[child]
                segment = _segment_near(extent, search.points, rtree.point[child])
                if search.edge_marks[edge] or not _overlaps_segment(extent, segment):
                    continue
                if as_boxes or (_straddles(segment, line) and _straddles(line, segment)):
                    if count == len(found):
                        return count + 1, tests
                    search.edge_marks[edge] = as_boxes
                    found[count].edge = edge
                    found[count].point = rtree.point[child]
                    found[count].share = 0.0 if as_boxes else _share_at_crossing(segment, line)
                    count += 1
    return count, tests


@inline
def _extent_of(line: _Line) -> _Extent:
    middle = (line.a_x + line.b_x) / 2
    half_width = abs(line.b_x - line.a_x) / 2
    return _Extent(middle, half_width, min(line.a_y, line.b_y), max(line.a_y, line.b_y))


@inline
def _segment_near(extent: _Extent, points: Points, point: int) -> _Line:
    """On the same side of the antimeridian as the extent."""
    a, b = points.location[point], points.location[point + 1]
    a_x = extent.middle + wrapped(a[0] - extent.middle)
    return _Line(a_x, 1.0 * a[1], a_x + wrapped(b[0] - a[0]), 1.0 * b[1])


@inline
def _overlaps_box(extent: _Extent, box: Array) -> bool:
    if box[SOUTH] > extent.north or box[NORTH] < extent.south:
        return False
    between_middles = abs(wrapped((box[WEST] + box[EAST]) / 2 - extent.middle))
    return bool(between_middles <= extent.half_width + (box[EAST] - box[WEST]) / 2)


@inline
def _overlaps_segment(extent: _Extent, segment: _Line) -> bool:
    return (
        min(segment.a_x, segment.b_x) <= extent.middle + extent.half_width
        and max(segment.a_x, segment.b_x) >= extent.middle - extent.half_width
        and min(segment.a_y, segment.b_y) <= extent.north
        and max(segment.a_y, segment.b_y) >= extent.south
    )


@inline
def _passes_by(line: _Line, box: Array) -> bool:
    """Whether all corners of a box lie on one side of a line. The box grows by a unit, for rounding."""
    middle = (line.a_x + line.b_x) / 2
    centre_x = middle + wrapped((box[WEST] + box[EAST]) / 2 - middle)
    centre_y = (box[SOUTH] + box[NORTH]) / 2
    half_width = (box[EAST] - box[WEST]) / 2 + 1
    half_height = (box[NORTH] - box[SOUTH]) / 2 + 1
    if half_width > _MAX_HALF_WIDTH:
        return False
    corner_reach = abs(line.b_x - line.a_x) * half_height + abs(line.b_y - line.a_y) * half_width
    return bool(abs(_side(line, centre_x, centre_y)) > corner_reach)


@inline
def _straddles(segment: _Line, line: _Line) -> bool:
    """Whether its ends lie on both sides of the line. Two that straddle each other, in overlapping boxes, cross."""
    return _side(line, segment.a_x, segment.a_y) * _side(line, segment.b_x, segment.b_y) <= 0


@inline
def _share_at_crossing(segment: _Line, line: _Line) -> float:
    """Where the two run together, the place nearest to the line's start stands for it."""
    before, after = _side(line, segment.a_x, segment.a_y), _side(line, segment.b_x, segment.b_y)
    if before != after:
        return before / (before - after)
    run, rise = segment.b_x - segment.a_x, segment.b_y - segment.a_y
    share = ((line.a_x - segment.a_x) * run + (line.a_y - segment.a_y) * rise) / max(run * run + rise * rise, 1.0)
    return min(1.0, max(0.0, share))


@inline
def _side(line: _Line, x: float, y: float) -> float:
    """Positive to the left of the line, and negative to its right."""
    return (line.b_x - line.a_x) * (y - line.a_y) - (line.b_y - line.a_y) * (x - line.a_x)
