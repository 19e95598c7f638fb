"""Fitting a raster round all that is within reach."""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, spans
from roadstar.core.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, wrapped
from roadstar.core.units import CM_PER_METRE, KMH_PER_MPS
from roadstar.isochrones.raster import EMPTY, Raster, Reach
from roadstar.query.graph import QueryGraph
from roadstar.spatial.snaps import Snap
from roadstar.traffic.reports import MAX_KMH

CELLS_ACROSS = 400
MIN_CELL_M = 4
OFF_ROAD_M = 250  # How far from a road an area extends, where no other road is nearer.
_OFF_ROAD_ONE_IN = 12  # Nor does it extend further than this part of the area's size.
_MAX_REFINEMENT = 2.5  # of CELLS_ACROSS, where there are small limits beside large ones
_MIN_OFF_ROAD_CELLS = 2
_BORDER_CELLS = 2
_MIN_COSINE = 0.01  # At a pole, a degree of longitude has no length.


class _Interval(NamedTuple):
    """Metres from the point, along one axis."""

    low: float
    high: float

    @property
    def size(self) -> float:
        return self.high - self.low


def empty_raster(graph: QueryGraph, origin: Snap, reach: Reach, limits: list[float]) -> Raster:
    vertices = np.concatenate([reach.flooded, reach.own_ends["vertex"]])
    lon, lat = graph.roads.points.location.take(_outermost_points(graph, vertices), axis=0).T
    east_scale = max(math.cos(origin.lat * RADIANS_PER_UNIT), _MIN_COSINE) * METRES_PER_UNIT

    # A long road may run far past the limit, but nothing is further off than the top speed allows.
    speeds = graph.network.vertices.length[vertices] / reach.query.whole_measure[vertices]
    top_speed = MAX_KMH / KMH_PER_MPS if len(reach.times.first) else float(speeds.max(initial=0))
    farthest_m = max(limits) * top_speed
    across = _interval(wrapped(lon - float(origin.lon)) * east_scale, farthest_m)
    up = _interval((lat - float(origin.lat)) * METRES_PER_UNIT, farthest_m)

    off_road_m = min(OFF_ROAD_M, max(across.size, up.size) / _OFF_ROAD_ONE_IN)
    area_m2 = (across.size + 2 * off_road_m) * (up.size + 2 * off_road_m)
    refinement = min(_MAX_REFINEMENT, math.sqrt(max(limits) / min(limits)))
    cell_m = max(MIN_CELL_M, math.sqrt(area_m2) / (CELLS_ACROSS * refinement))
    off_road_cells = max(_MIN_OFF_ROAD_CELLS, round(off_road_m / cell_m))
    margin_m = (off_road_cells + _BORDER_CELLS) * cell_m

    rows, columns = (int((axis.size + 2 * margin_m) / cell_m) + 1 for axis in (up, across))
    return Raster(
        grid=np.full((rows, columns), EMPTY, np.int32),
        west=origin.lon + (across.low - margin_m) / east_scale,
        south=origin.lat + (up.low - margin_m) / METRES_PER_UNIT,
        cell_width=cell_m / east_scale,
        cell_height=cell_m / METRES_PER_UNIT,
        off_road_cells=off_road_cells,
    )


def _outermost_points(graph: QueryGraph, vertices: Array) -> Array:
    """A short road stays within the off-road margin of its start. A long one counts with all its points."""
    dart_point = graph.network.edges.dart_point
    darts = graph.network.vertices.dart[vertices]
    long_edges = darts[graph.network.vertices.length[vertices] > OFF_ROAD_M * CM_PER_METRE] // 2
    along_long_edges = spans(dart_point[2 * long_edges], dart_point[2 * long_edges + 1] + 1)
    return np.concatenate([dart_point[darts], along_long_edges])


def _interval(metres: Array, farthest_m: float) -> _Interval:
    low = max(-farthest_m, metres.min(initial=0) - OFF_ROAD_M)
    high = min(farthest_m, metres.max(initial=0) + OFF_ROAD_M)
    return _Interval(low, high)
