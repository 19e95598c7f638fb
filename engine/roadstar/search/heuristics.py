"""Lower bounds on the cost between a vertex and a search's targets. Each is consistent, and in the metric's own unit.

One compiled loop serves them all: the branch on `kind` is always predicted, whereas a loop for each
heuristic would quadruple the time spent compiling.
"""

from typing import NamedTuple

from roadstar.cch.potentials import Potentials, exact_cost, set_targets
from roadstar.cch.structure import DOWN, UP, Hierarchy
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import INFINITY
from roadstar.search.great_circle import GreatCircle, chord_bound
from roadstar.search.landmarks import Landmarks, landmark_bound

ZERO, GREAT_CIRCLE, LANDMARKS, HIERARCHY = range(4)
HEURISTIC_KINDS = {"zero": ZERO, "great_circle": GREAT_CIRCLE, "landmarks": LANDMARKS, "hierarchy": HIERARCHY}
TO_GOALS, FROM_SEEDS = UP, DOWN


class LowerBounds(NamedTuple):
    """What the heuristics of one metric read."""

    great_circle: GreatCircle
    landmarks: Landmarks
    hierarchy: Hierarchy


class Heuristic(NamedTuple):
    kind: int
    bounds: LowerBounds


class Targets(NamedTuple):
    """What estimates are for: costs to a search's goals, or from its seeds."""

    direction: int
    ends: Array
    potentials: Potentials


@inline
def prepare_estimates(heuristic: Heuristic, targets: Targets) -> None:
    if heuristic.kind == HIERARCHY:
        set_targets(heuristic.bounds.hierarchy, targets.direction, targets.ends, targets.potentials)


@inline
def estimate(heuristic: Heuristic, targets: Targets, vertex: int) -> int:
    """INFINITY proves that there is no path."""
    kind, bounds = heuristic
    if kind == ZERO:
        return 0
    if kind == HIERARCHY:
        return exact_cost(bounds.hierarchy, targets.direction, vertex, targets.potentials)
    least = INFINITY
    for end in targets.ends:
        target = int64(end.vertex)
        start, finish = (vertex, target) if targets.direction == TO_GOALS else (target, vertex)
        if kind == LANDMARKS:
            bound = int(bounds.landmarks.unit * landmark_bound(bounds.landmarks.table, start, finish))
        else:
            bound = chord_bound(bounds.great_circle, start, finish)
        least = min(least, end.cost + bound)
    return least
