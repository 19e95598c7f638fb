"""Answering a nearest query: where a route would start, and then the roads that lie further off."""

from roadstar.api.queries import NearestQuery
from roadstar.api.results import NearbyRoad, NearbyRoads
from roadstar.closures.pockets import Role
from roadstar.closures.relocation import relocated
from roadstar.closures.warnings import warnings_of
from roadstar.query.context import Context
from roadstar.query.graph import QueryGraph
from roadstar.query.snapped_points import SnappedPoints
from roadstar.query.snapping import snap, snap_request, waypoint_at
from roadstar.spatial.snaps import NO_EDGE, Snap, SnapPolicy, read_snaps

# The search measures on a plane, and so a hair differently. It starts this much nearer, and finds a few to spare.
_SLACK_FACTOR, _SLACK_M = 0.99, 0.2
_SPARE_SNAPS = 8


def plan_nearest(context: Context, query: NearestQuery) -> NearbyRoads:
    graph = context.graph
    may_be_cut_off = query.avoid or query.vehicle or (graph.traffic and graph.traffic.closure.size)
    if query.count == 1 and not may_be_cut_off:  # Most such queries need nothing but the snap.
        (found,) = read_snaps(snap(context, snap_request(context, query)).snaps)
        if found.edge != NO_EDGE and not found.is_moved:
            return NearbyRoads([_nearby_road(graph, found)])

    snapped = SnappedPoints(context, query)
    if snapped.closed_snaps or may_be_cut_off:
        snapped = relocated(context, snapped, [Role.LEAVES])
    roads = NearbyRoads([_nearby_road(graph, found) for found in _nearest_snaps(context, query, snapped)])
    roads.warnings = warnings_of(context, query, snapped)
    return roads


def _nearest_snaps(context: Context, query: NearestQuery, snapped: SnappedPoints) -> list[Snap]:
    (first,) = snapped.snaps
    if query.count == 1:
        return [first]
    beyond_first = SnapPolicy(min_distance_m=first.distance_m * _SLACK_FACTOR - _SLACK_M)
    request = snapped.request._replace(policy=beyond_first)
    room = context.workspace.new_room_for_snaps(1, query.count + _SPARE_SNAPS)
    further = [
        other
        for other in read_snaps(snap(context, request, room).snaps)
        if other.edge not in (NO_EDGE, first.edge) and other.distance_m >= first.distance_m
    ]
    return [first, *sorted(further, key=lambda other: other.distance_m)][: query.count]


def _nearby_road(graph: QueryGraph, found: Snap) -> NearbyRoad:
    roads = graph.roads
    waypoint = waypoint_at(graph, found)
    way_id = roads.ways.id.item(graph.network.edges.way.item(found.edge))
    node_ids = roads.points.node_id[found.point : found.point + 2].tolist()
    return NearbyRoad(waypoint.location, waypoint.distance_m, waypoint.name, way_id, node_ids)
