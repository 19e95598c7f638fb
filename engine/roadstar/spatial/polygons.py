"""The edges that touch a polygon."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.spatial.range_search import RangeSearch


class Touching(NamedTuple):
    edges: Array  # some of them twice
    looked_at: int


def edges_touching(polygon: list[list[list[float]]], edges: Edges, search: RangeSearch, limit: int) -> Touching:
    """An edge that does not cross the outline lies wholly on one side of it, so its first point tells which."""
    import shapely

    rings = [np.array([*ring, ring[0]]) for ring in polygon]
    sides = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
    crossing = search.edges_across(sides, limit)

    shell, *holes = rings
    west, south = shell.min(axis=0)
    east, north = shell.max(axis=0)
    nearby = search.edges_in(np.array([[west, south, east, north]]), limit)
    lon, lat = search.points.location[edges.dart_point[2 * nearby]].T / DEGREE
    if west < -180 or east > 180:  # It was drawn across the antimeridian.
        lon = (lon - west) % 360 + west
    area = shapely.Polygon(shell, holes)
    shapely.prepare(area)
    inside = nearby[shapely.intersects_xy(area, lon, lat)]
    return Touching(np.concatenate([crossing, inside]), len(nearby))
