"""A route's line, for a document. Its coordinates are fixed point, which is far quicker to print than floats."""

import numpy as np
import orjson

from roadstar.api.results import Route, whole_shape
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel, subroutine
from roadstar.graph.shapes import geometry_of
from roadstar_service.rendering.writers import (
    END_OF_LIST,
    MAX_BYTES_PER_COORDINATE,
    START_OF_LIST,
    write_closing,
    write_degrees,
)

MAX_BYTES_PER_POINT = 2 * MAX_BYTES_PER_COORDINATE + len("[]")
_POINTS_AT_ONCE = 20_000


def geometry_document(route: Route) -> object:
    """It is written as `route.geometry` would be."""
    shape = whole_shape(route)
    if shape is None:
        return None
    if route.geometry_format != "geojson":
        return geometry_of(shape, route.geometry_format)
    runs = [_run_of(shape[first : first + _POINTS_AT_ONCE]) for first in range(0, len(shape), _POINTS_AT_ONCE)]
    return {"type": "LineString", "coordinates": runs}


def _run_of(shape: Array) -> orjson.Fragment:
    """Some points with commas between them, to stand in a list as one item."""
    text = np.empty(len(shape) * MAX_BYTES_PER_POINT, np.uint8)
    size = _write_run(shape, text)
    return orjson.Fragment(text[:size].tobytes())


@kernel
def _write_run(shape: Array, text: Array) -> int:
    return write_points(text, 0, shape) - 1


@subroutine
def write_points(text: Array, size: int, shape: Array) -> int:
    for point in shape:
        text[size] = START_OF_LIST
        size = write_degrees(text, size + 1, point.lon)
        size = write_degrees(text, size, point.lat)
        size = write_closing(text, size, END_OF_LIST)
    return size
