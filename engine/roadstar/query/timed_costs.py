"""The speeds and the closures that one profile has at each time, under one state of traffic."""

import time
from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from roadstar.api.queries import Query
from roadstar.core.arrays import Array, frozen
from roadstar.graph.metric import METRIC_NAMES, MetricName
from roadstar.graph.network import Network
from roadstar.graph.top_speed import Durations, slowed, top_pace
from roadstar.graph.vehicles import sizes_of
from roadstar.query.baselines import Period, least_costs, snapshot
from roadstar.query.bounds import Deferred
from roadstar.query.clockwork import Clockwork
from roadstar.query.graph import QueryGraph, under_traffic
from roadstar.query.metric_provider import Baseline, MetricProvider
from roadstar.timing.calendar import NEVER, SLOT, SLOT_SECONDS, Calendar
from roadstar.timing.durations import Clock, Speeds, least_durations
from roadstar.timing.live import FULL_WEIGHT, NO_LIVE_TRAFFIC, LiveSpeeds, LiveTraffic, read_reports
from roadstar.timing.networks import network_at
from roadstar.timing.passage import Traveller
from roadstar.timing.rules import variants_at
from roadstar.timing.windows import SpeedState, as_arrays, state_in
from roadstar.traffic.metric import Traffic

_REMEMBERED_TOP_SPEEDS = 4


class Instant(NamedTuple):
    """All that holds at some moment. Moments at which that is the same share a snapshot."""

    speeds: SpeedState
    variants: bytes  # int64, one for each rule
    closed_until: int  # The closures that hold are those that expire no sooner.


class TimedCosts:
    def __init__(self, clockwork: Clockwork, built: Mapping[MetricName, QueryGraph], traffic: Traffic | None) -> None:
        self.clockwork = clockwork
        self.built = built
        self.traffic = traffic
        self._profile = profile = clockwork.profile
        self._own_sizes = frozen(sizes_of(profile.vehicle))
        self.live = Deferred(lambda: NO_LIVE_TRAFFIC, is_quick=True)
        if traffic:
            self.live = Deferred(partial(read_reports, built["time"].roads, profile.network, traffic.reports))
        self._slowed_live_speeds = lru_cache(_REMEMBERED_TOP_SPEEDS)(partial(_slowed, profile.network, self.live))

    @property
    def do_speeds_change(self) -> bool:
        return len(self._profile.typical_speeds.speed) > 1 or self.live.get().has_speeds

    @property
    def present_slot(self) -> int | None:
        """None where there are no live speeds, so that it makes no difference."""
        return int(time.time()) // SLOT_SECONDS if self.live.get().has_speeds else None

    def traveller(self, query: Query, calendar: Calendar) -> Traveller:
        sizes, speeds, barriers = self._own_sizes, self._speeds, self.clockwork.barriers
        if query.vehicle:
            sizes = frozen(sizes_of(self._profile.vehicle | query.vehicle.sizes))
            if pace := top_pace(query.vehicle.top_speed_kmh):
                speeds = speeds._replace(live=self._slowed_live_speeds(pace), top_pace=pace)
        return Traveller(
            clock=Clock(speeds, calendar, self.present_slot or 0),
            barriers=barriers._replace(expiring=self.live.get().expiring) if self.traffic else barriers,
            sizes=sizes,
            costs_time=query.metric == "time",
            penalty=self._profile.clock_rules.penalty.item(METRIC_NAMES.index(query.metric)),
        )

    def instant(self, calendar: Calendar, moment: int) -> Instant:
        until = self.live.get().expiring.until
        return Instant(
            speeds=state_in(calendar, moment // SLOT, self.present_slot),
            variants=variants_at(self._profile.clock_rules.rules, calendar, moment).tobytes(),
            closed_until=int(until[until > moment].min(initial=NEVER)),
        )

    def at(self, metric: MetricName, instant: Instant) -> Baseline:
        clock, live, built = self._profile.clock_rules, self.live.get(), self.built[metric]
        in_force = clock.rules.variants.take(np.frombuffer(instant.variants, np.int64))
        network = network_at(self._profile.network, clock, in_force)
        durations = least_durations(self._speeds, as_arrays(frozenset([instant.speeds])), in_force.pace)
        closure = live.closures.only(live.closures.until >= instant.closed_until).closure(network)
        if instant.speeds.live_weight == FULL_WEIGHT:
            built = replace(built, segment_times=live.speeds.times)
        return snapshot(built, Period(instant, network, durations, closure), self.traffic, self._peers(metric))

    def in_window(self, states: frozenset[SpeedState]) -> Baseline:
        durations = least_durations(self._speeds, as_arrays(states), self.clockwork.least_pace)
        return self._least_costs("time", states, durations, self._peers("time"))

    def for_all_time(self, metric: MetricName, calm: Deferred[MetricProvider] | None) -> Baseline:
        """`calm` is the same without traffic. Its hierarchy still serves, unless some road is now faster than ever."""
        durations = usual = self.clockwork.least_durations
        if (live := self.live.get()).has_speeds:
            reported = live.speeds.duration
            durations = frozen(np.where(reported > 0, np.minimum(reported, usual), usual))
        peers = [calm.get().usual] if calm and (metric == "distance" or np.array_equal(durations, usual)) else []
        return self._least_costs(metric, "all time", durations, peers)

    def _least_costs(self, metric: MetricName, key: Hashable, durations: Array, peers: list[QueryGraph]) -> Baseline:
        network, closures = self.clockwork.lenient_network, self.live.get().closures
        period = Period(key, network, durations, closures.only(closures.until == NEVER).closure(network))
        return least_costs(self.built[metric], period, self.traffic, peers)

    def _peers(self, metric: MetricName) -> list[QueryGraph]:
        return [under_traffic(self.built[metric], self.traffic)] if self.traffic else []

    @property
    def _speeds(self) -> Speeds:
        live = self.live.get()
        return self.clockwork.speeds._replace(live=live.speeds) if live.has_speeds else self.clockwork.speeds


def _slowed(network: Network, traffic: Deferred[LiveTraffic], pace: float) -> LiveSpeeds:
    live = traffic.get()
    if not live.has_speeds:
        return live.speeds
    whole, times = slowed(network, Durations(*live.speeds), pace)
    return frozen(LiveSpeeds(np.where(live.speeds.duration > 0, whole, 0), times))
