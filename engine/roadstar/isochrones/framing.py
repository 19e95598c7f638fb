"""Fitting a grid round all that is within reach."""

import math

import numpy as np

from roadstar.arrays import Array, spans
from roadstar.conditions import Conditions
from roadstar.isochrones.raster import EMPTY, Frame, Reach
from roadstar.snapping.spots import Spot
from roadstar.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, wrapped
from roadstar.units import COST_SCALE

CELLS_ACROSS = 400
SMALLEST_CELL_M = 4
OFF_ROAD_M = 250  # How far from a road an area extends, where no other road is nearer.


def frame_round(
    conditions: Conditions, spot: Spot, reach: Reach, flooded: Array, limits: list[float]
) -> tuple[Frame, Array, int]:
    """An empty grid, where it lies, and how many cells make up the distance off-road."""
    network, points = conditions.profile.network, conditions.roads.points
    # Roads wholly within reach count by their ends; the rest by how far along them the limit could lie.
    vertices = np.concatenate([flooded, reach.own_ends["vertex"]])
    darts = network.vertices.dart[vertices]
    is_long = network.vertices.length[vertices] > OFF_ROAD_M * COST_SCALE
    first, last = network.edges.dart_point[darts[is_long] & ~np.uint32(1)], network.edges.dart_point[darts[is_long] | 1]
    lon, lat = points.location[np.concatenate([network.edges.dart_point[darts], spans(first, last + 1)])].T
    east_scale = max(math.cos(spot.lat * RADIANS_PER_UNIT), 0.01) * METRES_PER_UNIT
    east, north = wrapped(lon - float(spot.lon)) * east_scale, (lat - float(spot.lat)) * METRES_PER_UNIT
    farthest_m = max(limits) * float((network.vertices.length[vertices] / reach.spans[vertices]).max(initial=0))
    (west_m, east_m), (south_m, north_m) = (
        (max(-farthest_m, axis.min(initial=0) - OFF_ROAD_M), min(farthest_m, axis.max(initial=0) + OFF_ROAD_M))
        for axis in (east, north)
    )

    cells_across = CELLS_ACROSS * min(2.5, math.sqrt(max(limits) / min(limits)))  # The smallest area needs detail too.
    off_road_m = min(OFF_ROAD_M, max(east_m - west_m, north_m - south_m) / 12)
    area_m2 = (east_m - west_m + 2 * off_road_m) * (north_m - south_m + 2 * off_road_m)
    cell_m = max(SMALLEST_CELL_M, math.sqrt(area_m2) / cells_across)
    rings = max(2, round(off_road_m / cell_m))
    margin_m = (rings + 2) * cell_m
    frame = Frame(
        spot.lon + (west_m - margin_m) / east_scale,
        spot.lat + (south_m - margin_m) / METRES_PER_UNIT,
        cell_m / east_scale,
        cell_m / METRES_PER_UNIT,
    )
    shape = [int((high - low + 2 * margin_m) / cell_m) + 1 for low, high in ((south_m, north_m), (west_m, east_m))]
    return frame, np.full(shape, EMPTY, np.int32), rings
