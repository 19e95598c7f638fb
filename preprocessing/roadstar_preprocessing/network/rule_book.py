"""Numbering rules by the clock and their schedules, so that all roads that are alike share one."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import offsets
from roadstar.graph.roads import Texts
from roadstar.timing.rules import Rules, Variants
from roadstar.timing.schedules import Schedules
from roadstar_preprocessing.countries.locales import Locale
from roadstar_preprocessing.network.assembly import scaled_limits
from roadstar_preprocessing.profiles.access import NO_LIMITS, Limits
from roadstar_preprocessing.profiles.hours import follows_the_sun


class Variant(NamedTuple):
    """A row of `Variants`."""

    limits: Limits = NO_LIMITS
    local_limits: Limits = NO_LIMITS
    is_restricted: bool = False
    pace: float = 1
    preference: float = 1
    speed_limit: float = 0


class Rule(NamedTuple):
    schedules: tuple[str, ...]
    variants: tuple[Variant, ...]

    def when(self, holding: set[str]) -> Variant:
        return self.variants[sum(1 << bit for bit, hours in enumerate(self.schedules) if hours in holding)]


class RuleBook:
    def __init__(self) -> None:
        self._schedules: dict[tuple[str, Locale], int] = {}
        self._rules: dict[tuple[tuple[int, ...], tuple[Variant, ...]], int] = {}

    def number(self, rule: Rule, locale: Locale) -> int:
        schedules = tuple(self._schedule(hours, locale) for hours in rule.schedules)
        return self._rules.setdefault((schedules, rule.variants), len(self._rules))

    def schedules(self) -> Schedules:
        locales = [locale for _, locale in self._schedules]
        return Schedules(
            hours=Texts.of(["", *(hours for hours, _ in self._schedules)]),
            zone=np.array([locale.zone for locale in locales], np.uint16),
            country=np.array([locale.country for locale in locales], "S2"),
            location=np.array([locale.location for locale in locales], np.int32).reshape(-1, 2),
        )

    def rules(self) -> Rules:
        rows = [variant for _, variants in self._rules for variant in variants]
        limits, local_limits, is_restricted, *numbers = map(np.array, zip(*rows, strict=True))
        floats = (column.astype(np.float32) for column in numbers)
        return Rules(
            first_schedule=offsets(np.array([len(schedules) for schedules, _ in self._rules])),
            schedule=np.array([schedule for schedules, _ in self._rules for schedule in schedules], np.uint32),
            first_variant=offsets(np.array([len(variants) for _, variants in self._rules]))[:-1],
            variants=Variants(scaled_limits(limits), scaled_limits(local_limits), is_restricted, *floats),
        )

    def _schedule(self, hours: str, locale: Locale) -> int:
        if not follows_the_sun(hours):
            locale = locale._replace(location=(0, 0))
        return self._schedules.setdefault((hours, locale), len(self._schedules))
