"""A leg's annotations in OSRM's shape, with the two that navigation apps add."""

import math
from functools import lru_cache
from typing import Any

from roadstar.api.results import Annotations
from roadstar.core.units import KM_PER_MILE
from roadstar_service.rendering.segments import speeds_and_weights

_MPH_TOLERANCE = 0.05  # Limits are given to a tenth of a km/h.


def annotation_document(segments: Annotations, weight_per_second: float, options: dict[str, Any]) -> dict[str, Any]:
    names = options["annotations"]
    columns: dict[str, object] = {
        "duration": segments.durations_s,
        "distance": segments.distances_m,
        "nodes": segments.node_ids,
        "datasources": [0] * len(segments.durations_s),
        "congestion": segments.congestion,
        "maxspeed": list(map(_speed_limit, segments.speed_limits_kmh or ())),
    }
    if "speed" in names or "weight" in names:
        columns["speed"], columns["weight"] = speeds_and_weights(segments, weight_per_second)
    document = {name: columns[name] for name in names}
    if "maxspeed" in document:  # MapLibre finds its place among the limits by these.
        document["distance"] = segments.distances_m
    if "datasources" in document and "language" not in options:  # Ferrostar takes nothing but arrays.
        document["metadata"] = {"datasource_names": ["roadstar"]}
    return document


@lru_cache(256)
def _speed_limit(kmh: float | None) -> dict[str, Any]:
    """As it stands on the sign. One that is a whole number only in miles was given in those."""
    if kmh is None:
        return {"unknown": True}
    if kmh == math.inf:
        return {"none": True}
    mph = kmh / KM_PER_MILE
    if not kmh.is_integer() and abs(mph - round(mph)) < _MPH_TOLERANCE:
        return {"speed": round(mph), "unit": "mph"}
    return {"speed": round(kmh), "unit": "km/h"}
