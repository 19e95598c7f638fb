"""The nearest place on each edge within a short radius. With so few boxes, opening all beats taking them in order."""

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, int64, subroutine
from roadstar.core.sphere import METRES_PER_UNIT
from roadstar.core.units import DEGREE
from roadstar.spatial.open_roads import OpenRoads
from roadstar.spatial.rtree import EAST, NORTH, SOUTH, WEST, children, root_level
from roadstar.spatial.snap_candidates import Probe, consider, forget
from roadstar.spatial.snaps import SnapGraph

_ANTIMERIDIAN = 180 * DEGREE


@subroutine
def find_nearby(graph: SnapGraph, roads: OpenRoads, probe: Probe, stack: Array) -> int:
    """Fill the probe's best snaps, as far as choosing among them needs. Gives the number of boxes opened."""
    rtree, radius_m = graph.rtree, probe.constraint.radius_m
    half_width, half_height = radius_m / probe.east_scale, radius_m / METRES_PER_UNIT
    if abs(probe.lon) + half_width > _ANTIMERIDIAN:
        half_width = 2.0 * _ANTIMERIDIAN
    west, east = int64(probe.lon - half_width), int64(probe.lon + half_width)
    south, north = int64(probe.lat - half_height), int64(probe.lat + half_height)

    forget(probe)
    stack[0].level = root_level(rtree)
    stack[0].box = len(rtree.box) - 1
    size, opened = 1, 0
    while size:
        size -= 1
        opened += 1
        level = int64(stack[size].level)
        for child in children(rtree, level, stack[size].box):
            if level == 0:
                consider(graph, roads, probe, child)
                continue
            # No processor could predict which boxes overlap. So each is written, and only those are counted.
            box, top = rtree.box[index(child)], stack[index(size)]
            top.level, top.box = level - 1, child
            size += (box[WEST] <= east) & (box[EAST] >= west) & (box[SOUTH] <= north) & (box[NORTH] >= south)
    return opened
