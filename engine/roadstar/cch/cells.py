"""Visiting all ranks in order, on all cores.

No arc joins two cells, and none leads from a separator up into one. So the cells can go side by side.
"""

from collections.abc import Callable
from typing import NamedTuple

from roadstar.cch.structure import Topology
from roadstar.core.threads import in_parallel


class Ranks(NamedTuple):
    first: int
    stop: int


def upwards(topology: Topology, visit: Callable[[Ranks], None]) -> None:
    in_parallel(visit, _cells(topology))
    for ranks in _separators(topology):
        visit(ranks)


def downwards(topology: Topology, visit: Callable[[Ranks], None]) -> None:
    for ranks in reversed(_separators(topology)):
        visit(ranks)
    in_parallel(visit, _cells(topology))


def _cells(topology: Topology) -> list[Ranks]:
    return [Ranks(first, stop) for first, stop in topology.cells.tolist()]


def _separators(topology: Topology) -> list[Ranks]:
    """The ranks before, between and after the cells."""
    bounds = [0, *topology.cells.ravel().tolist(), len(topology.tree.rank)]
    return list(map(Ranks, bounds[::2], bounds[1::2]))
