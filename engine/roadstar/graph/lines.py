"""Whole edges as lines, for drawing."""

from itertools import pairwise

import numpy as np

from roadstar.core.arrays import Array, offsets, owners, spans
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points


def dart_points(edges: Edges, darts: Array) -> tuple[Array, Array]:
    """A ragged array of the points of each dart, in the direction of travel."""
    start, end = (edges.dart_point[each].astype(np.int64) for each in (darts, darts ^ 1))
    first = offsets(np.abs(end - start) + 1)
    row = owners(first)
    return first, start[row] + np.sign(end - start)[row] * (np.arange(len(row)) - first[row])


def dart_lines(points: Points, edges: Edges, darts: Array) -> Array:
    """As Shapely's LineStrings."""
    import shapely

    first, chosen = dart_points(edges, darts)
    return np.asarray(shapely.linestrings(points.location[chosen] / DEGREE, indices=owners(first)))


def edge_lines(points: Points, edges: Edges, chosen: Array) -> list[list[list[float]]]:
    """The coordinates of a GeoJSON MultiLineString."""
    first, stop = edges.dart_point[2 * chosen], edges.dart_point[2 * chosen + 1] + 1
    coordinates = (points.location[spans(first, stop)] / DEGREE).tolist()
    return [coordinates[start:end] for start, end in pairwise(offsets(stop - first).tolist())]
