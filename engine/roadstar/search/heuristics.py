"""Lower bounds on the cost between a vertex and a search's ends. Each is consistent, and in the metric's own unit.

One compiled loop serves them all: the branch on `kind` is always predicted, whereas a loop for each
heuristic would quadruple the time spent compiling.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, int64
from roadstar.hierarchy.potentials import Potentials, aim, exact_cost
from roadstar.hierarchy.structure import DOWN, UP, Shortcuts, Tree
from roadstar.sphere import metres_between
from roadstar.units import INFINITY

ZERO, GREAT_CIRCLE, LANDMARKS, HIERARCHY = range(4)
KINDS = {"zero": ZERO, "great_circle": GREAT_CIRCLE, "landmarks": LANDMARKS, "hierarchy": HIERARCHY}
TO_GOALS, FROM_SEEDS = UP, DOWN


class GreatCircle(NamedTuple):
    cost_per_metre: float
    vertex_dart: Array
    dart_point: Array
    location: Array


class Landmarks(NamedTuple):
    table: Array  # uint16 [vertex, column]: the cost to each landmark, then 65,535 minus the cost from each
    unit: float


class Heuristics(NamedTuple):
    great_circle: GreatCircle
    landmarks: Landmarks
    tree: Tree
    shortcuts: Shortcuts


@inline
def prepare(heuristics: Heuristics, kind: int, sense: int, ends: Array, potentials: Potentials) -> None:
    if kind == HIERARCHY:
        aim(heuristics.tree, heuristics.shortcuts, sense, ends, potentials)


@inline
def estimate(heuristics: Heuristics, kind: int, sense: int, ends: Array, potentials: Potentials, vertex: int) -> int:
    """INFINITY proves that there is no path."""
    if kind == ZERO:
        return 0
    if kind == HIERARCHY:
        return exact_cost(heuristics.tree, heuristics.shortcuts, sense, vertex, potentials)
    least, landmarks = INFINITY, heuristics.landmarks
    for end in ends:
        start, finish = (vertex, int64(end.vertex)) if sense == TO_GOALS else (int64(end.vertex), vertex)
        if kind == LANDMARKS:
            least = min(least, end.cost + int(landmarks.unit * landmark_gap(landmarks.table, start, finish)))
        else:
            least = min(least, end.cost + _great_circle_bound(heuristics.great_circle, start, finish))
    return least


@inline
def _great_circle_bound(circle: GreatCircle, start: int, finish: int) -> int:
    a = circle.location[circle.dart_point[circle.vertex_dart[start]]]
    b = circle.location[circle.dart_point[circle.vertex_dart[finish]]]
    return int(circle.cost_per_metre * metres_between(1.0 * a[0], 1.0 * a[1], 1.0 * b[0], 1.0 * b[1]))


@inline
def landmark_gap(table: Array, start: int, finish: int) -> int:
    """ALT (Goldberg and Harrelson), in the table's unit. As it is stored, both triangle inequalities read alike."""
    gap, here, there = np.int32(0), table[start], table[finish]
    for column in range(len(here)):
        gap = max(gap, np.int32(np.int32(here[column]) - np.int32(there[column])))
    return int(gap)
