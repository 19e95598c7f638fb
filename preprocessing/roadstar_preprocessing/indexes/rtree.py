"""Packing a network's segments into an R-tree."""

import numpy as np

from roadstar.core.arrays import Array, frozen, offsets, spans
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points
from roadstar.spatial.rtree import FANOUT, RTree
from roadstar_preprocessing.network.curve import curve_order


def pack_rtree(points: Points, edges: Edges) -> RTree:
    first, last = edges.dart_point[::2], edges.dart_point[1::2]
    point = spans(first, last).astype(np.uint32)
    edge = np.repeat(np.arange(len(first), dtype=np.uint32), last - first)
    order = curve_order(points.location[point] // 2 + points.location[point + 1] // 2)
    point, edge = point[order], edge[order]

    start, end = points.location[point], points.location[point + 1]
    low, high = np.minimum(start, end), np.maximum(start, end)
    crosses_antimeridian = high[:, 0].astype(np.int64) - low[:, 0] > 180 * DEGREE
    low[crosses_antimeridian, 0] = -180 * DEGREE
    high[crosses_antimeridian, 0] = 180 * DEGREE

    levels: list[Array] = []
    while not levels or len(low) > 1:
        groups = np.arange(0, len(low), FANOUT)
        low, high = np.minimum.reduceat(low, groups), np.maximum.reduceat(high, groups)
        levels.append(np.hstack([low, high]))
    level_first_box = offsets(np.array([len(level) for level in levels]))
    return frozen(RTree(point, edge, np.concatenate(levels), level_first_box))
