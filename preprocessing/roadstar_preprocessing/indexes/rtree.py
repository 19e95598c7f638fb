"""Packing a network's segments into an R-tree."""

from functools import partial

import numpy as np

from roadstar.core.arrays import Array, frozen, offsets, spans
from roadstar.core.threads import in_pieces
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points
from roadstar.spatial.curve import curve_order
from roadstar.spatial.rtree import FANOUT, RTree


def pack_rtree(points: Points, edges: Edges) -> RTree:
    first, last = edges.dart_point[::2], edges.dart_point[1::2]
    point = spans(first, last).astype(np.uint32)
    edge = np.repeat(np.arange(len(first), dtype=np.uint32), last - first)
    order = curve_order(in_pieces(lambda each: points.location[each] // 2 + points.location[each + 1] // 2, point))
    point, edge = point[order], edge[order]
    del order

    levels = [in_pieces(partial(_leaf_boxes, points), point)]  # A piece is whole leaves: both are powers of two.
    while len(levels[-1]) > 1:
        levels.append(_enclosing(levels[-1][:, :2], levels[-1][:, 2:]))
    level_first_box = offsets(np.array([len(level) for level in levels]))
    return frozen(RTree(point, edge, np.concatenate(levels), level_first_box))


def _leaf_boxes(points: Points, point: Array) -> Array:
    start, end = points.location[point], points.location[point + 1]
    low, high = np.minimum(start, end), np.maximum(start, end)
    crosses_antimeridian = high[:, 0].astype(np.int64) - low[:, 0] > 180 * DEGREE
    low[crosses_antimeridian, 0] = -180 * DEGREE
    high[crosses_antimeridian, 0] = 180 * DEGREE
    return _enclosing(low, high)


def _enclosing(low: Array, high: Array) -> Array:
    groups = np.arange(0, len(low), FANOUT)
    return np.hstack([np.minimum.reduceat(low, groups), np.maximum.reduceat(high, groups)])
