"""What one query may spend. Past it, the query raises SearchLimitError."""

from typing import NamedTuple


class Budget(NamedTuple):
    settled: int = 2**62
    may_customise: bool = True


UNLIMITED = Budget()
