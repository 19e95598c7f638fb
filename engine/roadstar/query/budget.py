"""What one query may spend."""

from typing import NamedTuple

from roadstar.core.units import NO_LIMIT

_DESCRIBED_POINT_SIZE = 10  # With steps, details or annotations, a point takes about so many times the memory.


class Budget(NamedTuple):
    settled: int = NO_LIMIT
    """Vertices for its searches. Snapping and avoided areas may each do as much work. Past it: SearchLimitError."""
    line_points: int = NO_LIMIT
    """The size of a route's reply. Past it: TooLargeError."""
    may_customise: bool = True
    """False for a quick first attempt, whose SearchLimitError only asks for another with more time."""

    def room_for_line(self, *, is_described: bool) -> int:
        return self.line_points // _DESCRIBED_POINT_SIZE if is_described else self.line_points


UNLIMITED = Budget()
