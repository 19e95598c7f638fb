"""Results as the documents that `schema.py` describes."""

import math
from typing import Any

import orjson

from roadstar.api.results import Match, Matching, Route, Table, Trip, Waypoint, observed_speeds
from roadstar.languages.tags import catalogue_names
from roadstar.storage.manifest import Manifest
from roadstar_service.rendering.geometry import geometry_document

_SPEEDS_AT_ONCE = 2000


def route_document(route: Route, *, is_bare: bool = False) -> dict[str, Any]:
    """A bare one lacks what belongs to the whole reply."""
    document = {
        "duration_s": route.duration_s,
        "distance_m": route.distance_m,
        "cost": route.cost,
        "geometry": geometry_document(route),
        "legs": route.legs,
        "class_distances_m": route.class_distances_m,
    }
    if route.ascent_m is not None:
        document["ascent_m"], document["descent_m"] = route.ascent_m, route.descent_m
    if route.elevations_m is not None:
        document["elevations_m"] = route.elevations_m
    if route.departure:
        document["departure"], document["arrival"] = route.departure, route.arrival
    if is_bare:
        return document
    document["waypoints"], document["search"] = route.waypoints, route.search
    document["warnings"] = route.warnings
    document["alternatives"] = [route_document(other, is_bare=True) for other in route.alternatives]
    if route.trace is not None:
        document["trace"] = route.trace
    return document


def trip_document(trip: Trip) -> dict[str, Any]:
    return {"order": trip.order} | route_document(trip)


def match_document(match: Match) -> dict[str, Any]:
    matchings = list(map(_matching_document, match.matchings))
    return {"matchings": matchings, "tracepoints": match.tracepoints, "warnings": match.warnings}


def _matching_document(matching: Matching) -> dict[str, Any]:
    document = {"confidence": matching.confidence} | route_document(matching, is_bare=True)
    # As text, a run at a time: a long trace's speeds would take several times the memory as dictionaries.
    runs = (orjson.dumps(speeds)[1:-1] for speeds in observed_speeds(matching, _SPEEDS_AT_ONCE))
    document["legs"] = [*matching.legs]  # The reply takes its own list apart.
    return document | {"waypoints": matching.waypoints, "speeds": list(map(orjson.Fragment, runs))}


def table_document(table: Table) -> dict[str, Any]:
    return {
        "durations_s": table.durations_s,
        "distances_m": table.distances_m,
        "sources": _null_without_road(table.sources) if table.warnings else table.sources,
        "destinations": _null_without_road(table.destinations) if table.warnings else table.destinations,
        "warnings": table.warnings,
    }


def _null_without_road(waypoints: list[Waypoint]) -> list[Waypoint | None]:
    return [None if math.isnan(waypoint.distance_m) else waypoint for waypoint in waypoints]


def info_document(manifest: Manifest) -> dict[str, Any]:
    hidden: dict[str, Any] = dict.fromkeys(["files", "folder", "crc32"], True)
    hidden["profiles"] = {"__all__": {"max_ends", "heuristic_scales", "definition"}}
    document = manifest.model_dump(exclude=hidden)
    for name, profile in manifest.profiles.items():
        document["profiles"][name]["metrics"] = profile.metrics
    return document | {"build": build_of(manifest), "bytes": manifest.bytes, "languages": catalogue_names()}


def build_of(manifest: Manifest) -> str:
    return manifest.folder.removeprefix("build-")
