"""Results as the documents that `schema.py` describes."""

from typing import Any

from roadstar.api.results import Route, Table
from roadstar.storage.manifest import Manifest
from roadstar_service.rendering.geometry import geometry_document


def route_document(route: Route, *, is_alternative: bool = False) -> dict[str, Any]:
    document = {
        "duration_s": route.duration_s,
        "distance_m": route.distance_m,
        "cost": route.cost,
        "geometry": geometry_document(route),
        "legs": route.legs,
        "class_distances_m": route.class_distances_m,
    }
    if is_alternative:
        return document
    document["waypoints"], document["search"] = route.waypoints, route.search
    document["warnings"] = route.warnings
    document["alternatives"] = [route_document(other, is_alternative=True) for other in route.alternatives]
    if route.trace is not None:
        document["trace"] = route.trace
    return document


def table_document(table: Table) -> dict[str, Any]:
    return {
        "durations_s": table.durations_s,
        "distances_m": table.distances_m,
        "sources": table.sources,
        "destinations": table.destinations,
        "warnings": table.warnings,
    }


def info_document(manifest: Manifest) -> dict[str, Any]:
    hidden: dict[str, Any] = dict.fromkeys(["files", "folder", "layers", "crc32"], True)
    hidden["profiles"] = {"__all__": {"max_ends", "heuristic_scales", "definition"}}
    return manifest.model_dump(exclude=hidden) | {
        "build": manifest.folder.removeprefix("build-"),
        "bytes": manifest.bytes,
    }
