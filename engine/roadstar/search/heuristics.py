"""Lower bounds on the cost between a vertex and a search's targets. Each is consistent, and in the metric's own unit.

One compiled loop serves them all: the branch on `kind` is always predicted, whereas a loop for each
heuristic would quadruple the time spent compiling.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.potentials import Potentials, exact_cost, set_targets
from roadstar.cch.structure import DOWN, UP, Hierarchy
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.sphere import metres_between
from roadstar.core.units import INFINITY

ZERO, GREAT_CIRCLE, LANDMARKS, HIERARCHY = range(4)
HEURISTIC_KINDS = {"zero": ZERO, "great_circle": GREAT_CIRCLE, "landmarks": LANDMARKS, "hierarchy": HIERARCHY}
TO_GOALS, FROM_SEEDS = UP, DOWN


class GreatCircle(NamedTuple):
    cost_per_metre: float
    vertex_dart: Array
    dart_point: Array
    location: Array


class Landmarks(NamedTuple):
    table: Array  # uint16 [vertex, column]: the cost to each landmark, then 65,535 minus the cost from each
    unit: float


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
            bound = _great_circle_bound(bounds.great_circle, start, finish)
        least = min(least, end.cost + bound)
    return least


@inline
def _great_circle_bound(circle: GreatCircle, start: int, finish: int) -> int:
    a = circle.location[circle.dart_point[circle.vertex_dart[start]]]
    b = circle.location[circle.dart_point[circle.vertex_dart[finish]]]
    return int(circle.cost_per_metre * metres_between(1.0 * a[0], 1.0 * a[1], 1.0 * b[0], 1.0 * b[1]))


@inline
def landmark_bound(table: Array, start: int, finish: int) -> int:
    """ALT (Goldberg and Harrelson), in the table's unit. As it is stored, both triangle inequalities read alike."""
    here, there = table[start], table[finish]
    bound = np.int32(0)
    for column in range(len(here)):
        bound = max(bound, np.int32(np.int32(here[column]) - np.int32(there[column])))
    return int(bound)
