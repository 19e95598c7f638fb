"""A *snap* is the place on a road that stands for a coordinate. These are the terms in which one is asked for."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, record_reader, record_type
from roadstar.graph.roads import Points
from roadstar.spatial.rtree import RTree

NO_EDGE = NO_JUNCTION = -1
ANY_SIDE, ON_THE_RIGHT, ON_THE_LEFT = 0, 1, -1
ANY_SPREAD = 180


class Snap(NamedTuple):
    edge: int
    point: int  # where its segment starts
    offset: int  # centimetres from the start of the edge
    junction: int  # set where any road of a junction will do
    directions: int
    component: int
    name: int  # a text
    is_moved: int  # whether a closed road would have been better
    lon: int
    lat: int
    distance_m: float
    score: float  # the distance, with what the policy adds


SNAP = record_type(**dict.fromkeys(Snap._fields[:-2], np.int32), distance_m=np.float64, score=np.float64)
read_snaps = record_reader(Snap, SNAP)

# What a request asks of one point: travel there must head within `spread` degrees of `bearing`.
CONSTRAINT = record_type(radius_m=np.float64, bearing=np.float64, spread=np.float64, side=np.float64)


class SnapPolicy(NamedTuple):
    prefers_connected: bool = False  # Pass over scraps of road that lead nowhere.
    prefers_open_air: bool = False  # Pass over tunnels and ferries.
    min_distance_m: float = 0.0


class SnapRequest(NamedTuple):
    coordinates: Array  # [point, (lon, lat)] in degrees
    constraints: Array  # one for each point, or one for all
    policy: SnapPolicy
    work_limit: int


class SnapGraph(NamedTuple):
    points: Points
    way_name: Array
    rtree: RTree
    vertex_duration: Array


class Snapped(NamedTuple):
    """The best snaps of each point on different edges, and the ends of the very best."""

    snaps: Array  # SNAP [point, choice]: NO_EDGE where there are no more
    closed_snaps: Array  # SNAP [point, 1]: the best place on a closed road, where that matters
    first_end: Array  # two groups for each point: its departures, then its arrivals
    ends: Array

    def departures(self) -> Array:
        """Of the first point."""
        return self.ends[: self.first_end[1]]

    def arrivals(self, point: int = 0) -> Array:
        return self.ends[self.first_end[2 * point + 1] : self.first_end[2 * point + 2]]
