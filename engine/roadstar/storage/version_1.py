"""Bringing the shortcuts and the flags of format version 1 into today's form, in memory."""

import numpy as np

from roadstar.cch.structure import HALVES, Shortcuts, write_single_turn
from roadstar.core.arrays import Array, frozen, record_type
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.network import STEPS, Network, Turns
from roadstar.graph.roads import ROAD_CLASSES, Ways

# The two shortcuts that make up a shortcut; for a single turn, its vertices as ~tail and head.
WIDE_HALVES = record_type(first=np.int32, second=np.int32)


def with_steps_flagged(network: Network, ways: Ways) -> Network:
    edges = network.edges
    are_steps = (ways.road_class == ROAD_CLASSES.index("steps"))[edges.way]
    flags = np.where(are_steps, edges.flags | STEPS, edges.flags)
    return network._replace(edges=edges._replace(flags=frozen(flags)))


def with_narrow_halves(shortcuts: Shortcuts, turns: Turns) -> Shortcuts:
    halves = np.empty(len(shortcuts.halves), HALVES)
    _narrow(shortcuts.halves, turns, halves)
    return shortcuts._replace(halves=frozen(halves))


@kernel
def _narrow(wide_halves: Array, turns: Turns, halves: Array) -> None:
    for shortcut, wide in enumerate(wide_halves):
        if wide.first < 0:
            write_single_turn(halves[shortcut], turns, ~wide.first, wide.second)
        else:
            halves[shortcut].first = wide.first
            halves[shortcut].offset = wide.first - wide.second
