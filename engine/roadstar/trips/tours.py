"""A *tour* is a cycle of stops, held as an array that wraps round."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, inline, int64, subroutine


class Tour(NamedTuple):
    stops: Array  # [position]
    position: Array  # [stop]


class Swap(NamedTuple):
    """Of two parts of a tour, with these sizes, that follow the position `origin`. Each keeps its direction."""

    origin: int
    first: int
    second: int


def tour_of(stops: Array) -> Tour:
    return Tour(stops.copy(), np.argsort(stops))


@inline
def stop_at(tour: Tour, position: int) -> int:
    """Any position within two rounds."""
    return int(tour.stops[_wrapped(tour, position)])


@inline
def steps_to(tour: Tour, origin: int, stop: int) -> int:
    """From a position, which may be one past the end."""
    steps = tour.position[index(stop)] - origin
    return int(steps + len(tour.stops) if steps < 0 else steps)


@inline
def added_cost(legs: Array, tour: Tour, swap: Swap) -> int:
    a, b, c = swap.origin, swap.origin + swap.first, swap.origin + swap.first + swap.second
    added = 0
    for position, new_successor in (a, b + 1), (b, c + 1), (c, a + 1):
        costs = legs[stop_at(tour, position)]
        added += costs[stop_at(tour, new_successor)] - costs[stop_at(tour, position + 1)]
    return added


@subroutine
def apply_swap(tour: Tour, swap: Swap, buffer: Array) -> None:
    first_position, size = _wrapped(tour, swap.origin + 1), swap.first + swap.second
    for offset in range(size):
        buffer[index(offset)] = stop_at(tour, int64(first_position) + offset)
    for offset in range(size):
        stop = buffer[index(offset + swap.first if offset < swap.second else offset - swap.second)]
        position = _wrapped(tour, int64(first_position) + offset)
        tour.stops[position] = stop
        tour.position[index(stop)] = position


@inline
def with_shortest_parts(tour: Tour, swap: Swap) -> Swap:
    """With the rest of the cycle there are three parts, and swapping any two of them gives the same cycle."""
    origin, first, second = swap
    rest = len(tour.stops) - first - second
    if rest >= max(first, second):
        return swap
    return Swap(origin + first, second, rest) if first >= second else Swap(origin + first + second, rest, first)


@inline
def copy_tour(source: Tour, target: Tour) -> None:
    for position in range(len(source.stops)):
        target.stops[index(position)] = source.stops[index(position)]
    for stop in range(len(source.stops)):
        target.position[index(stop)] = source.position[index(stop)]


@inline
def _wrapped(tour: Tour, position: int) -> int:
    return index(position - len(tour.stops) if position >= len(tour.stops) else position)
