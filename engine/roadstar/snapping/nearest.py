"""Answering a nearest query: where a route would start, and then the roads that lie further off."""

from roadstar.conditions import Conditions
from roadstar.queries.models import NearestQuery
from roadstar.results import NearbyRoad
from roadstar.snapping.places import Places, waypoints_at
from roadstar.snapping.snapper import snap, wishes_of
from roadstar.snapping.spots import NO_EDGE, Preferences, Spot, read_spots
from roadstar.workspace import Workspace


def nearby_roads(conditions: Conditions, workspace: Workspace, query: NearestQuery) -> list[NearbyRoad]:
    roads, edges = conditions.roads, conditions.profile.network.edges
    spots, found = _nearest_spots(conditions, workspace, query), []
    for spot, waypoint in zip(spots, waypoints_at(conditions, spots), strict=True):
        way_id, node_ids = roads.ways.id.item(edges.way[spot.edge]), roads.points.node_id[spot.point : spot.point + 2]
        found.append(NearbyRoad(waypoint.location, waypoint.distance_m, waypoint.name, way_id, node_ids.tolist()))
    return found


def _nearest_spots(conditions: Conditions, workspace: Workspace, query: NearestQuery) -> list[Spot]:
    spot = Places(conditions, workspace, query).spots[0]
    if query.count == 1:
        return [spot]
    # The search measures on a plane, and so a hair differently.
    beyond = Preferences(False, False, spot.distance_m * 0.99 - 0.2)
    found = snap(conditions, workspace, [query.point], wishes_of(query, conditions), beyond, query.count + 8)
    others = [other for other in read_spots(found) if other.edge not in (NO_EDGE, spot.edge)]
    further = [other for other in others if other.distance_m >= spot.distance_m]
    return [spot, *sorted(further, key=lambda other: other.distance_m)][: query.count]
