"""The best order of a few stops, by dynamic programming over the sets of those visited (Held and Karp).

A stop has one *visit* or several, such as one for each direction of passing it. An order takes one visit of each.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel

MAX_EXACT_STOPS = 12
FORBIDDEN = 1 << 44  # a cost that all real ones of a tour do not add up to
_UNREACHED = 1 << 62


class Problem(NamedTuple):
    """To find the cheapest path that takes one visit of every stop. All arrays are of int64."""

    stop: Array  # [visit]
    opening: Array  # [visit]: the cost of starting with it
    legs: Array  # [visit, visit]
    closing: Array  # [visit]: the cost of ending with it


class Solution(NamedTuple):
    cost: int
    order: list[int]  # of stops


def best_order(problem: Problem) -> Solution:
    count = int(problem.stop.max()) + 1
    least = np.full((1 << count, len(problem.stop)), _UNREACHED)
    visits = np.empty(count, np.int64)
    cost = _solve(problem, least, visits)
    return Solution(cost, problem.stop[visits].tolist())


@kernel
def _solve(problem: Problem, least: Array, visits: Array) -> int:
    """`least[stops, visit]` becomes the cost of the best path through a set of stops that ends with that visit."""
    for stops in range(1, len(least)):
        for visit, stop in enumerate(problem.stop):
            earlier = stops & ~(1 << stop)
            if not earlier:
                least[stops, visit] = problem.opening[visit]
            elif earlier != stops:
                least[stops, visit] = _cheapest(least[earlier], problem.legs[:, visit])[0]

    stops = len(least) - 1
    cost, visit = _cheapest(least[stops], problem.closing)
    for position in range(len(visits) - 1, -1, -1):
        visits[position] = visit
        stops &= ~(1 << problem.stop[visit])
        _, visit = _cheapest(least[stops], problem.legs[:, visit])
    return int(cost)


@inline
def _cheapest(so_far: Array, onward: Array) -> tuple[int, int]:
    """The least sum, and the first visit that has it."""
    least, best = _UNREACHED, 0
    for visit in range(len(so_far)):
        if so_far[visit] + onward[visit] < least:
            least, best = so_far[visit] + onward[visit], visit
    return least, best
