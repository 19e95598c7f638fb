"""Placing the time of a query on the clock of the engine."""

import math
from datetime import UTC, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np

from roadstar.api.queries import RouteQuery, TimedQuery
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE
from roadstar.query.context import Context
from roadstar.query.snap_constraints import within
from roadstar.query.snapping import snap
from roadstar.query.timing import When
from roadstar.spatial.snaps import SnapPolicy, SnapRequest, read_snaps
from roadstar.storage.graph import ProfileGraph
from roadstar.timing.durations import BACKWARDS, FORWARDS
from roadstar.timing.zones import TimeZones, ticks_of

_USUAL_SLOWNESS = 2  # Hardly a trip is quicker than so many times a straight line at top speed.


def when_of(query: TimedQuery, zones: TimeZones, as_built: Context) -> When:
    """A time that the clocks show twice is the first. One that they skip is read as if they had not yet changed."""
    moment = query.depart_at or query.arrive_by
    assert moment
    if moment == "now":
        moment = datetime.now(UTC)
    elif moment.utcoffset() is None:
        points = query.all_points if query.depart_at else query.all_points[query.last_point :: -1]
        point = next((each for each in points if not math.isnan(each[0])), (0.0, 0.0))
        moment = datetime.combine(moment.date(), moment.time(), _zone_at(point, zones, as_built))
    return When(ticks_of(moment), FORWARDS if query.depart_at else BACKWARDS)


def likely_span(query: RouteQuery, profile: ProfileGraph) -> int:
    """A guess, which spares a route the periods that it would outlast."""
    places = [(lon * DEGREE, lat * DEGREE) for lon, lat in query.points]
    metres = sum(metres_between(*start, *end) for start, end in pairwise(places))
    return int(metres * profile.metadata.heuristic_scales["time"].cost_per_metre * _USUAL_SLOWNESS)


def _zone_at(point: tuple[float, float], zones: TimeZones, as_built: Context) -> ZoneInfo:
    if zones.size == 1:
        return zones.zone(0)
    request = SnapRequest(np.array([point], float), within(None), SnapPolicy(), as_built.budget.settled)
    (nearest,) = read_snaps(snap(as_built, request).snaps)
    return zones.at(as_built.graph.roads.points, nearest)
