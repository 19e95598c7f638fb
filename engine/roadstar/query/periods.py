"""From a request's time to the period that answers it: the shortest that is worth a metric of its own."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Self, TypeAlias

from roadstar.api.queries import Query
from roadstar.graph.metric import MetricName
from roadstar.query.allowance import allowances
from roadstar.query.bounds import Deferred
from roadstar.query.budget import Budget
from roadstar.query.clockwork import DAY, Clockwork, Days
from roadstar.query.graph import QueryGraph
from roadstar.query.metric_provider import Baseline, MetricProvider
from roadstar.query.slow_cache import SlowCache
from roadstar.query.timed_costs import TimedCosts
from roadstar.query.timing import Timing, When
from roadstar.timing.calendar import NEVER, SLOT, Calendar
from roadstar.timing.windows import Window, windows_from
from roadstar.traffic.metric import Traffic

MAX_DAYS = 240  # So that a duration is still a 32-bit number of ticks.
_CALENDAR_DAYS = (1, 4, 16, 64, MAX_DAYS)
_PERIODS_PER_CACHED_METRIC = 2  # Routes that set out in one hour need several.
_REMEMBERED_WINDOWS = 1024
_AllTime: TypeAlias = Mapping[MetricName, Deferred[MetricProvider]]


class Periods:
    """Those of one profile, under one state of traffic. Nothing in it refers back, so it is freed with its engine."""

    def __init__(self, costs: TimedCosts, cached_metrics: int, calm: _AllTime | None = None) -> None:
        self.clockwork = costs.clockwork
        self._costs = costs
        self._cached_metrics = cached_metrics
        self._name = self.clockwork.profile.name
        self._providers = SlowCache[MetricProvider](_PERIODS_PER_CACHED_METRIC * cached_metrics)
        self._metrics = metrics = SlowCache[QueryGraph](cached_metrics)
        self._allowance = allowances(self.clockwork.profile.metadata.vertices)
        self._windows = lru_cache(_REMEMBERED_WINDOWS)(partial(_find_windows, self.clockwork))

        def for_all_time(metric: MetricName) -> MetricProvider:
            return MetricProvider(costs.for_all_time(metric, calm[metric] if calm else None), metrics)

        self._all_time = {metric: Deferred(partial(for_all_time, metric)) for metric in costs.built}
        self._calm = calm or self._all_time  # the same, without traffic

    def under(self, traffic: Traffic | None) -> Self:
        return type(self)(TimedCosts(self.clockwork, self._costs.built, traffic), self._cached_metrics, self._calm)

    def for_route(
        self, query: Query, when: When, likely_span: int, budget: Budget
    ) -> Iterator[tuple[MetricProvider, Timing]]:
        """Ever longer ones, each for a route that has outlasted the one before."""
        clockwork, costs = self.clockwork, self._costs
        for days in _CALENDAR_DAYS:
            traveller = costs.traveller(query, self._calendar(when, days, budget))
            timing = Timing(when, traveller, clockwork.zones, days * DAY, NEVER, clockwork.least_preference)
            if days == _CALENDAR_DAYS[0] and query.metric == "time" and costs.do_speeds_change:
                yield from self._in_windows(query, timing, likely_span, budget)
            yield self._all_time[query.metric].get(may_wait=budget.may_customise), timing

    def at(self, metric: MetricName, when: When, budget: Budget) -> MetricProvider:
        """A snapshot."""
        instant = self._costs.instant(self._calendar(when, _CALENDAR_DAYS[0], budget), when.first_tick)
        return self._provider((metric, instant), partial(self._costs.at, metric, instant), budget)

    def _calendar(self, when: When, days: int, budget: Budget) -> Calendar:
        self._costs.live.get(may_wait=budget.may_customise)
        return self.clockwork.calendar(Days(when.moment // DAY, days), may_wait=budget.may_customise)

    def _in_windows(
        self, query: Query, timing: Timing, likely_span: int, budget: Budget
    ) -> Iterator[tuple[MetricProvider, Timing]]:
        when, costs = timing.when, self._costs
        present_slot = timing.traveller.clock.present_slot or None
        for states, far_end in self._windows(when.moment // DAY, when.first_tick // SLOT, present_slot, when.direction):
            span, allowance = abs(far_end - when.moment), self._allowance(states)
            if span < likely_span:
                continue
            # Under traffic, a metric may well be outdated before it has paid for itself.
            is_worth_making = query.needs_shortcuts or (costs.traffic is None and self._providers.has_room)
            if allowance.settled > 0 and not (is_worth_making or (self._name, states) in self._providers):
                yield self._all_time["time"].get(may_wait=budget.may_customise), replace(timing, allowance=allowance)
                if allowance.settled > 0:
                    return  # So it was the calendar that the route outlasted.
            provider = self._provider(states, partial(costs.in_window, states), budget)
            allowance.renew()  # for when the metric has been forgotten
            yield provider, replace(timing, period_span=span)

    def _provider(self, key: Hashable, make: Callable[[], Baseline], budget: Budget) -> MetricProvider:
        return self._providers.get(
            (self._name, key), lambda: MetricProvider(make(), self._metrics), may_wait=budget.may_customise
        )


def _find_windows(clockwork: Clockwork, day: int, slot: int, present_slot: int | None, direction: int) -> list[Window]:
    return windows_from(clockwork.calendar(Days(day, _CALENDAR_DAYS[0]), may_wait=True), slot, present_slot, direction)
