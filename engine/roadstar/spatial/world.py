"""Areas whose coordinates run on past the antimeridian or a pole."""

import shapely
from shapely.affinity import translate
from shapely.geometry.base import BaseGeometry


def cut_to_the_world(whole: BaseGeometry) -> shapely.MultiPolygon:
    """At the poles, and as GeoJSON asks at the antimeridian, so that each part has the longitudes of its points."""
    world = shapely.box(-180, -90, 180, 90)
    parts = shapely.get_parts([translate(whole, east).intersection(world) for east in (-360, 0, 360)])
    return shapely.orient_polygons(shapely.MultiPolygon([part for part in parts if part.area]))
