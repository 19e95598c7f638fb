"""The height of each point of the roads."""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, by_first_mention, owners
from roadstar.core.units import CM_PER_METRE
from roadstar.graph.heights import Elevation
from roadstar.graph.roads import ROAD_CLASSES, Roads
from roadstar_preprocessing.elevation.raster import RasterFile
from roadstar_preprocessing.elevation.sampling import sample_terrain
from roadstar_preprocessing.elevation.smoothing import Segments, smoothed

# The weight and the stiffness of each class, up to the next that is named here.
_SPRINGS = {
    "motorway": (100, 1.5),
    "unclassified": (10, 1),
    "service": (1, 0.8),
    "path": (1, 0.3),
    "steps": (1, 0.05),
    "ferry": (1, 1),
}


class Heights(NamedTuple):
    elevation: Elevation | None  # None if no road is covered
    share_covered: float  # by length, ferries aside

    @property
    def note(self) -> str:
        percent = math.floor(round(1000 * self.share_covered, 3)) / 10
        return f"Elevation covers {percent:g}% of the roads" + ("." if percent == 100 else "; the rest count as flat.")


def find_heights(files: list[RasterFile], roads: Roads, point_node: Array, way_is_on_ground: Array) -> Heights:
    node_point, point_node = by_first_mention(point_node)
    way, tail = _segments_of(roads)
    road_class = roads.ways.road_class[way]
    weight, stiffness = _springs_by_class()[road_class].T
    segments = Segments(
        tail=point_node[tail],
        head=point_node[tail + 1],
        length_m=np.diff(roads.points.offset)[tail] / CM_PER_METRE,
        way_length_m=roads.points.offset[roads.ways.first_point[1:] - 1][way] / CM_PER_METRE,
        is_on_ground=way_is_on_ground[way],
        weight=weight,
        stiffness=stiffness,
    )
    height = smoothed(sample_terrain(files, roads.points.location[node_point]), segments)

    is_covered = ~np.isnan(height[segments.tail] + height[segments.head])
    length_m = segments.length_m * (road_class != ROAD_CLASSES.index("ferry"))
    elevation = Elevation(height[point_node].astype(np.float32)) if is_covered.any() else None
    return Heights(elevation, length_m[is_covered].sum() / max(length_m.sum(), 1))


def _segments_of(roads: Roads) -> tuple[Array, Array]:
    """The way of each, and its first point."""
    point_way = owners(roads.ways.first_point)
    tail = np.flatnonzero(point_way[1:] == point_way[:-1])
    return point_way[tail], tail


def _springs_by_class() -> Array:
    springs = np.empty((len(ROAD_CLASSES), 2), np.float32)
    for name, values in _SPRINGS.items():
        springs[ROAD_CLASSES.index(name) :] = values
    return springs
