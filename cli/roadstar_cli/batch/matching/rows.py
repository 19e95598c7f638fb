"""A match as rows of the output: one for each matching, or one for each stretch of a way."""

import math
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from shapely import LineString

from roadstar.api.results import Match, Matching
from roadstar.core.arrays import Array
from roadstar.graph.network import CLASS_FLAGS
from roadstar_cli.batch.formats import Row

_OF_ALL_ROWS: dict[str, type] = {"trace_id": str, "matching": int, "confidence": float}
_MEASURES: dict[str, type] = {"distance_m": float, "duration_s": float}
MATCHING_COLUMNS = (
    _OF_ALL_ROWS
    | _MEASURES
    | {"elapsed_s": float, "first_point": int, "last_point": int, "matched_points": int}
    | {f"{name}_m": float for name in CLASS_FLAGS}
    | {"warnings": str}
)
STRETCH_COLUMNS = (
    _OF_ALL_ROWS | _MEASURES | {"way_id": int, "direction": str, "name": str, "road_class": str, "classes": str}
)
_MAX_WARNINGS = 10  # in one cell


def matching_rows(label: str, match: Match, times: Array) -> Iterator[Row]:
    """Each has the warnings about the points up to its last, and the very last has the rest too."""
    points_of: list[list[int]] = [[] for _ in match.matchings]
    for point, tracepoint in enumerate(match.tracepoints):
        if tracepoint:
            points_of[tracepoint.matchings_index].append(point)
    warned_at = [warning.index for warning in match.warnings]
    cuts = [0, *(bisect_left(warned_at, points[-1]) for points in points_of[:-1]), len(warned_at)]

    for number, (matching, points) in enumerate(zip(match.matchings, points_of, strict=True)):
        elapsed_s = times.item(points[-1]) - times.item(points[0])
        warnings = [warning.detail for warning in match.warnings[cuts[number] : cuts[number + 1]]]
        if len(warnings) > _MAX_WARNINGS:
            warnings[_MAX_WARNINGS:] = [f"There are {len(warnings) - _MAX_WARNINGS:,} more."]
        values = (
            *(label, number, matching.confidence, matching.distance_m, matching.duration_s),
            *(None if math.isnan(elapsed_s) else round(elapsed_s, 3), points[0], points[-1], len(points)),
            *(*matching.class_distances_m.values(), " ".join(warnings)),
        )
        yield Row(values, LineString(_line_of(matching)), matching.elevations_m)


def stretch_rows(label: str, match: Match) -> Iterator[Row]:
    for number, matching in enumerate(match.matchings):
        line, heights = _line_of(matching), matching.elevations_m
        for each in (stretch for leg in matching.legs for stretch in leg.details or ()):
            values = (
                *(label, number, matching.confidence, each.distance_m, each.duration_s),
                *(each.way_id, each.direction, each.name, each.road_class, " ".join(each.classes)),
            )
            part = slice(each.from_index, each.to_index + 1)
            yield Row(values, LineString(line[part]), None if heights is None else heights[part])


def _line_of(matching: Matching) -> Array:
    return np.asarray(matching.coordinates)
