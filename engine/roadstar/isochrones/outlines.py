"""Tracing the edge of an area on a grid."""

from itertools import pairwise
from typing import Any, cast

import numpy as np
import orjson

from roadstar.core.cancellation import checkpoint
from roadstar.core.units import DEGREE
from roadstar.isochrones.raster import Raster

_DECIMALS = 6


def outline(raster: Raster, limit: float) -> dict[str, Any]:
    """A MultiPolygon round the cells whose measure is within the limit."""
    import contourpy

    checkpoint()
    is_inside = raster.grid <= limit
    tracer = contourpy.contour_generator(z=is_inside.astype(np.float64), fill_type="ChunkCombinedOffsetOffset")
    (corners,), (first_corner,), (first_ring,) = cast(Any, tracer.filled(0.5, 2))

    # Only runs along an axis lose their inner points: those stay in line after rounding, so outlines still nest.
    is_needed = np.ones(len(corners), np.bool_)
    is_needed[1:-1] = ((corners[:-2] != corners[1:-1]) | (corners[2:] != corners[1:-1])).all(axis=1)
    is_needed[first_corner[:-1]] = is_needed[first_corner[1:] - 1] = True
    first_point = np.append(0, np.cumsum(is_needed))[first_corner]

    locations = corners[is_needed] * (raster.cell_width, raster.cell_height) + (raster.west, raster.south)
    degrees = (locations / DEGREE).round(_DECIMALS)
    points = degrees.tolist()
    rings = [points[start:stop] for start, stop in pairwise(first_point.tolist())]
    polygons = [rings[start:stop] for start, stop in pairwise(first_ring.tolist())]
    area = {"type": "MultiPolygon", "coordinates": polygons}
    return _cut_to_the_world(area) if (np.abs(degrees) > (180, 90)).any() else area


def _cut_to_the_world(area: dict[str, Any]) -> dict[str, Any]:
    """At the poles, and as GeoJSON asks at the antimeridian, so that each part has the longitudes of its points."""
    import shapely
    from shapely.affinity import translate

    whole = shapely.geometry.shape(area)
    world = shapely.box(-180, -90, 180, 90)
    parts = shapely.get_parts([translate(whole, east).intersection(world) for east in (-360, 0, 360)])
    polygons = shapely.MultiPolygon([part for part in parts if part.area])
    cut: dict[str, Any] = orjson.loads(shapely.to_geojson(shapely.orient_polygons(polygons)))
    return cut
