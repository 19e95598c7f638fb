"""The smallest graph, a loop of two vertices, for the kernels that always work on a whole one."""

import numpy as np

from roadstar.cch.customisation import Customiser
from roadstar.cch.structure import ROOT, EliminationTree, Topology
from roadstar.core.arrays import frozen
from roadstar.graph.network import Turns
from roadstar.search.landmarks import Landmarks, repaired
from roadstar.storage.version_1 import WIDE_HALVES, with_narrow_halves


def customise_a_loop() -> None:
    first, own, other = (np.array(values, np.uint32) for values in ([0, 1, 2], [0, 1], [1, 0]))
    turns = frozen(Turns(first, other, np.zeros(2, np.int32), first, in_tail=other, in_arc=other))
    tree = EliminationTree(rank=own, vertex=own, parent=np.array([1, ROOT], np.int32))
    customiser = Customiser(frozen(Topology(tree, cells=np.empty((0, 2), np.uint32))), turns)
    for cost in (2, 1):
        arc_cost = frozen(np.full(2, cost, np.int32))
        shortcuts = customiser.shortcuts_for("time", arc_cost)
    repaired(Landmarks(np.zeros((2, 2), np.uint16), 1.0), turns, arc_cost, cheaper_arcs=own)
    with_narrow_halves(shortcuts._replace(halves=frozen(np.empty(0, WIDE_HALVES))), turns)
