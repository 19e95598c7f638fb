"""Putting a query's wishes to the segment index, and explaining a point that finds no road."""

import math
from functools import lru_cache

import numpy as np

from roadstar.arrays import Array
from roadstar.conditions import Conditions
from roadstar.errors import NoRoadNearbyError
from roadstar.queries.models import Query
from roadstar.snapping.spots import (
    ANY_SIDE,
    NO_EDGE,
    ON_THE_LEFT,
    ON_THE_RIGHT,
    SPOT,
    Preferences,
    Usable,
    find_spots,
    read_spots,
)
from roadstar.workspace import Workspace

_ANY_BEARING = (0, 180)


def snap(
    conditions: Conditions,
    workspace: Workspace,
    points: list[tuple[float, float]],
    wishes: Array,
    preferences: Preferences,
    count: int = 1,
) -> Array:
    profile, found = conditions.profile, np.empty((len(points), count), SPOT)
    usable = Usable(conditions.costs.vertex_cost, workspace.closed_vertices)
    roads = conditions.roads.points, conditions.roads.ways.name, profile.network.edges, profile.segments
    find_spots(*roads, usable, np.array(points), wishes, preferences, workspace.pending_boxes, found)
    return found.ravel()


def wishes_of(query: Query, conditions: Conditions) -> Array:
    """A row for each point, or one row for all."""
    if not query.has_point_options:
        return _within(query.radius_m)
    count = len(query.all_points)
    kerb = ON_THE_LEFT if conditions.left_hand_traffic else ON_THE_RIGHT
    sides = {"curb": kerb, "opposite": -kerb, "unrestricted": ANY_SIDE, None: ANY_SIDE}
    columns = (
        query.radiuses_m or [query.radius_m] * count,
        query.bearings or [None] * count,
        query.approaches or [None] * count,
    )
    rows = [
        (_or_infinite(radius), *(bearing or _ANY_BEARING), sides[side])
        for radius, bearing, side in zip(*columns, strict=True)
    ]
    return np.array(rows, np.float64)


@lru_cache(16)
def _within(radius_m: float | None) -> Array:
    return np.array([(_or_infinite(radius_m), *_ANY_BEARING, ANY_SIDE)], np.float64)


def _or_infinite(radius_m: float | None) -> float:
    return math.inf if radius_m is None else radius_m


def no_road_nearby(conditions: Conditions, workspace: Workspace, query: Query, index: int) -> NoRoadNearbyError:
    lon, lat = query.all_points[index]
    wishes = wishes_of(query, conditions)
    radius_m, _, spread, _ = wishes[index % len(wishes)]
    both_ways = [(lon, lat), (lat, max(-90, min(90, lon)))]
    found = snap(conditions, workspace, both_ways, _within(None), Preferences(False, False, 0.0))
    nearest, if_swapped = read_spots(found)

    message = f"{query.point_name(index)} ({lon}, {lat}) has no usable {conditions.profile.name} road"
    message += f" within {radius_m:,g} m" if math.isfinite(radius_m) else ""
    message += " that runs along its bearing." if spread < 180 else "."
    if nearest.edge == NO_EDGE:
        message += " This request closes every road."
    elif abs(lon) <= 90 and if_swapped.distance_m <= max(radius_m, 1000) < nearest.distance_m:
        message += f" Longitude and latitude look swapped: ({lat}, {lon}) is on the map."
    elif nearest.distance_m > radius_m:
        message += f" The nearest is {nearest.distance_m:,.0f} m away; `radius_m` sets the limit."
    return NoRoadNearbyError(message, index)
