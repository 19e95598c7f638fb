"""Rules by the clock. A *rule* has some schedules, and a *variant* for each choice of those that hold.

A variant says all that the clock can change of a road, a barrier or a turn. The network itself has what holds for
a request that gives no time, in which a road that opens only at certain times has the limit CLOSED.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel
from roadstar.graph.network import SIZE_NAMES
from roadstar.graph.roads import Texts
from roadstar.timing.calendar import Calendar, changes_until
from roadstar.timing.schedules import Schedules

CLOCK_RULES_LAYER = "clock rules"

# A turn whose penalty for entering a restricted road depends on the clock.
ENTRY = record_type(
    arc=np.uint32,
    tail_rule=np.uint32,
    head_rule=np.uint32,
    node_rule=np.uint32,
    is_u_turn=np.uint16,
    is_usually_paid=np.uint16,
)


class Variants(NamedTuple):
    limits: Array  # int32 [variant, size]
    local_limits: Array
    is_restricted: Array  # bool
    pace: Array  # float32: a factor on a vertex's own
    preference: Array  # likewise
    speed_limit: Array  # float32: km/h, to report; 0 where it is the way's usual one

    def take(self, rows: Array) -> "Variants":
        return Variants._make(column[rows] for column in self)


class Rules(NamedTuple):
    """A rule's variants follow one another. Bit i of a variant's place is set where schedule i holds."""

    first_schedule: Array  # uint32 [rule + 1]
    schedule: Array  # uint32
    first_variant: Array  # uint32 [rule]
    variants: Variants


class Ruled(NamedTuple):
    """Vertices or arcs, in order, each with a rule. An arc may be listed several times."""

    item: Array  # uint32
    rule: Array  # uint32


class ClockRules(NamedTuple):
    schedules: Schedules
    rules: Rules
    vertices: Ruled
    arcs: Ruled
    entries: Array  # ENTRY, in order
    penalty: Array  # int32: for an entry, in ticks and in centimetres
    # As in `Edges`, but with every road open. Both are empty where no rule opens one.
    component: Array
    isolation: Array


_NONE = np.empty(0, np.uint32)
_NO_LIMITS = np.empty((0, len(SIZE_NAMES)), np.int32)
_NO_FLOATS = np.empty(0, np.float32)
_NO_VARIANTS = Variants(_NO_LIMITS, _NO_LIMITS, _NONE > 0, _NO_FLOATS, _NO_FLOATS, _NO_FLOATS)
NO_CLOCK_RULES = frozen(
    ClockRules(
        schedules=Schedules(Texts.of([""]), np.empty(0, np.uint16), np.empty(0, "S2"), np.empty((0, 2), np.int32)),
        rules=Rules(np.zeros(1, np.uint32), _NONE, _NONE, _NO_VARIANTS),
        vertices=Ruled(_NONE, _NONE),
        arcs=Ruled(_NONE, _NONE),
        entries=np.empty(0, ENTRY),
        penalty=np.zeros(2, np.int32),
        component=_NONE,
        isolation=np.empty(0, np.uint16),
    )
)


def variants_at(rules: Rules, calendar: Calendar, moment: int) -> Array:
    """One for each rule."""
    chosen = np.empty(len(rules.first_variant), np.int64)
    _choose_variants(rules, calendar, moment, chosen)
    return chosen


@kernel
def _choose_variants(rules: Rules, calendar: Calendar, moment: int, chosen: Array) -> None:
    for rule in range(len(chosen)):
        chosen[rule] = variant_at(rules, calendar, rule, moment)


@inline
def schedules_of(rules: Rules, rule: int) -> range:
    """Rows of `rules.schedule`."""
    return range(int64(rules.first_schedule[rule]), int64(rules.first_schedule[rule + 1]))


@inline
def variant_at(rules: Rules, calendar: Calendar, rule: int, moment: int) -> int:
    variant = int64(rules.first_variant[rule])
    for bit, row in enumerate(schedules_of(rules, rule)):
        variant += (changes_until(calendar, rules.schedule[row], moment) & 1) << bit
    return variant


@inline
def exceeds(sizes: Array, limits: Array) -> bool:
    is_too_large = False
    for column in range(len(limits)):
        is_too_large |= limits[column] < sizes[column]
    return is_too_large
