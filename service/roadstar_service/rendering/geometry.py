"""A route's line, for a document."""

from roadstar.api.results import Route


def geometry_document(route: Route) -> object:
    """As `route.geometry`, but an array is written much faster than lists."""
    if route.geometry_format == "geojson":
        return {"type": "LineString", "coordinates": route.coordinates}
    return route.geometry
