"""From the costs between stops, and what is asked of a trip's ends, to an order."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.trips.held_karp import FORBIDDEN, MAX_EXACT_STOPS, Problem, Solution, best_order
from roadstar.trips.local_search import short_tour

_NEVER = FORBIDDEN * 2 * MAX_EXACT_STOPS  # Even where every order lacks some leg, its ends are those asked for.


class Ends(NamedTuple):
    """The stops that must come first and last, if any must."""

    first: int | None
    last: int | None
    returns: bool  # from the last to the first


class Visits(NamedTuple):
    """The ways to visit each stop. The first of them are the stops themselves, reached and left in any direction."""

    stop: Array  # [visit]
    legs: Array  # [visit, visit]: FORBIDDEN where there is no route
    keeps_direction: Array  # [stop]: unless the trip starts or ends there, it needs one of its further visits


def order_stops(legs: Array, ends: Ends) -> list[int]:
    count = len(legs)
    if ends.returns and ends.first is None:  # A cycle is the same wherever it starts.
        anchor = 0 if ends.last is None else ends.last
        order = order_stops(legs, Ends(anchor, None, returns=True))
        return order if ends.last is None else [*order[1:], anchor]
    if count <= MAX_EXACT_STOPS:
        return _solved(Visits(np.arange(count), legs, np.zeros(count, np.bool_)), ends).order

    # One depot stands for both ends: it is left as the first stop is, and reached as the last is.
    inner = [stop for stop in range(count) if stop not in (ends.first, ends.last)]
    goal = ends.first if ends.returns and ends.last is None else ends.last
    cycle = np.zeros((len(inner) + 1, len(inner) + 1), np.int64)
    cycle[1:, 1:] = legs[np.ix_(inner, inner)]
    cycle[0, 1:] = 0 if ends.first is None else legs[ends.first, inner]
    cycle[1:, 0] = 0 if goal is None else legs[inner, goal]
    order_with_ends = [ends.first, *(inner[stop - 1] for stop in short_tour(cycle)[1:]), ends.last]
    return [stop for stop in order_with_ends if stop is not None]


def order_visits(visits: Visits, ends: Ends) -> list[int] | None:
    """Exactly, for a few stops. Gives None if no order lets them keep their directions."""
    choices = [ends]
    if ends.returns and ends.first is None:  # The start is the one stop that keeps no direction, so it matters.
        choices = [ends._replace(first=stop) for stop in range(len(visits.keeps_direction)) if stop != ends.last]
    best = min(_solved(visits, choice) for choice in choices)
    return best.order if best.cost < FORBIDDEN else None


def _solved(visits: Visits, ends: Ends) -> Solution:
    stop, legs, keeps_direction = visits
    count = len(keeps_direction)
    is_undirected = np.arange(len(stop)) < count
    may_open = is_undirected if ends.first is None else is_undirected & (stop == ends.first)
    may_close = np.full(len(stop), True) if ends.last is None else stop == ends.last
    closing = legs[:, ends.first] if ends.returns else 0

    # A stop that is reached without moving has no direction to keep, unless it had one already.
    has_moved = (legs > 0) | ~is_undirected[:, None]
    legs = np.where(is_undirected & keeps_direction[stop] & has_moved, FORBIDDEN, legs)
    return best_order(Problem(stop, np.where(may_open, 0, _NEVER), legs, np.where(may_close, closing, _NEVER)))
