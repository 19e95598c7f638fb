"""What a route with a time works with, apart from its graph."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from roadstar.graph.paths import Path
from roadstar.query.allowance import Allowance
from roadstar.timing.durations import FORWARDS
from roadstar.timing.passage import Traveller
from roadstar.timing.zones import TimeZones


class When(NamedTuple):
    moment: int
    direction: int  # FORWARDS from a departure, or BACKWARDS from an arrival

    @property
    def first_tick(self) -> int:
        """The part of the trip that is next to the moment."""
        return self.moment if self.direction == FORWARDS else self.moment - 1

    def moments_along(self, paths: list[Path]) -> list[int]:
        """At the start of the first, and at the end of each."""
        durations = [path.duration for path in paths]
        departure = self.moment if self.direction == FORWARDS else self.moment - sum(durations)
        return list(accumulate(durations, initial=departure))


class OutlastedError(Exception):
    """The trip may go on beyond the period that its graph or its calendar is for. Ask for a longer one."""


@dataclass(slots=True)
class Timing:
    """With one, a query graph has the least costs of a period, and every road that is ever open is open in it."""

    when: When
    traveller: Traveller
    zones: TimeZones
    calendar_span: int  # from the moment on
    period_span: int  # likewise
    least_preference: float
    allowance: Allowance | None = None  # while the period is longer than it need be
