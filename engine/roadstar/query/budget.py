"""What one query may spend."""

from typing import NamedTuple

from roadstar.core.units import NO_LIMIT


class Budget(NamedTuple):
    settled: int = NO_LIMIT
    """Vertices for its searches. Snapping and avoided areas may each do as much work. Past it: SearchLimitError."""
    line_points: int = NO_LIMIT
    """The size of a route's reply. Past it: TooLargeError."""
    may_customise: bool = True
    """False for a quick first attempt, whose SearchLimitError only asks for another with more time."""


UNLIMITED = Budget()
