"""A route's line, for a document. Its coordinates are fixed point, which is far quicker to print than floats."""

import numpy as np
import orjson

from roadstar.api.results import Route, whole_shape
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.shapes import geometry_of
from roadstar_service.rendering.writers import (
    END_OF_LIST,
    MAX_BYTES_PER_COORDINATE,
    START_OF_LIST,
    write_closing,
    write_degrees,
)

_MAX_BYTES_PER_POINT = 2 * MAX_BYTES_PER_COORDINATE + len("[]")


def geometry_document(route: Route) -> object:
    """It is written as `route.geometry` would be."""
    shape = whole_shape(route)
    if shape is None:
        return None
    if route.geometry_format != "geojson":
        return geometry_of(shape, route.geometry_format)
    text = np.empty((len(shape) + 1) * _MAX_BYTES_PER_POINT, np.uint8)
    size = _write_coordinates(shape, text)
    return {"type": "LineString", "coordinates": orjson.Fragment(text[:size].tobytes())}


@kernel
def _write_coordinates(shape: Array, text: Array) -> int:
    text[0] = START_OF_LIST
    size = 1
    for point in shape:
        text[size] = START_OF_LIST
        size = write_degrees(text, size + 1, point.lon)
        size = write_degrees(text, size, point.lat)
        size = write_closing(text, size, END_OF_LIST)
    return write_closing(text, size, END_OF_LIST) - 1
