"""Snapping the points of a query. Each point snaps by itself, so a route and a table agree."""

import math

import numpy as np

from roadstar.arrays import Array
from roadstar.conditions import Conditions
from roadstar.queries.models import Query
from roadstar.results import Waypoint
from roadstar.snapping.ends import END, list_ends, set_out
from roadstar.snapping.snapper import no_road_nearby, snap, wishes_of
from roadstar.snapping.spots import NO_EDGE, NO_JUNCTION, Preferences, Spot, Usable, read_spots
from roadstar.units import DEGREE
from roadstar.workspace import Workspace

_PREFERENCES = {"default": Preferences(True, True, 0.0), "any": Preferences(True, False, 0.0)}


class Places:
    """The spot of each point of a query, and its ends."""

    def __init__(self, conditions: Conditions, workspace: Workspace, query: Query, *, strict: bool = True) -> None:
        """Unless `strict`, a point with no road nearby has no ends, and so no routes."""
        profile, points = conditions.profile, query.all_points
        self._conditions = conditions
        self.records = snap(conditions, workspace, points, wishes_of(query, conditions), _PREFERENCES[query.snapping])
        self.spots = read_spots(self.records)
        if strict:
            for index, spot in enumerate(self.spots):
                if spot.edge == NO_EDGE:
                    raise no_road_nearby(conditions, workspace, query, index)
        self.ends = np.empty(len(points) * 2 * profile.facts.most_ends, END)
        self.first_end = np.empty(2 * len(points) + 1, np.uint32)
        network, usable = profile.network, Usable(conditions.costs.vertex_cost, workspace.closed_vertices)
        list_ends(network.edges, network.vertices, conditions.costs, usable, self.records, self.ends, self.first_end)
        self._first_end = self.first_end.tolist()

    def departures(self, index: int) -> Array:
        return self.ends[self._first_end[2 * index] : self._first_end[2 * index + 1]]

    def arrivals(self, index: int) -> Array:
        return self.ends[self._first_end[2 * index + 1] : self._first_end[2 * index + 2]]

    def share_a_junction(self, first: int, second: int) -> bool:
        """No vertex then leads from one to the other, yet the trip is over before it starts."""
        a, b = self.spots[first], self.spots[second]
        return a.lon == b.lon and a.lat == b.lat and max(a.junction, b.junction) != NO_JUNCTION

    def share_a_component(self, first: int, second: int) -> bool:
        if self.spots[first].component == self.spots[second].component:
            return True
        # The roads at one junction can lie in different components, as on the two sides of a bollard.
        return not self._components(first).isdisjoint(self._components(second))

    def _components(self, index: int) -> set[int]:
        network, ends = self._conditions.profile.network, np.concatenate([self.departures(index), self.arrivals(index)])
        return set(network.edges.component[network.vertices.dart[ends["vertex"]] // 2].tolist())

    def waypoints(self) -> list[Waypoint]:
        return waypoints_at(self._conditions, self.spots)


def waypoints_at(conditions: Conditions, spots: list[Spot]) -> list[Waypoint]:
    read = conditions.roads.texts.read
    return [
        Waypoint((spot.lon / DEGREE, spot.lat / DEGREE), spot.distance_m, read(spot.name))
        if spot.edge != NO_EDGE
        else Waypoint((math.nan, math.nan), math.nan, "")
        for spot in spots
    ]


def seeds_of(conditions: Conditions, workspace: Workspace, departures: Array) -> Array:
    """They hold until the workspace's next search."""
    graph = conditions.profile.network.turns, conditions.profile.network.vertices, conditions.costs
    count, *_ = set_out(*graph, workspace.closed_arcs, departures, departures[:0], workspace.seeds)
    return workspace.seeds[:count]
