"""How much longer than built each road takes at each hour: its *slowness*, as a product of *effects*.

Effects run from the whole map down to one road at one hour. Each starts with some seconds of evidence that it is 1. So
a road that was seldom seen stays close to its class in its neighbourhood, and that to the whole map.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import DEGREE, HOURS_PER_DAY, HOURS_PER_WEEK
from roadstar.graph.network import LINK, Edges
from roadstar.graph.roads import ROAD_CLASSES, Roads

DAY_KINDS = ("Mo-Fr", "Sa", "Su")
_KIND_OF_DAY = np.array([0, 0, 0, 0, 0, 1, 2])
POOLED_HOURS = len(DAY_KINDS) * HOURS_PER_DAY
_DISTRICT_DEGREES, _NEIGHBOURHOOD_DEGREES = 0.02, 0.005  # of latitude: about 2 km, and 500 m
_LAST_MAIN_CLASS = ROAD_CLASSES.index("tertiary")
_ROUNDS = 12
_MIN_EFFECT, _MAX_EFFECT = 0.3, 10


class WayTraits(NamedTuple):
    """Each is a number for each way."""

    road_class: Array  # as in a table of speeds
    district: Array
    neighbourhood: Array  # Main roads and side streets have one each.


class RoadHours(NamedTuple):
    """Some roads, each at an hour of the week."""

    traits: WayTraits
    road: Array
    hour: Array

    @property
    def way(self) -> Array:
        return self.road // 2

    @property
    def pooled_hour(self) -> Array:
        pooled_hours: Array = pooled(self.hour)
        return pooled_hours


class Level(NamedTuple):
    key_of: Callable[[RoadHours], Array]
    prior_s: float


class Effect(NamedTuple):
    level: Level
    keys: Array  # in order
    values: Array

    def items(self) -> Iterator[tuple[int, float]]:
        return zip(self.keys.tolist(), self.values.tolist(), strict=True)

    def at(self, road_hours: RoadHours) -> Array:
        keys = self.level.key_of(road_hours)
        rows = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, self.values[rows], 1)


WHOLE_MAP = Level(lambda at: np.zeros_like(at.road), 1)
HOUR = Level(lambda at: at.pooled_hour, 300)
DAY_AND_HOUR = Level(lambda at: at.hour, 10_000)
CLASS = Level(lambda at: at.traits.road_class[at.way], 600)
CLASS_AND_HOUR = Level(lambda at: CLASS.key_of(at) * POOLED_HOURS + at.pooled_hour, 1000)
DISTRICT = Level(lambda at: at.traits.district[at.way], 2000)
NEIGHBOURHOOD = Level(lambda at: at.traits.neighbourhood[at.way], 1000)
ROAD = Level(lambda at: at.road, 100)
DISTRICT_AND_HOUR = Level(lambda at: DISTRICT.key_of(at) * POOLED_HOURS + at.pooled_hour, 3000)
ROAD_AND_HOUR = Level(lambda at: at.road * POOLED_HOURS + at.pooled_hour, 300)

OF_A_PLACE = DISTRICT, NEIGHBOURHOOD
OF_A_ROAD_AND_HOUR = DISTRICT_AND_HOUR, ROAD_AND_HOUR
_LEVELS = WHOLE_MAP, HOUR, DAY_AND_HOUR, CLASS, CLASS_AND_HOUR, *OF_A_PLACE, ROAD, *OF_A_ROAD_AND_HOUR


class Model(NamedTuple):
    traits: WayTraits
    effects: dict[Level, Effect]
    calibration: float = 1  # a further effect on all roads

    def slowness(self, levels: tuple[Level, ...], roads: Array, hour: int = 0) -> Array:
        road_hours = RoadHours(self.traits, roads, np.full(len(roads), hour))
        product: Array = np.prod([self.effects[level].at(road_hours) for level in levels], axis=0)
        return product


def pooled(hours: Any) -> Any:
    """The five weekdays share their hours. It takes one hour of the week, or an array."""
    return _KIND_OF_DAY[hours // HOURS_PER_DAY] * HOURS_PER_DAY + hours % HOURS_PER_DAY


def an_hour_in(pooled_hour: int) -> int:
    return int(np.argmax(pooled(np.arange(HOURS_PER_WEEK)) == pooled_hour))


def traits_of(roads: Roads, edges: Edges) -> WayTraits:
    ways = roads.ways
    road_class = ways.road_class.astype(np.int64)
    is_main = road_class <= _LAST_MAIN_CLASS
    road_class[edges.way[edges.flags & LINK > 0]] += len(ROAD_CLASSES)
    lon, lat = roads.points.location[(ways.first_point[:-1] + ways.first_point[1:]) // 2].T / DEGREE

    def cells(size: float) -> Array:
        row = np.floor(lat / size)
        column = np.floor(lon * np.cos(np.radians(row * size)) / size)
        return np.unique(row + 1j * column, return_inverse=True)[1]

    return WayTraits(road_class, cells(_DISTRICT_DEGREES), 2 * cells(_NEIGHBOURHOOD_DEGREES) + is_main)


def fit(traits: WayTraits, samples: Array) -> Model:
    """By backfitting: each effect in turn explains what the others leave."""
    road_hours = RoadHours(traits, samples["road"], samples["hour"].astype(np.int64))
    effects, groups, observed_s = {}, {}, {}
    for level in _LEVELS:
        keys, groups[level] = np.unique(level.key_of(road_hours), return_inverse=True)
        effects[level] = Effect(level, keys, np.ones(len(keys)))
        observed_s[level] = np.bincount(groups[level], samples["observed_s"])

    predicted_s = samples["built_s"].copy()
    for _ in range(_ROUNDS):
        for level, _, values in effects.values():
            without_s = np.bincount(groups[level], predicted_s) / values
            ratios = (observed_s[level] + level.prior_s) / (without_s + level.prior_s)
            fitted = ratios.clip(_MIN_EFFECT, _MAX_EFFECT)
            predicted_s *= (fitted / values)[groups[level]]
            values[:] = fitted
    return Model(traits, effects)
