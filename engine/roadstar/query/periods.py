"""From a request's time to the period that answers it: the shortest that is worth a metric of its own."""

import time
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from roadstar.api.queries import Query
from roadstar.core.arrays import Array, frozen
from roadstar.graph.metric import METRIC_NAMES, MetricName
from roadstar.graph.vehicles import sizes_of
from roadstar.query.allowance import allowances
from roadstar.query.baselines import Period, least_costs, snapshot
from roadstar.query.bounds import Deferred
from roadstar.query.budget import Budget
from roadstar.query.clockwork import DAY, Clockwork, Days
from roadstar.query.graph import QueryGraph, under_traffic
from roadstar.query.metric_provider import MetricProvider
from roadstar.query.slow_cache import SlowCache
from roadstar.query.timing import Timing, When
from roadstar.timing.calendar import NEVER, SLOT, SLOT_SECONDS, Calendar
from roadstar.timing.durations import Clock, Speeds, least_durations
from roadstar.timing.live import FULL_WEIGHT, NO_LIVE_TRAFFIC, LiveTraffic, read_reports
from roadstar.timing.networks import network_at
from roadstar.timing.passage import Traveller
from roadstar.timing.rules import variants_at
from roadstar.timing.windows import SpeedState, Window, as_arrays, state_in, windows_from
from roadstar.traffic.metric import Traffic

MAX_DAYS = 240  # So that a duration is still a 32-bit number of ticks.
_CALENDAR_DAYS = (1, 4, 16, 64, MAX_DAYS)
_REMEMBERED_WINDOWS = 1024


class Periods:
    """Those of one profile, under one state of traffic."""

    def __init__(
        self,
        clockwork: Clockwork,
        built: Mapping[MetricName, QueryGraph],
        cached_metrics: int,
        traffic: Traffic | None = None,
    ) -> None:
        self.clockwork = clockwork
        self._built = built
        self._cached_metrics = cached_metrics
        self._traffic = traffic
        self._calm = self  # the same, without traffic
        self._profile = clockwork.profile
        self._live = Deferred(self._read_traffic, is_quick=traffic is None)
        self._all_time = {metric: Deferred(partial(self._for_all_time, metric)) for metric in built}
        self._providers = SlowCache[MetricProvider](cached_metrics)
        self._metrics = SlowCache[QueryGraph](cached_metrics)
        self._allowance = allowances(self._profile.metadata.vertices)
        self._windows = lru_cache(_REMEMBERED_WINDOWS)(self._find_windows)
        self._own_sizes = frozen(sizes_of(self._profile.vehicle))

    def under(self, traffic: Traffic | None) -> "Periods":
        if traffic is None:
            return self._calm
        periods = Periods(self.clockwork, self._built, self._cached_metrics, traffic)
        periods._calm = self._calm
        return periods

    def for_route(
        self, query: Query, when: When, likely_span: int, budget: Budget
    ) -> Iterator[tuple[MetricProvider, Timing]]:
        """Ever longer ones, each for a route that has outlasted the one before."""
        clockwork, may_wait = self.clockwork, budget.may_customise
        for further in _CALENDAR_DAYS:
            calendar = clockwork.calendar(Days(when.moment // DAY, further), may_wait=may_wait)
            live = self._live.get(may_wait=may_wait)
            traveller = self._traveller(query, calendar, live)
            timing = Timing(when, traveller, clockwork.zones, further * DAY, NEVER, clockwork.least_preference)
            do_speeds_change = len(self._profile.typical_speeds.speed) > 1 or live.has_speeds
            if further == _CALENDAR_DAYS[0] and query.metric == "time" and do_speeds_change:
                yield from self._in_windows(query, timing, likely_span, budget)
            yield self._all_time[query.metric].get(may_wait=may_wait), timing

    def at(self, metric: MetricName, when: When, budget: Budget) -> MetricProvider:
        """A snapshot."""
        clock, may_wait = self._profile.clock_rules, budget.may_customise
        calendar = self.clockwork.calendar(Days(when.moment // DAY, _CALENDAR_DAYS[0]), may_wait=may_wait)
        live = self._live.get(may_wait=may_wait)
        state = state_in(calendar, when.first_tick // SLOT, _present_slot() if live.has_speeds else None)
        variants = variants_at(clock.rules, calendar, when.first_tick)
        is_closed = live.closures.until > when.first_tick
        key = metric, state, variants.tobytes(), np.count_nonzero(is_closed)

        def make() -> MetricProvider:
            in_force = clock.rules.variants.take(variants)
            network = network_at(self._profile.network, clock, in_force)
            durations = self._least_durations(frozenset([state]), in_force.pace)
            period = Period(key, network, durations, live.closures.only(is_closed).closure(network))
            built = self._built[metric]
            if state.live_weight == FULL_WEIGHT:
                built = replace(built, segment_times=live.speeds.times)
            return MetricProvider(snapshot(built, period, self._traffic, self._peers(metric)), self._metrics)

        return self._providers.get((self._profile.name, key), make, may_wait=may_wait)

    def _in_windows(
        self, query: Query, timing: Timing, likely_span: int, budget: Budget
    ) -> Iterator[tuple[MetricProvider, Timing]]:
        when, may_wait = timing.when, budget.may_customise
        present_slot = timing.traveller.clock.present_slot if self._live.get().has_speeds else None
        for states, far_end in self._windows(when.moment // DAY, when.first_tick // SLOT, present_slot, when.direction):
            key, span = (self._profile.name, states), abs(far_end - when.moment)
            if span < likely_span:
                continue
            allowance = self._allowance(states)
            # Under traffic, a metric may well be outdated before it has paid for itself.
            is_worth_making = query.needs_shortcuts or (self._traffic is None and self._providers.has_room)
            if allowance.settled > 0 and not (is_worth_making or key in self._providers):
                yield self._all_time["time"].get(may_wait=may_wait), replace(timing, allowance=allowance)
                if allowance.settled > 0:
                    return  # So it was the calendar that the route outlasted.
            provider = self._providers.get(key, partial(self._for_window, states), may_wait=may_wait)
            allowance.renew()  # for when the metric has been forgotten
            yield provider, replace(timing, period_span=span)

    def _find_windows(self, day: int, slot: int, present_slot: int | None, direction: int) -> list[Window]:
        calendar = self.clockwork.calendar(Days(day, _CALENDAR_DAYS[0]), may_wait=True)
        return windows_from(calendar, slot, present_slot, direction)

    def _for_window(self, states: frozenset[SpeedState]) -> MetricProvider:
        durations = self._least_durations(states, self.clockwork.least_pace)
        return self._with_least_costs("time", states, durations, self._peers("time"))

    def _for_all_time(self, metric: MetricName) -> MetricProvider:
        calm = durations = self.clockwork.least_durations
        if (live := self._live.get()).has_speeds:
            reported = live.speeds.duration
            durations = frozen(np.where(reported > 0, np.minimum(reported, calm), calm))
        is_as_calm = self._traffic and (metric == "distance" or np.array_equal(durations, calm))
        peers = [self._calm._all_time[metric].get().usual] if is_as_calm else []
        return self._with_least_costs(metric, "all time", durations, peers)

    def _with_least_costs(
        self, metric: MetricName, key: Hashable, durations: Array, peers: list[QueryGraph]
    ) -> MetricProvider:
        network, closures = self.clockwork.lenient_network, self._live.get().closures
        period = Period(key, network, durations, closures.only(closures.until == NEVER).closure(network))
        return MetricProvider(least_costs(self._built[metric], period, self._traffic, peers), self._metrics)

    def _peers(self, metric: MetricName) -> list[QueryGraph]:
        return [under_traffic(self._built[metric], self._traffic)] if self._traffic else []

    def _least_durations(self, states: frozenset[SpeedState], rule_pace: Array) -> Array:
        return least_durations(self._speeds(self._live.get()), as_arrays(states), rule_pace)

    def _speeds(self, live: LiveTraffic) -> Speeds:
        return self.clockwork.speeds._replace(live=live.speeds) if live.has_speeds else self.clockwork.speeds

    def _traveller(self, query: Query, calendar: Calendar, live: LiveTraffic) -> Traveller:
        sizes, barriers = self._own_sizes, self.clockwork.barriers
        if query.vehicle:
            sizes = frozen(sizes_of(self._profile.vehicle | query.vehicle.model_dump(exclude_none=True)))
        return Traveller(
            clock=Clock(self._speeds(live), calendar, _present_slot()),
            barriers=barriers._replace(expiring=live.expiring) if self._traffic else barriers,
            sizes=sizes,
            costs_time=query.metric == "time",
            penalty=self._profile.clock_rules.penalty.item(METRIC_NAMES.index(query.metric)),
        )

    def _read_traffic(self) -> LiveTraffic:
        if self._traffic is None:
            return NO_LIVE_TRAFFIC
        return read_reports(self._built["time"].roads, self._profile.network, self._traffic.reports)


def _present_slot() -> int:
    return int(time.time()) // SLOT_SECONDS
