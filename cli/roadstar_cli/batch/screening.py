"""Telling the user which rows will be empty or moved, and why, before the long work begins."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from roadstar.api.parsing import parse
from roadstar.api.points import are_on_earth
from roadstar.api.queries import TableQuery
from roadstar.closures.pockets import STOPS
from roadstar.closures.relocation import relocated
from roadstar.closures.warnings import warnings_of
from roadstar.core.arrays import Array
from roadstar.engine import Engine
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import NO_EDGE
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.points import PointFile

log = logging.getLogger("roadstar")
_POINTS_AT_ONCE = 10_000


class _SnappedRows(NamedTuple):
    """Some rows, and their snaps, which hold until the next chunk is taken."""

    rows: Array
    context: Context
    query: TableQuery
    snapped: SnappedPoints

    @property
    def has_road(self) -> Array:
        found: Array = self.snapped.records["edge"] != NO_EDGE
        return found


def screen(points: PointFile, engine: Engine, options: Mapping[str, Any], *, strict: bool) -> int:
    """Log each row that needs attention, and count those that can have no routes."""
    has_road = np.zeros(len(points.locations), bool)
    moved: dict[int, str] = {}
    for chunk in _snapped_chunks(points.locations, engine, options):
        has_road[chunk.rows] = chunk.has_road
        moved |= _moved(chunk)

    faults = faults_at(np.flatnonzero(~has_road), points, engine, options)
    if strict and faults:
        raise BatchError(f"{points.row(min(faults))}: {faults[min(faults)]}")
    warnings = moved | _id_warnings(points) | faults
    for index in sorted(warnings):
        log.warning("%s: %s", points.row(index), warnings[index])
    if len(faults) == len(points.ids):
        raise BatchError(f"No point of {points.path} can be used. At {points.place(0)}, {faults[0]}")
    return len(faults)


def _id_warnings(points: PointFile) -> dict[int, str]:
    first_use: dict[str, int] = {}
    warnings = {}
    for index, label in enumerate(points.ids):
        if not label:
            warnings[index] = "the id is missing."
        elif first_use.setdefault(label, index) != index:
            warnings[index] = f"{points.place(first_use[label])} has the same id."
    return warnings


def faults_at(rows: Array, points: PointFile, engine: Engine, options: Mapping[str, Any]) -> dict[int, str]:
    """Why each of these rows has no road."""
    locations = points.locations
    query = parse(TableQuery, {**options, "sources": [(0, 0)]})
    no_road = f"no usable {engine.profile(query.profile).name} road"
    no_road += "" if query.radius_m is None else f" within {query.radius_m:,g} m"
    look_swapped = _have_roads(locations[rows, ::-1], engine, options)
    return {
        row: points.faults.get(row)
        or f"{tuple(locations[row].tolist())} has {no_road}." + " Longitude and latitude look swapped." * swapped
        for row, swapped in zip(rows.tolist(), look_swapped.tolist(), strict=True)
    }


def _have_roads(locations: Array, engine: Engine, options: Mapping[str, Any]) -> Array:
    has_road = np.zeros(len(locations), bool)
    for chunk in _snapped_chunks(locations, engine, options):
        has_road[chunk.rows] = chunk.has_road
    return has_road


def _moved(chunk: _SnappedRows) -> dict[int, str]:
    rows, context, query, snapped = chunk
    warnings = warnings_of(context, query, relocated(context, snapped, [STOPS] * len(rows)))
    return {
        rows.item(warning.index): warning.detail.replace(query.point_name(warning.index), "it", 1)
        for warning in warnings
    }


def _snapped_chunks(locations: Array, engine: Engine, options: Mapping[str, Any]) -> Iterator[_SnappedRows]:
    """The rows that are on earth, some at a time."""
    on_earth = np.flatnonzero(are_on_earth(locations))
    for first in range(0, len(on_earth), _POINTS_AT_ONCE):
        rows = on_earth[first : first + _POINTS_AT_ONCE]
        query = parse(TableQuery, {**options, "sources": locations[rows].tolist()})
        context = engine.held(query)
        context = context.entering() if context.entering else context
        yield _SnappedRows(rows, context, query, SnappedPoints(context, query, strict=False))
