"""Bringing weights up to date after a few turns have changed their costs, to exactly what `weigh` would give.

Each pass works out again only what is marked. A changed arc marks another only if their triangle was
that arc's best, or now beats it.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.cells import Ranks, downwards, upwards
from roadstar.cch.contraction import ChordalGraph, arcs_above, entries_below, lower_arc
from roadstar.cch.structure import DOWN, UP
from roadstar.cch.weights import (
    IS_KEPT,
    IS_STALE,
    IS_TOUCHED,
    LOW_RANK_MASK,
    ContractedNetwork,
    Weights,
    basic_cost,
    find_basic_weights,
    mark_kept_arcs,
    new_row,
    through,
)
from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import index, inline, int64, kernel, subroutine
from roadstar.core.units import INFINITY

_NO_RANK = -1
_UNCHANGED = 1 << 32  # More than any cost.


class _Marks(NamedTuple):
    """For each rank, what has to be done again."""

    basic: Array  # [2 * rank + direction]
    perfect: Array  # set wherever `basic` is
    runs: Array


class _Side(NamedTuple):
    """An arc, as a side of the triangles at its lower end."""

    low: int
    arc: int
    direction: int


class _ChangedArcs(NamedTuple):
    """Those above a rank whose perfect weights have changed."""

    rank: int
    lesser: Array  # a row: the lower of the old and the new weight, or _UNCHANGED
    first_head: int
    last_head: int


def reweigh(network: ContractedNetwork, arc_cost: Array, changed_turns: Array, weights: Weights) -> Array:
    """Gives the ranks whose shortcuts are no longer as they were."""
    rank, turns = network.topology.tree.rank, network.turns
    size = len(rank)
    marks = _Marks(np.zeros(2 * size, np.bool_), np.zeros(size, np.bool_), np.zeros(size, np.bool_))
    tail_ranks, head_ranks = rank[turns.tails_of(changed_turns)], rank[turns.head[changed_turns]]
    marks.basic[np.where(tail_ranks < head_ranks, 2 * tail_ranks + UP, 2 * head_ranks + DOWN)] = True
    marks.perfect[np.minimum(tail_ranks, head_ranks)] = True

    upwards(network.topology, lambda ranks: _basic_pass(network, arc_cost, weights, marks, ranks, new_row(size)))
    downwards(network.topology, lambda ranks: _perfect_pass(network.chordal, weights, marks, ranks, new_row(size)))
    return np.flatnonzero(marks.runs)


@kernel
def _basic_pass(
    network: ContractedNetwork, arc_cost: Array, weights: Weights, marks: _Marks, ranks: Ranks, best: Array
) -> None:
    """An arc is *touched* if its path changes, even at the same cost. A shortcut made from it must then follow."""
    chordal, basic = network.chordal, weights.basic
    rank = _next_marked(marks.perfect, range(ranks.first, ranks.stop))
    while rank != _NO_RANK:
        for direction in (UP, DOWN):
            if not marks.basic[2 * rank + direction]:
                continue
            find_basic_weights(network, arc_cost, weights, rank, direction, best)
            for arc in arcs_above(chordal, rank):
                old, new = basic[arc, direction], best[chordal.higher[arc], direction]
                if new != old & ~IS_KEPT:
                    basic[arc, direction] = new | old & IS_KEPT | IS_TOUCHED
                    marks.runs[rank] |= old & IS_KEPT != 0

        for arc in arcs_above(chordal, rank):
            for direction in (UP, DOWN):
                if basic[arc, direction] & IS_TOUCHED:
                    _touch_arcs_across(chordal, weights, _Side(rank, arc, direction), marks)
        rank = _next_marked(marks.perfect, range(rank + 1, ranks.stop))


@inline
def _touch_arcs_across(chordal: ChordalGraph, weights: Weights, side: _Side, marks: _Marks) -> None:
    """Those that a path could replace which comes down one arc to the low corner, and goes up another."""
    low, arc, direction = side
    for other in arcs_above(chordal, low):
        other_cost = basic_cost(weights, other, 1 - direction)
        if other == arc or (other_cost == INFINITY and not weights.basic[other, 1 - direction] & IS_TOUCHED):
            continue
        across, its_direction = _third_side(chordal, side, other)
        its_direction = 1 - its_direction  # The path ends, or starts, with the touched arc.
        weight = through(low, basic_cost(weights, arc, direction) + other_cost)
        old = weights.basic[across, its_direction] & ~(IS_KEPT | IS_TOUCHED)
        if old & LOW_RANK_MASK == low + 1 or weight < old:
            weights.basic[across, its_direction] |= IS_TOUCHED
            middle = chordal.higher[min(arc, other)]
            marks.basic[2 * middle + its_direction] = marks.perfect[middle] = True


@kernel
def _perfect_pass(chordal: ChordalGraph, weights: Weights, marks: _Marks, ranks: Ranks, lesser: Array) -> None:
    """A perfect weight is the least sum of a basic one from the same rank and a perfect one above it.

    It is *stale* if either term has changed in a sum that was the least, or that now may be.
    """
    basic, perfect = weights.basic, weights.perfect
    rank = _next_marked(marks.perfect, range(ranks.stop - 1, ranks.first - 1, -1))
    while rank != _NO_RANK:
        for arc in arcs_above(chordal, rank):
            for direction in (UP, DOWN):
                if basic[arc, direction] & IS_TOUCHED:
                    _mark_stale_beside(chordal, weights, _Side(rank, arc, direction))

        first_head, last_head = len(marks.runs), _NO_RANK
        for arc in arcs_above(chordal, rank):
            high = int64(chordal.higher[arc])
            for direction in (UP, DOWN):
                old = new = int64(perfect[arc, direction])
                if basic[arc, direction] & IS_STALE:
                    new = perfect[arc, direction] = _perfect_weight(chordal, weights, _Side(rank, arc, direction))
                basic[arc, direction] &= ~(IS_TOUCHED | IS_STALE)
                lesser[high, direction] = _UNCHANGED if new == old else min(old, new)
                if new != old:
                    first_head, last_head = min(first_head, high), high
        marks.runs[rank] |= mark_kept_arcs(chordal, weights, rank)
        if last_head != _NO_RANK:
            _mark_stale_below(chordal, weights, _ChangedArcs(rank, lesser, first_head, last_head), marks)
        rank = _next_marked(marks.perfect, range(rank - 1, ranks.first - 1, -1))


@inline
def _mark_stale_beside(chordal: ChordalGraph, weights: Weights, side: _Side) -> None:
    """The arcs of a rank whose best path began with a touched one, or now may."""
    low, arc, direction = side
    new_cost, old_perfect = basic_cost(weights, arc, direction), weights.perfect[arc, direction]
    if new_cost > old_perfect and not weights.basic[arc, direction] & IS_KEPT:
        return
    for other in arcs_above(chordal, low):
        onward = 0 if other == arc else weights.perfect[_third_side(chordal, side, other)]
        if min(new_cost, old_perfect) + onward <= weights.perfect[other, direction]:
            weights.basic[other, direction] |= IS_STALE


@inline
def _perfect_weight(chordal: ChordalGraph, weights: Weights, side: _Side) -> int:
    low, arc, direction = side
    best = basic_cost(weights, arc, direction)
    for other in arcs_above(chordal, low):
        first_step = basic_cost(weights, other, direction)
        may_be_kept = first_step == weights.perfect[other, direction] or weights.basic[other, direction] & IS_STALE
        if may_be_kept and first_step < best and other != arc:
            best = min(best, first_step + weights.perfect[_third_side(chordal, _Side(low, other, direction), arc)])
    return best


@inline
def _mark_stale_below(chordal: ChordalGraph, weights: Weights, changed: _ChangedArcs, marks: _Marks) -> None:
    """The old weights obey the triangle inequality. So one test finds a sum that was the least, or that is now less."""
    middle, lesser, first_head, last_head = changed
    for entry in entries_below(chordal, middle):
        low, to_middle = lower_arc(chordal, entry)
        stop = int64(chordal.first_higher[low + 1])
        before_first = _last_arc_up_to(chordal.higher, first_head - 1, to_middle, stop)
        for to_high in range(index(before_first + 1), index(stop)):
            high = chordal.higher[to_high]
            if high > last_head:
                break
            if lesser[high, UP] & lesser[high, DOWN] & _UNCHANGED:
                continue
            for direction in (UP, DOWN):
                gap = weights.perfect[to_high, direction] - int64(weights.perfect[to_middle, direction])
                if lesser[high, direction] <= gap:
                    weights.basic[to_high, direction] |= IS_STALE
                    marks.perfect[low] = True
                if lesser[high, 1 - direction] <= -gap:
                    weights.basic[to_middle, direction] |= IS_STALE
                    marks.perfect[low] = True


@subroutine
def _next_marked(marks: Array, ranks: range) -> int:
    """Nearly all are not marked, and a loop of its own passes them quickest."""
    for rank in ranks:
        if marks[index(rank)]:
            return rank
    return _NO_RANK


@inline
def _third_side(chordal: ChordalGraph, side: _Side, other: int) -> tuple[int, int]:
    """The arc that leads on from one side of a triangle to the end of another, and its direction."""
    to_middle, to_high = int64(min(side.arc, other)), int64(max(side.arc, other))
    # The middle has all the neighbours above it that the low corner has. So the arc is no nearer the end of its list.
    from_end = chordal.first_higher[side.low + 1] - to_high
    across = int64(chordal.first_higher[chordal.higher[to_middle] + 1]) - from_end
    high = chordal.higher[to_high]
    if chordal.higher[across] != high:
        across = _last_arc_up_to(chordal.higher, high, int64(chordal.first_higher[chordal.higher[to_middle]]), across)
    return across, side.direction if side.arc < other else 1 - side.direction


@inline
def _last_arc_up_to(higher: Array, high: int, first: int, stop: int) -> int:
    """A binary search, with no branch to mispredict."""
    count = stop - first
    while count > 1:
        half = count >> 1
        first += half * (higher[index(first + half)] <= high)
        count -= half
    return first
