"""What one query may spend."""

from typing import NamedTuple

from roadstar.core.errors import SearchLimitError, TooLargeError
from roadstar.core.units import NO_LIMIT

_MAX_QUICK_EDGES = 250_000
_DESCRIBED_POINT_SIZE = 10  # With steps, details or annotations, a point takes about so many times the memory.


class Budget(NamedTuple):
    settled: int = NO_LIMIT
    """Vertices for its searches. Snapping and avoided areas may each do as much work. Past it: SearchLimitError."""
    line_points: int = NO_LIMIT
    """The size of a route's reply. Past it: TooLargeError."""
    may_customise: bool = True
    """False for a quick first attempt, whose SearchLimitError only asks for another with more time."""

    def check_graph_is_small(self, edges: int) -> None:
        """Before work that may touch much of a graph. In a city's, that still takes only a few milliseconds."""
        if edges > _MAX_QUICK_EDGES and not self.may_customise:
            raise SearchLimitError("This request cannot be quick on so large a graph.")

    def room_for_line(self, *, is_described: bool) -> int:
        return self.line_points // _DESCRIBED_POINT_SIZE if is_described else self.line_points

    def line_too_long(self) -> TooLargeError:
        return TooLargeError(
            f"The route's line has too many points. This server's limit is {self.line_points:,}, or "
            f"{self.room_for_line(is_described=True):,} with steps, details or annotations. Ask for it in parts."
        )


UNLIMITED = Budget()
