"""The heading of a traveller who is under way, as when an app asks for a new route."""

import math
from typing import TypeVar

from roadstar.api.queries import RouteQuery
from roadstar.query.context import Context
from roadstar.query.snapping import snap, snap_request
from roadstar.spatial.snaps import NO_EDGE, read_snaps

_Query = TypeVar("_Query", bound=RouteQuery)
_SPREAD = 60
_MAX_FURTHER_M = 20  # than the nearest road. Satellites err by less.


def with_heading_as_bearing(context: Context, query: _Query) -> _Query:
    """Unless no road at hand runs that way. One who is turning, or crossing a street, is not on another far off."""
    _, *others = query.bearings or [None] * len(query.points)
    free = query.with_fields(heading=None)
    directed = free.with_fields(bearings=[(query.heading, _SPREAD), *others])
    is_at_hand = _metres_to_road(context, directed) < _metres_to_road(context, free) + _MAX_FURTHER_M
    return directed if is_at_hand else free


def _metres_to_road(context: Context, query: RouteQuery) -> float:
    request = snap_request(context, query)
    of_start = request._replace(coordinates=request.coordinates[:1], constraints=request.constraints[:1])
    (found,) = read_snaps(snap(context, of_start).snaps)
    return math.inf if found.edge == NO_EDGE else found.distance_m
