"""How far a path runs on roads of each class that can be avoided."""

from typing import NamedTuple, TypeAlias

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, subroutine
from roadstar.core.units import CM_PER_METRE
from roadstar.graph.network import CLASS_FLAGS, Vertices

ClassDistances: TypeAlias = tuple[int, int, int, int, int, int]  # centimetres, in the order of CLASS_FLAGS
NO_CLASS_DISTANCES: ClassDistances = (0, 0, 0, 0, 0, 0)
_FLAGS = tuple(CLASS_FLAGS.values())


class Travelled(NamedTuple):
    """Some vertices, less the start of the first and the end of the last."""

    vertices: Array
    skipped_distance: int
    distance: int


@subroutine
def class_distances(vertices: Vertices, edge_flags: Array, path: Travelled) -> ClassDistances:
    met = 0
    for vertex in path.vertices:
        met |= edge_flags[vertices.dart[vertex] // 2]

    def on(flag: int) -> int:
        return _distance_on(flag, vertices, edge_flags, path) if met & flag else 0

    return on(_FLAGS[0]), on(_FLAGS[1]), on(_FLAGS[2]), on(_FLAGS[3]), on(_FLAGS[4]), on(_FLAGS[5])


@inline
def _distance_on(flag: int, vertices: Vertices, edge_flags: Array, path: Travelled) -> int:
    total = 0
    entered_at = -path.skipped_distance
    for vertex in path.vertices:
        left_at = entered_at + vertices.length[vertex]
        if edge_flags[vertices.dart[vertex] // 2] & flag:
            total += min(left_at, path.distance) - max(entered_at, 0)
        entered_at = left_at
    return total


def summed(several: list[ClassDistances]) -> ClassDistances:
    return several[0] if len(several) == 1 else tuple(map(sum, zip(*several, strict=True)))  # type: ignore[return-value]


def in_metres(distances: ClassDistances) -> dict[str, float]:
    toll, motorway, ferry, tunnel, unpaved, steps = distances  # Every route pays for this, so it has no loop.
    return {
        "toll": toll / CM_PER_METRE,
        "motorway": motorway / CM_PER_METRE,
        "ferry": ferry / CM_PER_METRE,
        "tunnel": tunnel / CM_PER_METRE,
        "unpaved": unpaved / CM_PER_METRE,
        "steps": steps / CM_PER_METRE,
    }
