"""The edges that touch an area."""

import numpy as np

from roadstar.arrays import Array
from roadstar.graph.graph import ProfileGraph
from roadstar.graph.roads import Points
from roadstar.snapping.regions import edges_meeting
from roadstar.units import DEGREE


def edges_touching(
    polygon: list[list[list[float]]], points: Points, profile: ProfileGraph, marks: Array, limit: int
) -> tuple[Array, int]:
    """The edges that cross the outline or lie inside it, some twice; and how many edges were looked at."""
    import shapely

    rings = [np.array([*ring, ring[0]]) for ring in polygon]
    sides = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
    crossing = edges_meeting(points, profile.segments, marks, sides, as_boxes=False, limit=limit)

    low, high = rings[0].min(axis=0), rings[0].max(axis=0)
    nearby = edges_meeting(points, profile.segments, marks, np.array([[*low, *high]]), as_boxes=True, limit=limit)
    lon, lat = points.location[profile.network.edges.dart_point[2 * nearby]].T / DEGREE
    if max(-low[0], high[0]) > 180:  # It was drawn across the antimeridian.
        lon = (lon - low[0]) % 360 + low[0]
    area = shapely.Polygon(rings[0], rings[1:])
    shapely.prepare(area)
    return np.concatenate([crossing, nearby[shapely.intersects_xy(area, lon, lat)]]), len(nearby)
