"""The *states* of an observation are the places, each with a direction, where the traveller may then have been."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import CM_PER_METRE, INFINITY
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import NO_VERTEX, Edges
from roadstar.graph.sections import rows_of
from roadstar.matching.model import misfit
from roadstar.spatial.snaps import NO_EDGE

STATE = record_type(
    score=np.float64,  # of the best account of the trace that ends here
    misfit=np.float32,  # its own part of that
    distance=np.float32,  # from the observation, in centimetres
    observation=np.int32,
    vertex=np.int32,
    snapped_at=np.int32,  # how far along the vertex the observation lies
    along=np.int32,  # how far the traveller has come: further than that, if the observation has fallen back
    previous=np.int32,  # a state
    link=np.int32,  # how it follows that one
    first_turn=np.int64,  # the vertices entered since then, as a range of the trail
    stop_turn=np.int64,
)
NO_STATE = -1
ONWARD, TURNED_ROUND, AFRESH = range(3)


class MatchGraph(NamedTuple):
    """A vertex with a closed section is closed as a whole."""

    weighted: WeightedGraph
    edges: Edges
    location: Array  # of each point of the roads
    through_cost: Array
    closed_sections: Array


@inline
def list_candidates(graph: MatchGraph, observation: Record, snaps: Array, candidates: Array) -> int:
    """A state for each open vertex that runs through one of an observation's snaps. Gives their number."""
    first_vertex = graph.edges.dart_first_vertex
    count = 0
    for snap in snaps:
        if snap.edge == NO_EDGE:
            break
        for dart in range(2 * snap.edge, 2 * snap.edge + 2):
            if not snap.directions >> (dart & 1) & 1 or len(rows_of(graph.closed_sections, dart)):
                continue
            for vertex in range(first_vertex[dart], first_vertex[dart + 1]):
                candidate = candidates[count]
                candidate.score = np.inf
                candidate.misfit = misfit(snap.score / observation.accuracy_m)
                candidate.distance = snap.score * CM_PER_METRE
                candidate.vertex = vertex
                candidate.snapped_at = graph.weighted.vertices.length[vertex] - snap.offset if dart & 1 else snap.offset
                count += 1
    return count


@inline
def reverse_of(graph: MatchGraph, vertex: int) -> int:
    """The vertex that a U-turn leads onto, or NO_VERTEX."""
    dart = int64(graph.weighted.vertices.dart[vertex]) ^ 1
    reverse = int64(graph.edges.dart_first_vertex[dart])
    is_built = reverse < graph.edges.dart_first_vertex[dart + 1]
    return reverse if is_built and graph.weighted.metric.vertex_cost[reverse] < INFINITY else NO_VERTEX


@inline
def least_score(states: Array) -> float:
    least = np.inf
    for state in states:
        least = min(least, state.score)
    return least
