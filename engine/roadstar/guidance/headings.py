"""Where a path heads, measured over some length of its shape."""

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, int64, portable, subroutine
from roadstar.core.sphere import bearing_between, turn_angle


@portable
def reversed_bearing(bearing: int) -> int:
    return (bearing + 180) % 360


@subroutine
def heading_from(shape: Array, row: int, reach_cm: int) -> int:
    """Towards the first point that is at least so far on."""
    ahead = row + 1
    while ahead + 1 < len(shape) and shape[ahead].distance - shape[row].distance < reach_cm:
        ahead += 1
    return _bearing(shape[row], shape[ahead])


@subroutine
def heading_to(shape: Array, row: int, reach_cm: int) -> int:
    behind = row - 1
    while behind > 0 and shape[row].distance - shape[behind].distance < reach_cm:
        behind -= 1
    return _bearing(shape[behind], shape[row])


@subroutine
def turned_along(shape: Array, heading: int, row: int, stop_cm: int) -> int:
    """The sum of the bends from a heading at one row, over the segments that start before a distance."""
    turned = 0
    while row + 1 < len(shape) and shape[row].distance < stop_cm:
        start, end = shape[row], shape[row + 1]
        if start.lon != end.lon or start.lat != end.lat:
            bearing = _bearing(start, end)
            turned += turn_angle(heading, bearing)
            heading = bearing
        row += 1
    return turned


@inline
def _bearing(start: Record, end: Record) -> int:
    return int64(bearing_between(start.lon, start.lat, end.lon, end.lat))
