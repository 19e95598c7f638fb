"""How much two paths share, and how often one comes back to a junction."""

from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.graph.network import Vertices
from roadstar.graph.paths import Path
from roadstar.query.context import Context


class Comparison(NamedTuple):
    """A network, and room that is all zero between calls."""

    vertices: Vertices
    dart_junction: Array
    edge_lengths: Array
    junction_marks: Array


class Overlap(NamedTuple):
    shared_distance: int
    further_revisits: int  # than the other path has


def comparison_in(context: Context) -> Comparison:
    network, workspace = context.graph.network, context.workspace
    return Comparison(network.vertices, network.edges.dart_junction, workspace.edge_lengths, workspace.junction_marks)


@kernel
def overlap(comparison: Comparison, path: Path, other: Path) -> Overlap:
    """An edge is shared whichever way each path runs along it."""
    vertices, unshared = comparison.vertices, comparison.edge_lengths
    entered_at = -other.skipped_distance
    for vertex in other.vertices:
        unshared[vertices.dart[vertex] // 2] += _travelled(other, entered_at, vertices.length[vertex])
        entered_at += vertices.length[vertex]

    shared = 0
    entered_at = -path.skipped_distance
    for vertex in path.vertices:
        edge = vertices.dart[vertex] // 2
        length = min(unshared[edge], _travelled(path, entered_at, vertices.length[vertex]))
        unshared[edge] -= length
        shared += length
        entered_at += vertices.length[vertex]

    for vertex in other.vertices:
        unshared[vertices.dart[vertex] // 2] = 0
    return Overlap(shared, _revisits(comparison, path) - _revisits(comparison, other))


@inline
def _travelled(path: Path, entered_at: int, length: int) -> int:
    return min(entered_at + length, path.distance) - max(entered_at, 0)


@inline
def _revisits(comparison: Comparison, path: Path) -> int:
    count = 0
    for is_marking in (True, False):
        for vertex in path.vertices[1:]:
            junction = comparison.dart_junction[comparison.vertices.dart[vertex]]
            count += is_marking and comparison.junction_marks[junction]
            comparison.junction_marks[junction] = is_marking
    return count
