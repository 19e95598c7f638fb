"""Whether each heuristic is consistent on every arc, for a few targets."""

import numpy as np

from roadstar.cch.potentials import new_potentials
from roadstar.core.arrays import Array, owners
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import ends_at
from roadstar.query.graph import QueryGraph
from roadstar.search.heuristics import HEURISTIC_KINDS, TO_GOALS, Heuristic, Targets, estimate, prepare_estimates

SAMPLED_TARGETS = 4


def heuristic_fault(graph: QueryGraph) -> str | None:
    turns = graph.network.turns
    size = len(turns.first_out) - 1
    tail = owners(turns.first_out)
    potentials = new_potentials(size)
    estimates = np.empty(size, np.int64)
    for target in np.random.default_rng(0).integers(size, size=SAMPLED_TARGETS).tolist():
        targets = Targets(TO_GOALS, ends_at([target]), potentials)
        for name, kind in HEURISTIC_KINDS.items():
            _estimate_all(graph.heuristic(kind), targets, estimates)
            through_arc = graph.metric.arc_cost + estimates[turns.head]
            if estimates[target] or (estimates[tail] > through_arc).any():
                return f"the {name} heuristic is not consistent towards vertex {target}"
            if name == "hierarchy":  # It is exact if each finite estimate but the target's own is met by some arc.
                is_met = np.bincount(tail[estimates[tail] == through_arc], minlength=size) > 0
                if (~is_met & (estimates < INFINITY)).sum() != 1:
                    return f"the hierarchy underestimates costs towards vertex {target}"
    return None


@kernel
def _estimate_all(heuristic: Heuristic, targets: Targets, estimates: Array) -> None:
    prepare_estimates(heuristic, targets)
    for vertex in range(len(estimates)):
        estimates[vertex] = estimate(heuristic, targets, vertex)
