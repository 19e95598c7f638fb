"""A *schedule* is a value in the opening-hours syntax, in one place. At any moment it holds, or it does not."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.units import DEGREE
from roadstar.graph.roads import Texts
from roadstar.timing.zones import OffsetRun, TimeZones

if TYPE_CHECKING:
    from opening_hours import OpeningHours

_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)


class Schedules(NamedTuple):
    hours: Texts  # from text 1 on
    zone: Array  # uint16
    country: Array  # ISO 3166, for public holidays; empty where it has none
    location: Array  # int32 [schedule, (lon, lat)]: for the times of the sun


def parsed(schedules: Schedules, zones: TimeZones, number: int) -> "OpeningHours":
    from opening_hours import OpeningHours, UnknownCountryError  # type: ignore[attr-defined]

    lon, lat = (schedules.location[number] / DEGREE).tolist()
    zone, country = zones.zone(schedules.zone.item(number)), schedules.country.item(number).decode()
    # The library heeds the coordinates only if it may also look up the zone, though the one given wins.
    in_country = partial(OpeningHours, schedules.hours.read(number + 1), zone, coords=(lat, lon), auto_country=False)
    with suppress(UnknownCountryError):
        return in_country(country=country or None)
    return in_country()


def changes_of(hours: "OpeningHours", runs: list[OffsetRun]) -> Iterator[int]:
    """The seconds at which it starts to hold and stops, in turn. It follows the clocks through a repeated hour."""
    from opening_hours import State

    for start, stop, offset in runs:
        origin = _EPOCH + offset * _SECOND  # what the clocks would have shown at second 0
        for first, last, state, _ in hours.intervals(origin + start * _SECOND, origin + stop * _SECOND):
            if state == State.OPEN:
                for bound in (first, last):
                    yield min(max((bound.replace(tzinfo=None) - origin) // _SECOND, start), stop)
