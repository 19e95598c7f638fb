"""The true duration and distance of each shortcut.

Only tables and isochrones need them, and storing them would add a fifth to a graph's size. So each is worked out when
first wanted, and remembered. Threads may share the memory: they write equal values, in single words.
"""

from typing import NamedTuple

from roadstar.arrays import Array
from roadstar.compiling.decorators import inline, int64
from roadstar.graph.network import Turns, arc_between
from roadstar.hierarchy.structure import Shortcuts


class Extents(NamedTuple):
    known: Array  # int64 [shortcut]: duration << 32 | distance, or 0
    turns: Turns
    vertex_duration: Array
    vertex_length: Array


@inline
def extent_of(shortcuts: Shortcuts, extents: Extents, wanted: int, stack: Array) -> tuple[int, int]:
    known, stack[0], depth = extents.known, wanted, 1
    while not known[wanted]:
        shortcut = stack[depth - 1]
        first, second = shortcuts.halves[shortcut].first, shortcuts.halves[shortcut].second
        if first < 0:
            arc = arc_between(extents.turns, ~first, second)
            duration = extents.vertex_duration[~first] + extents.turns.duration[arc]
            known[shortcut], depth = int64(duration) << 32 | extents.vertex_length[~first], depth - 1
        elif known[first] and known[second]:
            known[shortcut], depth = known[first] + known[second], depth - 1
        else:
            stack[depth], depth = second if known[first] else first, depth + 1
    return known[wanted] >> 32, known[wanted] & 0xFFFFFFFF
