"""How far a route runs on roads of each class that can be avoided."""

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import CM_PER_METRE
from roadstar.graph.network import CLASS_FLAGS, Network, Vertices
from roadstar.graph.paths import Path

_FLAGS = tuple(CLASS_FLAGS.values())
_ANY_CLASS = sum(_FLAGS)


def class_distances_m(network: Network, paths: list[Path]) -> dict[str, float]:
    centimetres = np.zeros(len(_FLAGS))
    for path in paths:
        _add_centimetres(network.edges.flags, network.vertices, path, centimetres)
    return {name: total / CM_PER_METRE for name, total in zip(CLASS_FLAGS, centimetres.tolist(), strict=False)}


@kernel
def _add_centimetres(edge_flags: Array, vertices: Vertices, path: Path, totals: Array) -> None:
    entered_at = -path.skipped_distance
    for vertex in path.vertices:
        left_at = entered_at + vertices.length[vertex]
        flags = edge_flags[vertices.dart[vertex] // 2]
        if flags & _ANY_CLASS:
            for column, flag in enumerate(_FLAGS):
                if flags & flag:
                    totals[column] += min(left_at, path.distance) - max(entered_at, 0)
        entered_at = left_at
