"""A grid in which each cell holds the measure of the road in it, or else of the nearest road."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.sphere import wrapped
from roadstar.core.units import INFINITY
from roadstar.graph.network import FERRY, TUNNEL, Edges
from roadstar.graph.roads import Points
from roadstar.graph.segment_times import SegmentTimes, duration_along
from roadstar.isochrones.flood import OUTBOUND, UNMEASURED, FloodQuery
from roadstar.spatial.open_roads import OpenRoads, open_run

EMPTY, OUT_OF_REACH = INFINITY, INFINITY - 1
_SAMPLES_PER_CELL = 1.5


class Raster(NamedTuple):
    """Positions and sizes are in fixed-point degrees."""

    grid: Array  # [row, column], from the south-west
    west: float  # of the middle of the first cell
    south: float
    cell_width: float
    cell_height: float
    off_road_cells: int  # how far the measure of a road extends beside it


class Reach(NamedTuple):
    """A finished flood."""

    query: FloodQuery
    start_measure: Array
    flooded: Array
    own_ends: Array  # The point's departures or arrivals, whose vertices it cuts in two.
    times: SegmentTimes  # even, where the measure is a distance


class _Edge(NamedTuple):
    """Its vertices along the way come first, and then those against it."""

    forward_dart: int
    first_vertex: int
    first_backward_vertex: int
    stop_vertex: int
    length: int


@kernel
def paint_roads(points: Points, roads: OpenRoads, nearby: Array, reach: Reach, raster: Raster) -> None:
    edges = roads.edges
    for edge in nearby:
        if not _is_painted(roads, reach, edge):
            continue
        first, last = edges.dart_point[2 * edge], edges.dart_point[2 * edge + 1]
        whole = _describe(edges, edge, points.offset[last] - points.offset[first])
        for point in range(first, last):
            _paint_segment(points, roads, point, whole, reach, raster)


@inline
def _describe(edges: Edges, edge: int, length: int) -> _Edge:
    first_vertex = edges.dart_first_vertex
    return _Edge(2 * edge, first_vertex[2 * edge], first_vertex[2 * edge + 1], first_vertex[2 * edge + 2], length)


@inline
def _is_painted(roads: OpenRoads, reach: Reach, edge: int) -> bool:
    """A point over a road that it would not snap to belongs to the roads around."""
    edges = roads.edges
    is_measured = is_open = False
    for vertex in range(edges.dart_first_vertex[2 * edge], edges.dart_first_vertex[2 * edge + 2]):
        is_measured |= reach.start_measure[vertex] != UNMEASURED
        is_open |= roads.vertex_cost[vertex] < INFINITY
    is_covered = edges.flags[edge] & (TUNNEL | FERRY) != 0
    is_scrap = edges.isolation[edge] != 0 and not is_measured
    return is_open and not is_covered and not is_scrap


@inline
def _paint_segment(points: Points, roads: OpenRoads, point: int, edge: _Edge, reach: Reach, raster: Raster) -> None:
    """Positions here count in cells."""
    grid = raster.grid
    rows, columns = grid.shape
    a, b = points.location[point], points.location[point + 1]
    middle = raster.west + raster.cell_width * columns / 2
    x = (middle + wrapped(a[0] - middle) - raster.west) / raster.cell_width
    y = (a[1] - raster.south) / raster.cell_height
    run = wrapped(b[0] - a[0]) / raster.cell_width
    rise = (b[1] - a[1]) / raster.cell_height

    low, high = _clip(y, rise, rows, 0.0, 1.0)
    low, high = _clip(x, run, columns, low, high)
    if low > high:
        return
    offset = points.offset[point] - points.offset[roads.edges.dart_point[edge.forward_dart]]
    samples = int(_SAMPLES_PER_CELL * max(abs(run), abs(rise)) * (high - low)) + 1
    for sample in range(samples):
        share = low + (high - low) * (sample + 0.5) / samples
        along = offset + share * (points.offset[point + 1] - points.offset[point])
        cell = int(y + share * rise + 0.5), int(x + share * run + 0.5)
        grid[cell] = min(grid[cell], _measure_at(roads, reach, edge, int(along)))


@inline
def _clip(start: float, change: float, size: int, low: float, high: float) -> tuple[float, float]:
    """Narrow a range of shares of a segment to where it is on the grid, along one axis."""
    if change == 0:
        return (low, high) if 0 <= start <= size - 1 else (1.0, 0.0)
    enters, leaves = -start / change, (size - 1 - start) / change
    return max(low, min(enters, leaves)), min(high, max(enters, leaves))


@inline
def _measure_at(roads: OpenRoads, reach: Reach, edge: _Edge, offset: int) -> int:
    """On a vertex, it is the measure at the start, plus (outwards) or minus (inwards) that of the way along."""
    is_outbound = reach.query.direction == OUTBOUND
    sign = 1 if is_outbound else -1
    least = OUT_OF_REACH
    for vertex in range(edge.first_vertex, edge.stop_vertex):
        is_backward = vertex >= edge.first_backward_vertex
        dart = edge.forward_dart + is_backward
        along = edge.length - offset if is_backward else offset
        run = open_run(roads, vertex, dart, along)
        if run.start == run.stop:
            continue
        so_far = duration_along(reach.times, dart, along, edge.length, reach.query.whole_measure[vertex])
        start_measure = reach.start_measure[vertex]
        joins_flood = run.start == 0 if is_outbound else run.stop == edge.length
        if joins_flood and UNMEASURED < start_measure <= INFINITY and start_measure + sign * so_far > 0:
            least = min(least, start_measure - 1 + sign * so_far)
        for end in reach.own_ends:
            if end.vertex == vertex and end.open_from == run.start and sign * (along - end.distance) >= 0:
                least = min(least, abs(so_far - (end.distance if reach.query.by_distance else end.duration)))
    return int(least)


def fill_between_roads(raster: Raster) -> None:
    """The border stays empty, so that every outline closes."""
    grid = raster.grid
    _dilate(grid.ravel(), grid.shape[1], raster.off_road_cells, np.empty(grid.size, np.int32))
    grid[[0, -1]] = EMPTY
    grid[:, [0, -1]] = EMPTY


@kernel
def _dilate(cells: Array, columns: int, rounds: int, queue: Array) -> None:
    """Grow the painted cells outwards, breadth first. Corners count in every other round, which makes it roundish."""
    count = 0
    for cell in range(len(cells)):
        if cells[cell] != EMPTY:
            queue[count] = cell
            count += 1

    sides = (1, -1, columns, -columns)
    corners = (columns + 1, columns - 1, 1 - columns, -1 - columns)
    done = 0
    for number in range(rounds):
        front = queue[done:count]
        done = count
        count = _grow(cells, front, sides, queue, count)
        if number % 2:
            count = _grow(cells, front, corners, queue, count)


@inline
def _grow(cells: Array, front: Array, steps: tuple[int, ...], queue: Array, count: int) -> int:
    for cell in front:
        for step in steps:
            neighbour = cell + step
            if 0 <= neighbour < len(cells) and cells[neighbour] == EMPTY:
                cells[neighbour] = cells[cell]
                queue[count] = neighbour
                count += 1
    return count
