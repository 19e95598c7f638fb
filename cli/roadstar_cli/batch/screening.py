"""Telling the user which rows will be empty, and why, before the long work begins."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np

from roadstar.arrays import Array
from roadstar.engine import Engine
from roadstar.queries.models import TableQuery
from roadstar.queries.parsing import parse
from roadstar.snapping.places import Places
from roadstar.snapping.spots import NO_EDGE
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.points import Points

log = logging.getLogger("roadstar")
_POINTS_AT_ONCE = 10_000


def screen(points: Points, engine: Engine, options: Mapping[str, Any]) -> int:
    """Log each row that needs attention, and count those that can have no routes."""
    faults = points.faults | _off_road(points.locations, engine, options)
    doubts = _doubtful_ids(points) | faults
    for index in sorted(doubts):
        log.warning("%s, %s, id %r: %s", points.path, points.place(index), points.ids[index][:40], doubts[index])
    if len(faults) == len(points.ids):
        raise BatchError(f"No point of {points.path} can be used. At {points.place(0)}, {faults[0]}")
    return len(faults)


def _doubtful_ids(points: Points) -> dict[int, str]:
    first_use: dict[str, int] = {}
    doubts = {}
    for index, label in enumerate(points.ids):
        if not label:
            doubts[index] = "the id is missing."
        elif first_use.setdefault(label, index) != index:
            doubts[index] = f"{points.place(first_use[label])} has the same id."
    return doubts


def _off_road(locations: Array, engine: Engine, options: Mapping[str, Any]) -> dict[int, str]:
    query = parse(TableQuery, {**options, "sources": [(0, 0)]})
    no_road = f"no usable {engine.profile(query.profile).name} road"
    no_road += "" if query.radius_m is None else f" within {query.radius_m:,g} m"
    lost = np.flatnonzero(~np.isnan(locations[:, 0]) & ~_snaps(locations, engine, options))
    look_swapped = _snaps(locations[lost, ::-1], engine, options)
    return {
        index: f"{tuple(locations[index].tolist())} has {no_road}."
        + (" Longitude and latitude look swapped." if swapped else "")
        for index, swapped in zip(lost.tolist(), look_swapped, strict=True)
    }


def _snaps(locations: Array, engine: Engine, options: Mapping[str, Any]) -> Array:
    snaps, on_earth = np.zeros(len(locations), bool), np.flatnonzero(np.abs(locations[:, 1]) <= 90)
    for first in range(0, len(on_earth), _POINTS_AT_ONCE):
        some = on_earth[first : first + _POINTS_AT_ONCE]
        query = parse(TableQuery, {**options, "sources": locations[some].tolist()})
        snaps[some] = Places(*engine.prepare(query), query, strict=False).records["edge"] != NO_EDGE
    return snaps
