"""A model as a table of typical speeds. It names classes and OSM ids, so it outlives the map."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from roadstar.core.arrays import Array, distinct
from roadstar.core.units import HOURS_PER_DAY
from roadstar.graph.network import FERRY, Edges
from roadstar.graph.roads import Ways
from roadstar_preprocessing.learning import model as levels
from roadstar_preprocessing.learning.model import DAY_KINDS, POOLED_HOURS, Model, an_hour_in
from roadstar_preprocessing.speeds.table import CLASS_NAMES, MAX_FACTOR
from roadstar_preprocessing.speeds.week import SHORT_DAY_NAMES

_HEADER = "road_class,way,direction,day,hour,factor"
_DIRECTIONS = ("forward", "backward")
_MIN_FACTOR = 0.01
# A row is left out unless it differs by this share from what would hold without it.
_MIN_CHANGE, _MIN_HOURLY_CHANGE = 0.02, 0.05


def lines_of(model: Model, ways: Ways, edges: Edges, mode: str) -> Iterator[str]:
    more_header, more_cells = ("", "") if mode == "driving" else (",mode", f",{mode}")
    yield f"{_HEADER}{more_header}\n"
    for rows in (_of_the_map(model), _of_classes(model), _of_ways(model, ways, edges)):
        for cells, slowness in rows:
            yield f"{cells},{min(max(1 / slowness, _MIN_FACTOR), MAX_FACTOR):.3g}{more_cells}\n"


def _of_the_map(model: Model) -> Iterator[tuple[str, float]]:
    whole = model.effects[levels.WHOLE_MAP].values.item() * model.calibration
    yield "all,,,,", whole
    hours = dict(model.effects[levels.HOUR].items())
    for pooled_hour, effect in hours.items():
        yield f"all,,,{_pooled_cells(pooled_hour)}", whole * effect
    for hour, effect in model.effects[levels.DAY_AND_HOUR].items():
        if _differs(effect, _MIN_CHANGE):
            day, hour_of_day = divmod(hour, HOURS_PER_DAY)
            yield f"all,,,{SHORT_DAY_NAMES[day]},{hour_of_day}", whole * hours[levels.pooled(hour)] * effect


def _of_classes(model: Model) -> Iterator[tuple[str, float]]:
    classes = dict(model.effects[levels.CLASS].items())
    for road_class, effect in classes.items():
        yield f"{CLASS_NAMES[road_class]},,,,", effect
    for key, effect in model.effects[levels.CLASS_AND_HOUR].items():
        road_class, pooled_hour = divmod(key, POOLED_HOURS)
        if _differs(effect, _MIN_CHANGE):
            yield f"{CLASS_NAMES[road_class]},,,{_pooled_cells(pooled_hour)}", classes[road_class] * effect


def _of_ways(model: Model, ways: Ways, edges: Edges) -> Iterator[tuple[str, float]]:
    """Only a road that was seen has rows for some hours. So the table grows with the rides."""
    rows = distinct(edges.way[edges.flags & FERRY == 0]).astype(np.int64)
    nearby = model.slowness(levels.OF_A_PLACE, 2 * rows)
    for way, slowness in _chosen(_differs(nearby, _MIN_CHANGE), ways.id[rows], nearby):
        yield f",{way},both,,", slowness

    seen = model.effects[levels.ROAD].keys
    own = model.slowness((*levels.OF_A_PLACE, levels.ROAD), seen)
    for road, slowness in zip(seen.tolist(), own.tolist(), strict=True):
        yield f"{_road_cells(ways, road)},,", slowness
    for pooled_hour in model.effects[levels.HOUR].keys.tolist():
        hourly = model.slowness(levels.OF_A_ROAD_AND_HOUR, seen, an_hour_in(pooled_hour))
        for road, slowness in _chosen(_differs(hourly, _MIN_HOURLY_CHANGE), seen, own * hourly):
            yield f"{_road_cells(ways, road)},{_pooled_cells(pooled_hour)}", slowness


def _chosen(is_chosen: Array, names: Array, slowness: Array) -> Iterator[tuple[int, float]]:
    return zip(names[is_chosen].tolist(), slowness[is_chosen].tolist(), strict=True)


def _differs(effect: Any, share: float) -> Any:
    return np.abs(np.log(effect)) >= share


def _road_cells(ways: Ways, road: int) -> str:
    return f",{ways.id[road // 2]},{_DIRECTIONS[road % 2]}"


def _pooled_cells(pooled_hour: int) -> str:
    kind, hour = divmod(pooled_hour, HOURS_PER_DAY)
    return f"{DAY_KINDS[kind]},{hour}"
