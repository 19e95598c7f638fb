"""Which file holds which array of what is derived from reports. It is a cache, so it has no versions."""

from typing import NamedTuple

import numpy as np

from roadstar.cch.contraction import ChordalGraph
from roadstar.cch.customisation import Customisation
from roadstar.cch.structure import HALVES, SHORTCUT_ARC, Shortcuts, in_consecutive_runs
from roadstar.cch.weights import Weights
from roadstar.graph.metric import Metric
from roadstar.graph.sections import SECTION
from roadstar.graph.segment_times import BREAKPOINT, SegmentTimes
from roadstar.storage.parts import File, Folder
from roadstar.traffic.metric import LiveCosts


class FullDerivation(NamedTuple):
    costs: LiveCosts
    weights: Weights
    shortcuts: Shortcuts

    @classmethod
    def of(cls, costs: LiveCosts, customisation: Customisation) -> "FullDerivation":
        return cls(costs, customisation.weights, customisation.shortcuts)

    def customisation(self) -> Customisation:
        return Customisation(self.costs.through_cost, self.weights, self.shortcuts)


_SEGMENT_TIMES = {
    "first": File("first", np.uint32),
    "breakpoints": File("breakpoints", BREAKPOINT, record=BREAKPOINT),
}
_COSTS: dict[str, File | Folder] = {
    "metric": Folder("metric", Metric, {name: File(name, np.int32) for name in Metric._fields}),
    "own_through_cost": File("through_cost", np.int32),
    "segment_times": Folder("segment_times", SegmentTimes, _SEGMENT_TIMES),
    "closed_vertices": File("closed_vertices", np.int64),
    "closed_sections": File("closed_sections", SECTION, record=SECTION),
    "faster_vertices": File("faster_vertices", np.int64),
}
_WEIGHTS = {
    "basic": File("basic", np.int64, ndim=2, is_writable=True),
    "perfect": File("perfect", np.int32, ndim=2, is_writable=True),
    "kept_count": File("kept_count", np.uint32, ndim=2, is_writable=True),
}
_SHORTCUTS = {
    "first": File("first", np.uint32),
    "arcs": File("arcs", SHORTCUT_ARC, record=SHORTCUT_ARC, is_writable=True),
    "halves": File("halves", HALVES, record=HALVES, is_writable=True),
}
_FULL_DERIVATION = {
    "costs": Folder("costs", LiveCosts, _COSTS),
    "weights": Folder("weights", Weights, _WEIGHTS),
    "shortcuts": Folder("shortcuts", in_consecutive_runs, _SHORTCUTS, derived=("stop",)),
}
_CHORDAL_GRAPH = {
    "first_higher": File("first_higher", np.uint32),
    "higher": File("higher", np.uint32),
    "first_lower": File("first_lower", np.uint32),
    "lower": File("lower", np.uint32),
    "lower_place": File("lower_place", np.uint16),
}

FULL_DERIVATION = Folder("", FullDerivation, _FULL_DERIVATION)
CHORDAL_GRAPH = Folder("", ChordalGraph, _CHORDAL_GRAPH)
