"""Telling the user why a point has no road nearby, and what would help."""

import math

import numpy as np

from roadstar.api.queries import DEFAULT_RADIUS_M, Query
from roadstar.core.arrays import Record
from roadstar.core.errors import NoRoadNearbyError
from roadstar.query.causes import Causes, listed
from roadstar.query.context import Context
from roadstar.query.snap_constraints import within
from roadstar.query.snapping import snap
from roadstar.spatial.snaps import (
    ANY_SPREAD,
    NO_EDGE,
    Snap,
    SnapPolicy,
    SnapRequest,
    read_snaps,
)


def no_road_nearby(
    context: Context,
    query: Query,
    index: int,
    constraint: Record,
    *,
    closed: Snap | None = None,
    limited_by: str = "`radius_m`",
) -> NoRoadNearbyError:
    lon, lat = query.all_points[index]
    radius_m = constraint["radius_m"]
    message = f"{query.point_name(index)} ({lon}, {lat}) has no usable {context.graph.profile.name} road"
    message += f" within {radius_m:,g} m" if math.isfinite(radius_m) else ""
    message += " that runs along its bearing." if constraint["spread"] < ANY_SPREAD else "."
    if closed:
        message += f" Its own is closed by {listed(Causes(context).at(closed))}."

    as_given_and_swapped = np.array([(lon, lat), (lat, max(-90, min(90, lon)))])
    request = SnapRequest(as_given_and_swapped, within(None), SnapPolicy(), context.budget.settled)
    nearest, if_swapped = read_snaps(snap(context, request).snaps)
    if nearest.edge == NO_EDGE:
        message += " This request closes every road."
    elif abs(lon) <= 90 and if_swapped.distance_m <= max(radius_m, DEFAULT_RADIUS_M) < nearest.distance_m:
        message += f" Longitude and latitude look swapped: ({lat}, {lon}) is on the map."
    elif nearest.distance_m > radius_m:
        message += f" The nearest is {nearest.distance_m:,.0f} m away; {limited_by} sets the limit."
    return NoRoadNearbyError(message, index)
