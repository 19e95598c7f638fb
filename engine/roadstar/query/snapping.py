"""Snapping on a query graph: the request for a query's points, and ends that heed its traffic and its factors."""

import math
from dataclasses import replace
from itertools import chain

import numpy as np

from roadstar.api.queries import Query
from roadstar.api.results import Waypoint
from roadstar.core.arrays import Array
from roadstar.core.errors import SearchLimitError
from roadstar.core.units import DEGREE
from roadstar.graph.factors import add_extra_to_ends
from roadstar.graph.sections import united
from roadstar.graph.segment_times import time_ends
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.snap_constraints import constraints_of
from roadstar.spatial.snapping import find_snaps, reopen
from roadstar.spatial.snaps import (
    NO_EDGE,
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


def snap_request(context: Context, query: Query) -> SnapRequest:
    constraints = constraints_of(query, left_hand_traffic=context.graph.left_hand_traffic)
    coordinates = np.fromiter(chain.from_iterable(query.all_points), float).reshape(-1, 2)
    return SnapRequest(coordinates, constraints, _POLICIES[query.snapping], context.budget.settled)


def snap(context: Context, request: SnapRequest, room: Snapped | None = None) -> Snapped:
    """Unless it is given room of its own, the result holds until the workspace's next snapping."""
    graph, count = context.graph, len(request.coordinates)
    found = room or context.workspace.room_for_snaps(count)
    done = find_snaps(graph.snap_graph, context.open_roads(), request, context.workspace.pending_boxes, found)
    if done < count:
        raise SearchLimitError(
            f"Finding roads for the points takes more work than the limit of {request.work_limit:,} vertices allows. "
            "Give a smaller radius, or wider bearings."
        )
    _measure_ends(graph, found)
    return found


def snap_outside(context: Context, request: SnapRequest, excluded: Array, found: Snapped) -> Snap:
    """Snap one point, but to none of these sections. They stay open to its trips."""
    graph = context.graph
    narrowed = replace(graph, closed_sections=united(graph.closed_sections, excluded))
    snap(replace(context, graph=narrowed), request, found)
    if found.snaps[0, 0]["edge"] != NO_EDGE:
        list_open_ends(context, request.constraints, found)
    return read_snaps(found.snaps)[0]


def list_open_ends(context: Context, constraints: Array, found: Snapped) -> None:
    """Give one snap all the ends that these constraints leave it."""
    reopen(context.graph.snap_graph, context.open_roads(), constraints, found)
    _measure_ends(context.graph, found)


def _measure_ends(graph: QueryGraph, found: Snapped) -> None:
    """Snapping takes the time and the cost of a road to be spread evenly along it."""
    if len(graph.segment_times.first):
        time_ends(graph.weighted, graph.segment_times, graph.metric_name == "time", found.ends[: found.first_end[-1]])
    if graph.factors:
        add_extra_to_ends(graph.weighted, graph.factors, found.ends[: found.first_end[-1]])
    if graph.surcharges:
        graph.surcharges.add_to_ends(graph.network, found.ends[: found.first_end[-1]])


def waypoint_at(graph: QueryGraph, found: Snap) -> Waypoint:
    if found.edge == NO_EDGE:
        return Waypoint((math.nan, math.nan), math.nan, "")
    return Waypoint((found.lon / DEGREE, found.lat / DEGREE), found.distance_m, graph.read_text(found.name))
