"""A short tour of many stops, by iterated local search: kick the tour, improve it, and keep it unless it is much worse.

With costs that differ by direction, no part of a tour can be reversed for free. So the search improves by swapping two
neighbouring parts (Or-opt, with parts of any length), and a kick reorders three (the double bridge).
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.trips.held_karp import FORBIDDEN
from roadstar.trips.tours import (
    Swap,
    Tour,
    added_cost,
    apply_swap,
    copy_tour,
    steps_to,
    stop_at,
    tour_of,
    with_shortest_parts,
)

_SUCCESSORS = 8
_MIN_KICKS, _KICKS_PER_PAIR, _MAX_KICKS_PER_STOP = 1500, 0.3, 100
_KICKS_AT_ONCE = 5000
_MAX_KICKED_PART = 12  # stops. A kick that stays local is quick to mend.
_NEVER = 2 * FORBIDDEN


class _Costs(NamedTuple):
    legs: Array  # int64 [stop, stop]
    successors: Array  # [stop, choice]: the nearest, in order


class _Search(NamedTuple):
    tour: Tour
    kept: Tour  # the one to go back to
    best: Tour
    pending: Array  # a stack of the stops whose legs may be worth breaking
    is_pending: Array
    buffer: Array


class _Kicks(NamedTuple):
    origins: Array
    sizes: Array  # [kick, part]
    tolerances: Array  # by how much the result of each may be worse


def short_tour(legs: Array) -> list[int]:
    """From stop 0, and back there. It needs four stops or more, and is the same on every run."""
    count = len(legs)
    legs = legs + np.diag(np.full(count, _NEVER))
    costs = _Costs(legs, np.argsort(legs, axis=1, kind="stable")[:, :_SUCCESSORS].copy())
    stops = _nearest_neighbour_tour(legs)
    scratch = np.zeros(count, np.int64), np.zeros(count, np.bool_), np.zeros(count, np.int64)
    search = _Search(tour_of(stops), tour_of(stops), tour_of(stops), *scratch)
    _descend_from_all(costs, search)

    # As in annealing, the tolerance falls from about one leg's cost to nothing.
    leg_costs = legs[search.tour.stops, np.roll(search.tour.stops, -1)]
    usual_leg = leg_costs[leg_costs < FORBIDDEN].sum() / count
    kick_count = max(_MIN_KICKS, int(count * min(count * _KICKS_PER_PAIR, _MAX_KICKS_PER_STOP)))
    random = np.random.RandomState(0)  # Unlike a Generator's, its numbers stay the same from one NumPy to the next.
    excess = 0
    for temperatures in np.array_split(np.linspace(usual_leg, 0, kick_count), kick_count // _KICKS_AT_ONCE + 1):
        checkpoint()
        size = len(temperatures)
        sizes = 1 + random.randint(min(_MAX_KICKED_PART, (count - 1) // 3), size=(size, 3))
        kicks = _Kicks(random.randint(count, size=size), sizes, random.exponential(temperatures))
        excess = _iterate(costs, search, kicks, excess)
    order: list[int] = np.roll(search.best.stops, -search.best.position[0]).tolist()
    return order


def _nearest_neighbour_tour(legs: Array) -> Array:
    surcharge = np.zeros(len(legs), np.int64)
    stops = [0]
    while len(stops) < len(legs):
        surcharge[stops[-1]] = _NEVER
        stops.append(int((legs[stops[-1]] + surcharge).argmin()))
    return np.array(stops)


@kernel
def _descend_from_all(costs: _Costs, search: _Search) -> None:
    pending = 0
    for stop in search.tour.stops:
        pending = _wake(search, pending, stop)
    _descend(costs, search, pending)
    copy_tour(search.tour, search.kept)
    copy_tour(search.tour, search.best)


@kernel
def _iterate(costs: _Costs, search: _Search, kicks: _Kicks, excess: int) -> int:
    """`excess` is what the kept tour costs beyond the best. Gives it as it is afterwards."""
    tour = search.tour
    for kick, origin in enumerate(kicks.origins):
        first, second, third = kicks.sizes[kick, 0], kicks.sizes[kick, 1], kicks.sizes[kick, 2]
        pending = change = 0
        for offset in 0, first, first + second, first + second + third:
            pending = _wake(search, pending, stop_at(tour, origin + offset))
        for swap in Swap(origin, first, second + third), Swap(origin, second, third):
            change += added_cost(costs.legs, tour, swap)
            apply_swap(tour, swap, search.buffer)
        change -= _descend(costs, search, pending)

        if change > kicks.tolerances[kick]:
            copy_tour(search.kept, tour)
            continue
        copy_tour(tour, search.kept)
        excess += change
        if excess < 0:
            copy_tour(tour, search.best)
            excess = 0
    return excess


@subroutine
def _descend(costs: _Costs, search: _Search, pending: int) -> int:
    """Swap until no pending stop has a swap that gains. Gives the whole gain."""
    tour = search.tour
    whole_gain = 0
    while pending:
        pending -= 1
        stop = int64(search.pending[pending])
        search.is_pending[stop] = False
        gain, swap = _best_swap(costs, tour, stop)
        if gain:
            whole_gain += gain
            for offset in 0, swap.first, swap.first + swap.second:
                pending = _wake(search, pending, stop_at(tour, swap.origin + offset))
            apply_swap(tour, with_shortest_parts(tour, swap), search.buffer)
    return whole_gain


@inline
def _best_swap(costs: _Costs, tour: Tour, a: int) -> tuple[int, Swap]:
    """It breaks the legs that leave the stops a, b and c. Then a takes b's successor, b takes c's, and c takes a's.

    Any swap that gains has a rotation in which every partial sum gains too (Lin and Kernighan). So a loss ends a list.
    """
    legs, origin = costs.legs, int64(tour.position[a])
    after_a = stop_at(tour, origin + 1)
    best_gain, best = 0, Swap(origin, 0, 0)
    for after_b in costs.successors[a]:
        first_gain = legs[a, after_a] - legs[a, after_b]
        if first_gain <= 0:
            break
        first = steps_to(tour, origin + 1, after_b)
        b = stop_at(tour, origin + first)
        for after_c in costs.successors[b]:
            second_gain = first_gain + legs[b, after_b] - legs[b, after_c]
            if second_gain <= 0:
                break
            both = steps_to(tour, origin + 1, after_c)
            c = stop_at(tour, origin + both)
            gain = second_gain + legs[c, after_c] - legs[c, after_a]
            if both > first and gain > best_gain:
                best_gain, best = gain, Swap(origin, first, both - first)
    return best_gain, best


@inline
def _wake(search: _Search, pending: int, stop: int) -> int:
    if search.is_pending[stop]:
        return pending
    search.is_pending[stop] = True
    search.pending[pending] = stop
    return pending + 1
