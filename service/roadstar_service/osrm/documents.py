"""Results in OSRM's shapes."""

from dataclasses import replace
from typing import Any

import numpy as np

from roadstar.api.queries import TableQuery
from roadstar.api.results import Leg, Match, NearbyRoads, Notice, Route, Table, Trip, Waypoint
from roadstar.core.arrays import Array
from roadstar.core.sphere import metres_between
from roadstar.core.units import DEGREE
from roadstar.guidance.step_table import TabledLeg
from roadstar_service.osrm.annotations import annotation_document
from roadstar_service.osrm.errors import OsrmError
from roadstar_service.osrm.steps import Document, step_documents, weight_per_second_of
from roadstar_service.osrm.translation import TableCall, TripCall
from roadstar_service.rendering.geometry import geometry_document

_FALLBACK_CELLS_AT_ONCE = 100_000


def routes_document(best: Route, options: dict[str, Any]) -> Document:
    routes = [_route_document(route, options) for route in (best, *best.alternatives)]
    document: Document = {"code": "Ok", "routes": routes}
    if not options.get("skip_waypoints"):
        document["waypoints"] = list(map(_waypoint_document, best.waypoints))
    if best.warnings:
        document["warnings"] = best.warnings
    return document


def trip_document(trip: Trip, call: TripCall) -> Document:
    _, options, coordinate_of_point = call
    document: Document = {"code": "Ok", "trips": [_route_document(trip, options)]}
    if not options.get("skip_waypoints"):
        place_of = {coordinate_of_point[point]: place for place, point in enumerate(trip.order)}
        places = (place_of[coordinate] for coordinate in range(len(trip.order)))
        document["waypoints"] = [_stop_document(trip.waypoints[place], place) for place in places]
    if trip.warnings:
        document["warnings"] = _by_coordinate(trip.warnings, coordinate_of_point)
    return document


def _stop_document(waypoint: Waypoint, place: int) -> Document:
    """R's package picks these by their positions."""
    return {
        "waypoint_index": place,
        "trips_index": 0,
        "location": waypoint.location,
        "name": waypoint.name,
        "distance": waypoint.distance_m,
        "hint": "",
    }


def match_document(match: Match, options: dict[str, Any]) -> Document:
    stops = options.get("waypoints")
    if stops and (len(match.matchings) > 1 or not all(match.tracepoints[stop] for stop in stops)):
        raise OsrmError("NoMatch", f"No one matching has all the waypoints. {match.warnings[0].detail}")
    matchings = [{"confidence": each.confidence} | _route_document(each, options) for each in match.matchings]
    document: Document = {"code": "Ok", "matchings": matchings}
    if not options.get("skip_waypoints"):
        place_of = {id(stop): place for each in match.matchings for place, stop in enumerate(each.waypoints)}
        document["tracepoints"] = [
            point
            and {
                "waypoint_index": place_of.get(id(point)),
                "matchings_index": point.matchings_index,
                "alternatives_count": point.alternatives_count,
                "location": point.location,
                "name": point.name,
                "distance": point.distance_m,
                "hint": "",
            }
            for point in match.tracepoints
        ]
    return document


def nearest_document(roads: NearbyRoads, options: dict[str, Any]) -> Document:
    document: Document = {"code": "Ok"}
    if not options.get("skip_waypoints"):
        document["waypoints"] = [_waypoint_document(road) | {"nodes": road.node_ids} for road in roads]
    if roads.warnings:
        document["warnings"] = roads.warnings
    return document


def _by_coordinate(warnings: list[Notice], coordinate_of_point: list[int]) -> list[Notice]:
    return [replace(warning, index=coordinate_of_point[warning.index]) for warning in warnings]


def _waypoint_document(waypoint: Waypoint) -> Document:
    # Clients hand hints back unread. Leaflet Routing Machine needs the key to be a string.
    return {"hint": "", "location": waypoint.location, "name": waypoint.name, "distance": waypoint.distance_m}


def _route_document(route: Route, options: dict[str, Any]) -> Document:
    overview = options.get("overview")
    legs = [_leg_document(leg, options) for leg in route.legs]
    document = {
        "legs": legs,
        "weight_name": "routability",
        "weight": route.cost,
        "duration": route.duration_s,
        "distance": route.distance_m,
    }
    if "language" in options:
        document["voiceLocale"] = options["language"]
    if route.departure:
        document["departure"], document["arrival"] = route.departure, route.arrival
        for leg_document, timed in zip(legs, route.legs, strict=True):
            leg_document["departure"], leg_document["arrival"] = timed.departure, timed.arrival
    if overview == "by_legs":
        for leg, geometry in zip(legs, route.leg_geometries, strict=True):
            leg["geometry"] = geometry
    elif overview != "false":
        document["geometry"] = geometry_document(route)
    return document


def _leg_document(leg: Leg, options: dict[str, Any]) -> Document:
    document = {
        "steps": step_documents(leg, options) if isinstance(leg, TabledLeg) else [],
        "summary": leg.summary,
        "weight": leg.cost,
        "duration": leg.duration_s,
        "distance": leg.distance_m,
    }
    if leg.annotations:
        document["annotation"] = annotation_document(leg.annotations, weight_per_second_of(leg), options)
    return document


def table_document(table: Table, call: TableCall) -> Document:
    query, options, coordinate_of_point = call
    document: Document = {"code": "Ok"}
    durations, distances = table.durations_s, table.distances_m
    if "fallback_speed" in options:
        document["fallback_speed_cells"] = _fill_with_fallback(table, query, options)
    if "scale_factor" in options:
        durations *= options["scale_factor"]
        durations.round(2, out=durations)
    for name in options.get("annotations") or ["duration"]:
        document[f"{name}s"] = durations if name == "duration" else distances
    if not options.get("skip_waypoints"):
        document["sources"] = list(map(_waypoint_document, table.sources))
        document["destinations"] = list(map(_waypoint_document, table.destinations))
    if table.warnings:
        document["warnings"] = _by_coordinate(table.warnings, coordinate_of_point)
    return document


def _fill_with_fallback(table: Table, query: TableQuery, options: dict[str, Any]) -> Array:
    """Give each cell that has no route a straight line, and list those cells."""
    sources, destinations = query.sources, query.destinations or query.sources
    if options.get("fallback_coordinate") == "snapped":
        sources = [waypoint.location for waypoint in table.sources]
        destinations = [waypoint.location for waypoint in table.destinations]
    starts, ends = np.array(sources) * DEGREE, np.array(destinations) * DEGREE
    cells = np.argwhere(np.isnan(table.durations_s)).astype(np.int32, order="C")
    for first in range(0, len(cells), _FALLBACK_CELLS_AT_ONCE):
        rows, columns = cells[first : first + _FALLBACK_CELLS_AT_ONCE].T
        metres = metres_between(*starts[rows].T, *ends[columns].T).round(2)
        table.distances_m[rows, columns] = metres
        table.durations_s[rows, columns] = (metres / options["fallback_speed"]).round(2)
    return cells
