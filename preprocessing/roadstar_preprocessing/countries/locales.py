"""What a time means where a road lies: its zone, its country's holidays, and its hours of daylight."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, members
from roadstar.core.units import DEGREE
from roadstar.graph.roads import Points, Roads, Texts
from roadstar.timing.zones import TimeZones
from roadstar_preprocessing.countries.lookup import countries_at
from roadstar_preprocessing.countries.time_zones import time_zones_at

_SUN_CELL = DEGREE // 4  # The sun crosses one in a minute.


class Locale(NamedTuple):
    zone: int
    country: bytes
    location: tuple[int, int]  # rounded


def zones_of(roads: Roads) -> TimeZones:
    """A way whose ends share a zone is taken to lie in it throughout."""
    first_point, location = roads.ways.first_point, roads.points.location
    at_ends = time_zones_at(location[np.concatenate([first_point[:-1], first_point[1:] - 1])]).point_zone
    crossing = np.flatnonzero(np.not_equal(*at_ends.reshape(2, -1)))
    points = np.union1d(first_point[:-1], members(first_point, crossing))

    found = time_zones_at(location[points])
    used, zone = np.unique(found.point_zone, return_inverse=True)
    starts_run = np.diff(zone, prepend=-1) != 0
    names = Texts.of(["", *(found.names[number] or "UTC" for number in used)])
    return frozen(TimeZones(names, points[starts_run].astype(np.uint32), zone[starts_run].astype(np.uint16)))


def locales_of(zones: TimeZones, points: Points, numbers: Array) -> list[Locale]:
    location = points.location[numbers]
    rounded = map(tuple, (np.rint(location / _SUN_CELL).astype(np.int64) * _SUN_CELL).tolist())
    return list(map(Locale, zones.of_points(numbers).tolist(), countries_at(location).point_code.tolist(), rounded))
