"""Distances as a person would say them."""

from bisect import bisect_left
from typing import NamedTuple

from roadstar.api.queries import VoiceUnits

_METRES = {"metre": 1, "kilometre": 1000, "foot": 0.3048, "yard": 0.9144, "mile": 1609.344}


class Distance(NamedTuple):
    number: float
    unit: str

    @property
    def metres(self) -> float:
        return self.number * _METRES[self.unit]


def _ladder(**numbers: list[float]) -> list[Distance]:
    return [Distance(number, unit) for unit, listed in numbers.items() for number in listed]


_MILES: list[float] = [0.25, 0.5, 0.75, 1, 1.5, 2]
# The distances at which a manoeuvre may be announced. Further ones are whole numbers of the last unit.
_LADDERS: dict[VoiceUnits, list[Distance]] = {
    "metric": _ladder(metre=[20, 30, 50, 70, 100, 150, 200, 250, *range(300, 1000, 100)], kilometre=[1, 1.5, 2]),
    "imperial": _ladder(foot=[50, 100, 150, *range(200, 1100, 100)], mile=_MILES),
    "british_imperial": _ladder(yard=[20, 30, 50, 70, 100, 150, 200, 250, 300], mile=_MILES),
}
_RUNGS = {units: [(rung.metres, rung) for rung in ladder] for units, ladder in _LADDERS.items()}
_UNITS_OF_REGIONS: dict[str, VoiceUnits] = {"US": "imperial", "GB": "british_imperial"}


def usual_units(tag: str) -> VoiceUnits:
    return _UNITS_OF_REGIONS.get(tag.partition("-")[2], "metric")


def round_distance(metres: float, units: VoiceUnits) -> Distance:
    furthest = _LADDERS[units][-1]
    if metres > furthest.metres:
        return Distance(round(metres / _METRES[furthest.unit]), furthest.unit)
    rungs = _RUNGS[units]
    above = max(bisect_left(rungs, (metres,)), 1)
    (low_m, low), (high_m, high) = rungs[above - 1 : above + 1]
    return low if metres - low_m < high_m - metres else high
