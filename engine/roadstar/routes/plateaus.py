"""A *plateau* is a stretch that lies both on a best path from the start and on a best path to the end.

They are sought from the hierarchy's separators along the best route, which any way round must cross.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, record_type
from roadstar.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.graph.network import Turns
from roadstar.hierarchy.climbing import list_ancestors
from roadstar.hierarchy.potentials import Potentials, aim, exact_cost
from roadstar.hierarchy.structure import DOWN, UP, Shortcuts, Tree

PLATEAU = record_type(via=np.int64, cost=np.int64, length=np.int64)


class ExactCosts(NamedTuple):
    """Exact costs from the start and to the end, for any vertex."""

    tree: Tree
    shortcuts: Shortcuts
    potentials: tuple[Potentials, Potentials]


@kernel
def find_plateaus(
    turns: Turns,
    arc_cost: Array,
    lengths: Array,
    costs: ExactCosts,
    seeds: Array,
    goals: Array,
    probes: Array,
    most_cost: int,
    least_length: int,
    separators: Array,
    plateaus: Array,
) -> int:
    climb = costs.potentials[UP].climb
    list_ancestors(costs.tree, probes, climb)
    separator_count = len(climb.ranks) - climb.first[0]
    for position in range(separator_count):
        separators[position] = costs.tree.vertex[climb.ranks[climb.first[0] + position]]
    for direction, ends in ((UP, goals), (DOWN, seeds)):
        aim(costs.tree, costs.shortcuts, direction, ends, costs.potentials[direction])

    count = 0
    for via in separators[:separator_count]:
        behind, ahead = _both_costs(costs, int64(via))
        cost = behind + ahead
        is_new = cost <= most_cost and count < len(plateaus)
        for plateau in plateaus[:count]:
            is_new &= plateau.cost != cost
        if is_new:
            length = -int64(lengths[via])
            for direction in (DOWN, UP):
                vertex = int64(via)
                while vertex >= 0:
                    length += lengths[vertex]
                    vertex = _next_on_plateau(turns, arc_cost, costs, direction, vertex)
            if length >= least_length:
                plateaus[count].via, plateaus[count].cost, plateaus[count].length = via, cost, length
                count += 1
    return count


@subroutine
def _both_costs(costs: ExactCosts, vertex: int) -> tuple[int, int]:
    ahead = exact_cost(costs.tree, costs.shortcuts, UP, vertex, costs.potentials[UP])
    return exact_cost(costs.tree, costs.shortcuts, DOWN, vertex, costs.potentials[DOWN]), ahead


@inline
def _next_on_plateau(turns: Turns, arc_cost: Array, costs: ExactCosts, direction: int, vertex: int) -> int:
    """The neighbour ahead (UP) or behind (DOWN) on the same plateau, or -1."""
    behind, ahead = _both_costs(costs, vertex)
    first, neighbours = (turns.first_out, turns.head) if direction == UP else (turns.first_in, turns.in_tail)
    for entry in range(first[vertex], first[vertex + 1]):
        step = int64(arc_cost[entry]) if direction == UP else -int64(arc_cost[turns.in_arc[entry]])
        if _both_costs(costs, int64(neighbours[entry])) == (behind + step, ahead - step):
            return int64(neighbours[entry])
    return -1
