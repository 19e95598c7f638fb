"""Whether each heuristic is consistent on every arc, for a few targets."""

import numpy as np

from roadstar.arrays import Array, owners
from roadstar.compiling.decorators import kernel
from roadstar.conditions import Conditions
from roadstar.hierarchy.potentials import Potentials, new_potentials
from roadstar.search.heuristics import KINDS, TO_GOALS, Heuristics, estimate, prepare
from roadstar.snapping.ends import END
from roadstar.units import INFINITY

SAMPLED_TARGETS = 4


def heuristic_fault(conditions: Conditions) -> str | None:
    turns, arc_cost = conditions.profile.network.turns, conditions.costs.arc_cost
    size, tail = len(turns.first_out) - 1, owners(turns.first_out)
    goal, potentials, remaining = np.zeros(1, END), new_potentials(size), np.empty(size, np.int64)
    for target in np.random.default_rng(0).integers(size, size=SAMPLED_TARGETS):
        goal["vertex"] = target
        for name, kind in KINDS.items():
            _estimate_all(conditions.heuristics, kind, goal, potentials, remaining)
            onward = arc_cost + remaining[turns.head]
            if remaining[target] or (remaining[tail] > onward).any():
                return f"the {name} heuristic is not consistent towards vertex {target}"
            if name == "hierarchy":  # It is exact if each finite estimate is met by some arc.
                is_met = np.bincount(tail[remaining[tail] == onward], minlength=size) > 0
                if (~is_met & (remaining < INFINITY)).sum() != 1:
                    return f"the hierarchy underestimates costs towards vertex {target}"
    return None


@kernel
def _estimate_all(heuristics: Heuristics, kind: int, goal: Array, potentials: Potentials, remaining: Array) -> None:
    prepare(heuristics, kind, TO_GOALS, goal, potentials)
    for vertex in range(len(remaining)):
        remaining[vertex] = estimate(heuristics, kind, TO_GOALS, goal, potentials, vertex)
