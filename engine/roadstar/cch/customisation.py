"""Customisation: from the cost of each turn to the shortcuts that queries follow, in full or in part."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from roadstar.cch.contraction import ChordalGraph, contract
from roadstar.cch.pruning import prune, write_runs
from roadstar.cch.reweighing import reweigh
from roadstar.cch.structure import Shortcuts, Topology
from roadstar.cch.weights import ContractedNetwork, Weights, weigh
from roadstar.core.arrays import Array, frozen, offsets
from roadstar.graph.metric import MetricName
from roadstar.graph.network import Turns

# Partial customisation pays for this many changed turns, or one in so many of the graph's if that is more.
_MAX_CHANGED_TURNS = 2_000
_MAX_CHANGED_ONE_IN = 250
_SPARE_SHARE = 0.5


class Customisation(NamedTuple):
    """A full one, with all that it takes to amend it."""

    arc_cost: Array
    weights: Weights
    shortcuts: Shortcuts  # writable, with room to spare

    def result(self) -> Shortcuts:
        """Amendments only append to the arrays that it shares, so it stays as it is."""
        first, stop, arcs, halves = self.shortcuts
        return frozen(Shortcuts(first, stop, arcs[: first[-1]], halves[: first[-1]]))


def customise(network: ContractedNetwork, arc_cost: Array) -> Shortcuts:
    """In full, and in the least memory."""
    basic, perfect, kept_count = weigh(network, arc_cost)
    del perfect
    return frozen(prune(network, basic, kept_count))


class Customiser:
    """Serves one profile, from any thread. It remembers the latest customisation of each metric, to amend it."""

    def __init__(self, topology: Topology, turns: Turns) -> None:
        self._topology = topology
        self._turns = turns
        self._latest: dict[MetricName, Customisation] = {}
        self._lock = threading.Lock()
        self.chordal: ChordalGraph | None = None  # made when it is first needed

    def network(self) -> ContractedNetwork:
        chordal = self.chordal = self.chordal or contract(self._topology, self._turns)
        return ContractedNetwork(self._topology, self._turns, chordal)

    def is_small_change(self, changed_turns: int) -> bool:
        return changed_turns <= max(_MAX_CHANGED_TURNS, len(self._turns.head) // _MAX_CHANGED_ONE_IN)

    def shortcuts_for(self, metric: MetricName, arc_cost: Array) -> Shortcuts:
        """In part, if that can be done."""
        return self.amended(metric, arc_cost) or self.adopt(metric, self.in_full(metric, arc_cost))

    def in_full(self, metric: MetricName, arc_cost: Array) -> Customisation:
        self._latest.pop(metric, None)  # Its memory is needed.
        network = self.network()
        weights = weigh(network, arc_cost)
        return Customisation(arc_cost, weights, prune(network, weights.basic, weights.kept_count, _SPARE_SHARE))

    def adopt(self, metric: MetricName, customisation: Customisation) -> Shortcuts:
        """Go on from this one, whose weights will be changed. Gives its result."""
        with self._lock:
            self._latest[metric] = customisation
        return customisation.result()

    def amended(self, metric: MetricName, arc_cost: Array) -> Shortcuts | None:
        """None if there is nothing like it to go on from, or no more room."""
        with self._lock:
            if (latest := self._latest.get(metric)) is None:
                return None
            is_changed = latest.arc_cost != arc_cost
            if not self.is_small_change(int(np.count_nonzero(is_changed))):
                return None
            if not is_changed.any():
                return latest.result()

            self._latest.pop(metric, None)  # If this is interrupted, its weights fit no costs.
            network = self.network()
            with ThreadPoolExecutor(1) as background:  # The separators leave all cores idle but one.
                copying = background.submit(_with_own_bounds, latest.shortcuts)
                ranks = reweigh(network, arc_cost, np.flatnonzero(is_changed), latest.weights)
            shortcuts = copying.result()
            _move_runs(shortcuts, ranks, latest.weights.kept_count)
            if shortcuts.first[-1] > len(shortcuts.arcs):
                return None
            write_runs(network, latest.weights.basic, ranks, shortcuts)
            latest = self._latest[metric] = Customisation(arc_cost, latest.weights, shortcuts)
            return latest.result()

    def forget(self) -> None:
        with self._lock:
            self._latest.clear()
            self.chordal = None


def _with_own_bounds(shortcuts: Shortcuts) -> Shortcuts:
    return shortcuts._replace(first=shortcuts.first.copy(), stop=shortcuts.stop.copy())


def _move_runs(shortcuts: Shortcuts, ranks: Array, kept_count: Array) -> None:
    """Give these ranks new places at the end. The old ones stay for earlier queries, and as the halves of others."""
    first, stop = shortcuts.first, shortcuts.stop
    runs = np.column_stack([2 * ranks, 2 * ranks + 1]).ravel()
    bounds = first[-1] + offsets(kept_count[ranks].ravel())
    first[runs], stop[runs], first[-1] = bounds[:-1], bounds[1:], bounds[-1]
