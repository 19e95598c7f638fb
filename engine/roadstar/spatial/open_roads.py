"""Where on its roads a request may be."""

from typing import NamedTuple

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import INFINITY
from roadstar.graph.network import BACKWARD, FORWARD, Edges
from roadstar.graph.sections import Run, rows_of, run_around


class OpenRoads(NamedTuple):
    """A network's edges, and what the metric and the overlay close of them."""

    edges: Edges
    vertex_length: Array
    vertex_cost: Array
    closed_vertices: Array
    closed_sections: Array


@inline
def is_built(edges: Edges, dart: int) -> bool:
    return bool(edges.dart_first_vertex[dart] < edges.dart_first_vertex[dart + 1])


@inline
def open_run(roads: OpenRoads, vertex: int, dart: int, along: int) -> Run:
    if _is_wholly_closed(roads, vertex):
        return Run(0, 0)
    return run_around(roads.closed_sections, dart, along, roads.vertex_length[vertex])


@inline
def open_length(roads: OpenRoads, vertex: int, dart: int) -> int:
    if _is_wholly_closed(roads, vertex):
        return 0
    length = int64(roads.vertex_length[vertex])
    for row in rows_of(roads.closed_sections, dart):
        length -= roads.closed_sections[row].stop - roads.closed_sections[row].start
    return length


@inline
def open_directions(roads: OpenRoads, edge: int, offset: int) -> int:
    """At so many centimetres from the start of an edge."""
    return FORWARD * _is_open(roads, 2 * edge, offset) + BACKWARD * _is_open(roads, 2 * edge + 1, offset)


@inline
def _is_wholly_closed(roads: OpenRoads, vertex: int) -> bool:
    return bool(roads.vertex_cost[vertex] >= INFINITY or roads.closed_vertices[vertex])


@inline
def _is_open(roads: OpenRoads, dart: int, offset: int) -> bool:
    if not is_built(roads.edges, dart):
        return False
    vertex = roads.edges.dart_first_vertex[dart]
    run = open_run(roads, vertex, dart, roads.vertex_length[vertex] - offset if dart & 1 else offset)
    return run.start < run.stop
