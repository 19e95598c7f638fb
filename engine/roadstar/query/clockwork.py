"""What requests with a time need of one profile, whatever the traffic. Each part is made by the first that needs it."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.units import SECONDS_PER_DAY, TICKS_PER_SECOND
from roadstar.graph.network import Network
from roadstar.query.slow_cache import SlowCache
from roadstar.storage.graph import ProfileGraph
from roadstar.timing.calendar import Calendar, make_calendar
from roadstar.timing.durations import NO_RULE, Speeds, SpeedStates, least_durations
from roadstar.timing.live import NO_LIVE_CLOSURES, NO_LIVE_SPEEDS
from roadstar.timing.networks import always_paid, lenient_network, most_lenient
from roadstar.timing.passage import Barriers
from roadstar.timing.schedules import parsed
from roadstar.timing.zones import TimeZones, offset_runs

if TYPE_CHECKING:
    from opening_hours import OpeningHours

DAY = SECONDS_PER_DAY * TICKS_PER_SECOND
_REMEMBERED_CALENDARS = 32


class Days(NamedTuple):
    """One day, counted from 1970, and so many more on either side."""

    day: int
    further: int


class Clockwork:
    def __init__(self, profile: ProfileGraph, zones: TimeZones) -> None:
        self.profile = profile
        self.zones = zones
        self._calendars = SlowCache[Calendar](_REMEMBERED_CALENDARS)

    def calendar(self, days: Days, *, may_wait: bool) -> Calendar:
        return self._calendars.get((self.profile.name, days), partial(self._calendar, days), may_wait=may_wait)

    @cached_property
    def speeds(self) -> Speeds:
        clock, vertices = self.profile.clock_rules, self.profile.network.vertices
        typical, flags = self.profile.typical_speeds, self.profile.network.edges.flags
        vertex_rule = np.full(len(vertices.dart), NO_RULE, np.int32)
        vertex_rule[clock.vertices.item] = clock.vertices.rule
        return Speeds(vertices, frozen(vertex_rule), clock.rules, typical, NO_LIVE_SPEEDS, flags)

    @cached_property
    def barriers(self) -> Barriers:
        clock = self.profile.clock_rules
        is_judged = np.zeros(self.profile.metadata.arcs, np.bool_)
        is_judged[clock.arcs.item] = is_judged[clock.entries["arc"]] = True
        return frozen(Barriers(clock.arcs, clock.entries, always_paid(clock), is_judged, NO_LIVE_CLOSURES))

    @cached_property
    def lenient_network(self) -> Network:
        return lenient_network(self.profile.network, self.profile.clock_rules)

    @cached_property
    def least_pace(self) -> Array:
        """For each rule."""
        return most_lenient(self.profile.clock_rules.rules).pace

    @cached_property
    def least_preference(self) -> float:
        return float(self.lenient_network.vertices.preference.min(initial=1))

    @cached_property
    def least_durations(self) -> Array:
        """At any time of the week."""
        rows = np.arange(len(self.profile.typical_speeds.speed), dtype=np.uint8)
        states = SpeedStates(rows[:, None].repeat(self.zones.size, axis=1), np.zeros(len(rows), np.int64))
        return least_durations(self.speeds, states, self.least_pace)

    @cached_property
    def _schedules(self) -> list[tuple["OpeningHours", int]]:
        schedules = self.profile.clock_rules.schedules
        return [(parsed(schedules, self.zones, number), zone) for number, zone in enumerate(schedules.zone.tolist())]

    def _calendar(self, days: Days) -> Calendar:
        start, stop = (days.day - days.further) * SECONDS_PER_DAY, (days.day + 1 + days.further) * SECONDS_PER_DAY
        runs = [offset_runs(self.zones.zone(zone), start, stop) for zone in range(self.zones.size)]
        return make_calendar(runs, self._schedules, self.profile.typical_speeds.hour_row)
