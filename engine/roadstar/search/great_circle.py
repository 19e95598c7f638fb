"""The great-circle heuristic. It measures the chord, which is no longer than the arc and needs no trigonometry.

Chords are distances in space, so they obey the triangle inequality, and the bound is consistent.
"""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.compiling.decorators import index, inline
from roadstar.core.sphere import EARTH_RADIUS_M, RADIANS_PER_UNIT, metres_between
from roadstar.core.threads import in_pieces
from roadstar.graph.network import Edges, Network
from roadstar.graph.roads import Points

_MARGIN = 1 - 1e-6  # It absorbs rounding in the trigonometry.


class GreatCircle(NamedTuple):
    position: Array  # float64 [vertex, axis]: of its start, in metres from the centre of the Earth
    cost_per_metre: float


def vertex_positions(points: Points, network: Network) -> Array:
    return frozen(in_pieces(_positions, points.location[network.edges.dart_point[network.vertices.dart]]))


def _positions(locations: Array) -> Array:
    lon, lat = locations.T * RADIANS_PER_UNIT
    from_axis = EARTH_RADIUS_M * np.cos(lat)
    return np.column_stack([from_axis * np.cos(lon), from_axis * np.sin(lon), EARTH_RADIUS_M * np.sin(lat)])


def least_cost_per_metre(points: Points, edges: Edges, darts: Array, costs: Array) -> float:
    """Measured on each of these darts. An assumed top speed would not survive one fast ferry."""

    def least(darts: Array, costs: Array) -> Array:
        start, end = (points.location[edges.dart_point[each]].T for each in (darts, darts ^ 1))
        metres = metres_between(*start, *end)
        return np.array([(costs[metres > 0] / metres[metres > 0]).min(initial=math.inf)])

    return float(in_pieces(least, darts, costs).min()) * _MARGIN


@inline
def chord_bound(circle: GreatCircle, start: int, finish: int) -> int:
    here, there = circle.position[index(start)], circle.position[index(finish)]
    x, y, z = here[0] - there[0], here[1] - there[1], here[2] - there[2]
    return int(circle.cost_per_metre * math.sqrt(x * x + y * y + z * z))
