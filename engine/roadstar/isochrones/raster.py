"""A grid in which each cell holds the measure of the road in it, or else of the nearest road."""

from typing import NamedTuple

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, kernel
from roadstar.graph.network import FERRY, TUNNEL, Edges
from roadstar.graph.roads import Points
from roadstar.isochrones.flood import UNSEEN
from roadstar.sphere import wrapped
from roadstar.units import INFINITY

EMPTY, OUT_OF_REACH = INFINITY, INFINITY - 1


class Frame(NamedTuple):
    """Where the middle of cell (0, 0) is, and the size of a cell, all in fixed-point degrees."""

    west: float
    south: float
    width: float
    height: float


class Reach(NamedTuple):
    """The measure at a spot on a vertex is that at its start, plus (outwards) or minus (inwards) the way along."""

    measure: Array
    spans: Array
    sense: int
    own_ends: Array  # The point's departures or arrivals, whose vertices it cuts in two.
    by_distance: bool


@kernel
def paint_roads(
    points: Points, edges: Edges, vertex_cost: Array, nearby: Array, reach: Reach, frame: Frame, grid: Array
) -> None:
    middle, first_vertex, offset = frame.west + frame.width * grid.shape[1] / 2, edges.dart_first_vertex, points.offset
    for edge in nearby:
        first, last = edges.dart_point[2 * edge], edges.dart_point[2 * edge + 1]
        vertices = first_vertex[2 * edge], first_vertex[2 * edge + 1], first_vertex[2 * edge + 2]
        is_seen = is_open = False
        for vertex in range(vertices[0], vertices[2]):
            is_seen, is_open = is_seen or reach.measure[vertex] != UNSEEN, is_open or vertex_cost[vertex] < INFINITY
        # A point over a road that it would not snap to belongs to the roads around.
        if not is_open or edges.flags[edge] & (TUNNEL | FERRY) or (edges.isolation[edge] and not is_seen):
            continue
        length = offset[last] - offset[first]
        for point in range(first, last):
            a, b = points.location[point], points.location[point + 1]
            x, y = (middle + wrapped(a[0] - middle) - frame.west) / frame.width, (a[1] - frame.south) / frame.height
            run, rise = wrapped(b[0] - a[0]) / frame.width, (b[1] - a[1]) / frame.height
            low, high = _clip(x, run, grid.shape[1], *_clip(y, rise, grid.shape[0], 0.0, 1.0))
            samples = int(1.5 * max(abs(run), abs(rise)) * (high - low)) + 1 if low <= high else 0
            for sample in range(samples):
                share = low + (high - low) * (sample + 0.5) / samples
                along = offset[point] - offset[first] + share * (offset[point + 1] - offset[point])
                cell = int(y + share * rise + 0.5), int(x + share * run + 0.5)
                grid[cell] = min(grid[cell], _measure_at(reach, vertices, along, length))


@inline
def _clip(start: float, change: float, size: int, low: float, high: float) -> tuple[float, float]:
    """Narrow a range of shares of a segment to where it is on the grid, along one axis."""
    if change == 0:
        return (low, high) if 0 <= start <= size - 1 else (1.0, 0.0)
    enters, leaves = -start / change, (size - 1 - start) / change
    return max(low, min(enters, leaves)), min(high, max(enters, leaves))


@inline
def _measure_at(reach: Reach, vertices: tuple[int, int, int], along_edge: float, length: int) -> int:
    least = 1.0 * OUT_OF_REACH
    for vertex in range(vertices[0], vertices[2]):
        along = along_edge if vertex < vertices[1] else length - along_edge
        so_far = reach.spans[vertex] * along / length
        if UNSEEN < reach.measure[vertex] <= INFINITY and reach.measure[vertex] + reach.sense * so_far >= 0:
            least = min(least, reach.measure[vertex] - 1 + reach.sense * so_far)
        for end in reach.own_ends:
            if end.vertex == vertex and reach.sense * (along - end.distance) >= 0:
                least = min(least, abs(so_far - (end.distance if reach.by_distance else end.duration)))
    return int(least)


@kernel
def fill_between_roads(cells: Array, columns: int, rings: int, queue: Array) -> None:
    """Grow the painted cells outwards, ring by ring. Corners count on every other ring, which makes it roundish."""
    count = 0
    for cell in range(len(cells)):
        if cells[cell] != EMPTY:
            queue[count], count = cell, count + 1
    done = 0
    for ring in range(rings):
        first, done = done, count
        for steps in ((1, -1, columns, -columns), (columns + 1, columns - 1, 1 - columns, -1 - columns)):
            for cell in queue[first:done]:
                for step in steps:
                    if 0 <= cell + step < len(cells) and cells[cell + step] == EMPTY:
                        cells[cell + step], queue[count], count = cells[cell], cell + step, count + 1
            if ring % 2 == 0:
                break
