"""Tracing the edge of an area on a grid."""

from itertools import pairwise
from typing import Any, cast

import numpy as np
import orjson

from roadstar.arrays import Array
from roadstar.isochrones.raster import Frame
from roadstar.units import DEGREE


def outline(is_inside: Array, frame: Frame) -> dict[str, Any]:
    import contourpy

    tracer = contourpy.contour_generator(z=is_inside.astype(np.float64), fill_type="ChunkCombinedOffsetOffset")
    (corners,), (first_corner,), (first_ring,) = cast(Any, tracer.filled(0.5, 2))
    # Only runs along an axis lose their inner points: those stay in line after rounding, so outlines still nest.
    is_needed = np.ones(len(corners), np.bool_)
    is_needed[1:-1] = ((corners[:-2] != corners[1:-1]) | (corners[2:] != corners[1:-1])).all(axis=1)
    is_needed[first_corner[:-1]] = is_needed[first_corner[1:] - 1] = True
    places = corners[is_needed] * (frame.width, frame.height) + (frame.west, frame.south)
    degrees = (places / DEGREE).round(6)
    points, first_point = degrees.tolist(), np.append(0, np.cumsum(is_needed))[first_corner]
    rings = [points[start:stop] for start, stop in pairwise(first_point.tolist())]
    polygons = [rings[start:stop] for start, stop in pairwise(first_ring.tolist())]
    area = {"type": "MultiPolygon", "coordinates": polygons}
    return _cut_at_antimeridian(area) if np.abs(degrees[:, 0]).max() > 180 else area


def _cut_at_antimeridian(area: dict[str, Any]) -> dict[str, Any]:
    """As GeoJSON asks, so that each part has the longitudes of the points in it."""
    import shapely
    from shapely.affinity import translate

    whole, world = shapely.geometry.shape(area), shapely.box(-180, -90, 180, 90)
    parts = shapely.get_parts([translate(whole, east).intersection(world) for east in (-360, 0, 360)])
    polygons = shapely.MultiPolygon([part for part in parts if part.area])
    cut: dict[str, Any] = orjson.loads(shapely.to_geojson(shapely.orient_polygons(polygons)))
    return cut
