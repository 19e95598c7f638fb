"""Tracing the edge of an area on a grid."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
import orjson

from roadstar.api.points import are_on_earth
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.units import DEGREE
from roadstar.isochrones.raster import Raster

if TYPE_CHECKING:
    from shapely import MultiPolygon

_DECIMALS = 6


class Outline(NamedTuple):
    """A MultiPolygon, as ragged arrays."""

    degrees: Array
    first_point: Array  # [ring + 1]
    first_ring: Array  # [polygon + 1]

    def geojson(self) -> dict[str, Any]:
        if not are_on_earth(self.degrees).all():
            import shapely

            cut: dict[str, Any] = orjson.loads(shapely.to_geojson(self.shape()))
            return cut
        points = self.degrees.tolist()
        rings = [points[start:stop] for start, stop in pairwise(self.first_point.tolist())]
        polygons = [rings[start:stop] for start, stop in pairwise(self.first_ring.tolist())]
        return {"type": "MultiPolygon", "coordinates": polygons}

    def shape(self) -> "MultiPolygon":
        import shapely

        from roadstar.spatial.world import cut_to_the_world

        offsets = self.first_point.astype(np.int64), self.first_ring.astype(np.int64)
        polygons = shapely.from_ragged_array(shapely.GeometryType.POLYGON, self.degrees, offsets)
        whole = cast("MultiPolygon", shapely.multipolygons(polygons)) if len(polygons) else shapely.MultiPolygon()
        return whole if are_on_earth(self.degrees).all() else cut_to_the_world(whole)


NOTHING_WITHIN = Outline(np.empty((0, 2)), np.zeros(1, np.int64), np.zeros(1, np.int64))


def trace_outline(raster: Raster, limit: float) -> Outline:
    """Round the cells whose measure is within the limit."""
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
    return Outline((locations / DEGREE).round(_DECIMALS), first_point, first_ring)
