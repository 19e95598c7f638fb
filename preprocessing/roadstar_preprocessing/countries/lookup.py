"""The country of each way, from its time zone. A territory with an ISO 3166 code is a country of its own."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.units import DEGREE
from roadstar_preprocessing.countries.time_zones import time_zones_at

NO_COUNTRY = ""
# Northern Vietnam shares Thailand's zone, and keeps the other side. Laos lies between them, and so does this
# line of equal longitude plus latitude.
_THAI_ZONE, _VIETNAM_BEYOND_DEGREES = "Asia/Bangkok", 122.75
_NAMES = {"GB": "United Kingdom", "RS": "Serbia or Kosovo"}  # Those two share a zone, and their rules.


class Countries(NamedTuple):
    point_code: Array  # ISO 3166, as two bytes; empty where there is no country

    def among(self, codes: Collection[str]) -> Array:
        return np.isin(self.point_code, [code.encode() for code in codes])

    def commonest_first(self) -> list[str]:
        codes, counts = np.unique(self.point_code.view(np.uint16), return_counts=True)
        return [code.decode() for code in codes[np.argsort(-counts, kind="stable")].view("S2").tolist() if code]


def countries_at(locations: Array) -> Countries:
    zones = time_zones_at(locations)
    zone_country = {zone: code for code, _, zone, *_ in _table("zone.tab")}
    point_code = np.array([zone_country.get(name, NO_COUNTRY) for name in zones.names], "S2")[zones.point_zone]
    if _THAI_ZONE in zones.names:
        is_beyond = locations.sum(axis=1, dtype=np.int64) > _VIETNAM_BEYOND_DEGREES * DEGREE
        point_code[is_beyond & (zones.point_zone == zones.names.index(_THAI_ZONE))] = "VN"
    return Countries(point_code)


def country_names(codes: list[str]) -> str:
    names = dict(_table("iso3166.tab")) | _NAMES
    return ", ".join(names[code] for code in codes)


@cache
def _table(name: str) -> list[list[str]]:
    lines = (files("tzdata") / "zoneinfo" / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]
