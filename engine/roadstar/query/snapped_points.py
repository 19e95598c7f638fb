"""Snapping the points of a query. Each point snaps by itself, so a route and a table agree."""

import math
from itertools import chain

import numpy as np

from roadstar.api.queries import DEFAULT_RADIUS_M, Query
from roadstar.api.results import Waypoint
from roadstar.core.arrays import Array
from roadstar.core.errors import NoRoadNearbyError, SearchLimitError
from roadstar.core.units import DEGREE
from roadstar.graph.roads import Texts
from roadstar.query.context import Context
from roadstar.query.snap_constraints import constraints_of, within
from roadstar.spatial.snapping import find_snaps
from roadstar.spatial.snaps import (
    ANY_SPREAD,
    NO_EDGE,
    NO_JUNCTION,
    Snap,
    Snapped,
    SnapPolicy,
    SnapRequest,
    read_snaps,
)

_POLICIES = {
    "default": SnapPolicy(prefers_connected=True, prefers_open_air=True),
    "any": SnapPolicy(prefers_connected=True),
}


class SnappedPoints:
    """The snap of each point of a query, and its departures and arrivals."""

    def __init__(self, context: Context, query: Query, *, strict: bool = True) -> None:
        """Unless `strict`, a point with no road nearby has no ends, and so no routes."""
        self._graph = graph = context.graph
        self.constraints = constraints_of(query, left_hand_traffic=graph.left_hand_traffic)
        policy = _POLICIES[query.snapping]
        coordinates = np.fromiter(chain.from_iterable(query.all_points), float).reshape(-1, 2)
        request = SnapRequest(coordinates, self.constraints, policy, context.budget.settled)
        choices, self.first_end, self.ends = snap(context, request)
        self.records = choices.ravel()
        self.snaps = read_snaps(self.records)
        self._first_end = self.first_end.tolist()
        for index, found in enumerate(self.snaps):
            if strict and found.edge == NO_EDGE:
                raise _no_road_nearby(context, query, index, self.constraints)

    def departures(self, index: int) -> Array:
        return self.ends[self._first_end[2 * index] : self._first_end[2 * index + 1]]

    def arrivals(self, index: int) -> Array:
        return self.ends[self._first_end[2 * index + 1] : self._first_end[2 * index + 2]]

    def share_a_junction(self, first: int, second: int) -> bool:
        """No vertex then leads from one to the other, yet the trip is over before it starts."""
        a, b = self.snaps[first], self.snaps[second]
        return a.lon == b.lon and a.lat == b.lat and max(a.junction, b.junction) != NO_JUNCTION

    def share_a_component(self, first: int, second: int) -> bool:
        if self.snaps[first].component == self.snaps[second].component:
            return True
        # The roads at one junction can lie in different components, as on the two sides of a bollard.
        return not self._components(first).isdisjoint(self._components(second))

    def waypoints(self) -> list[Waypoint]:
        texts = self._graph.roads.texts
        return [waypoint_at(found, texts) for found in self.snaps]

    def _components(self, index: int) -> set[int]:
        network = self._graph.network
        vertices = np.concatenate([self.departures(index)["vertex"], self.arrivals(index)["vertex"]])
        return set(network.edges.component[network.vertices.dart[vertices] // 2].tolist())


def snap(context: Context, request: SnapRequest, choices: int = 1) -> Snapped:
    """The result holds until the workspace's next snapping."""
    count = len(request.coordinates)
    found = context.workspace.room_for_snaps(count, choices)
    done = find_snaps(context.graph.snap_graph, context.open_roads(), request, context.workspace.pending_boxes, found)
    if done < count:
        raise SearchLimitError(
            f"Finding roads for the points takes more work than the limit of {request.work_limit:,} vertices allows. "
            "Give a smaller radius, or wider bearings."
        )
    return found


def waypoint_at(found: Snap, texts: Texts) -> Waypoint:
    if found.edge == NO_EDGE:
        return Waypoint((math.nan, math.nan), math.nan, "")
    return Waypoint((found.lon / DEGREE, found.lat / DEGREE), found.distance_m, texts.read(found.name))


def _no_road_nearby(context: Context, query: Query, index: int, constraints: Array) -> NoRoadNearbyError:
    lon, lat = query.all_points[index]
    constraint = constraints[index % len(constraints)]
    radius_m = constraint["radius_m"]
    message = f"{query.point_name(index)} ({lon}, {lat}) has no usable {context.graph.profile.name} road"
    message += f" within {radius_m:,g} m" if math.isfinite(radius_m) else ""
    message += " that runs along its bearing." if constraint["spread"] < ANY_SPREAD else "."

    as_given_and_swapped = np.array([(lon, lat), (lat, max(-90, min(90, lon)))])
    request = SnapRequest(as_given_and_swapped, within(None), SnapPolicy(), context.budget.settled)
    nearest, if_swapped = read_snaps(snap(context, request).snaps)
    if nearest.edge == NO_EDGE:
        message += " This request closes every road."
    elif abs(lon) <= 90 and if_swapped.distance_m <= max(radius_m, DEFAULT_RADIUS_M) < nearest.distance_m:
        message += f" Longitude and latitude look swapped: ({lat}, {lon}) is on the map."
    elif nearest.distance_m > radius_m:
        message += f" The nearest is {nearest.distance_m:,.0f} m away; `radius_m` sets the limit."
    return NoRoadNearbyError(message, index)
