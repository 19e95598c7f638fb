"""Whole edges as lines, for drawing."""

from itertools import pairwise

from roadstar.core.arrays import Array, offsets, spans
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points


def edge_lines(points: Points, edges: Edges, chosen: Array) -> list[list[list[float]]]:
    """The coordinates of a GeoJSON MultiLineString."""
    first, stop = edges.dart_point[2 * chosen], edges.dart_point[2 * chosen + 1] + 1
    coordinates = (points.location[spans(first, stop)] / DEGREE).tolist()
    return [coordinates[start:end] for start, end in pairwise(offsets(stop - first).tolist())]
