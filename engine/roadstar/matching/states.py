"""The *states* of an observation are the places, each with a direction, where the traveller may then have been."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, record_type
from roadstar.core.compiling.decorators import inline, int64
from roadstar.core.units import INFINITY
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import NO_VERTEX, Edges
from roadstar.graph.roads import Points
from roadstar.spatial.open_roads import is_built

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
    weighted: WeightedGraph
    edges: Edges
    points: Points
    through_cost: Array


@inline
def reverse_of(graph: MatchGraph, vertex: int) -> int:
    """The vertex that a U-turn leads onto, or NO_VERTEX."""
    dart = int64(graph.weighted.vertices.dart[vertex]) ^ 1
    reverse = int64(graph.edges.dart_first_vertex[dart])
    is_open = is_built(graph.edges, dart) and graph.weighted.metric.vertex_cost[reverse] < INFINITY
    return reverse if is_open else NO_VERTEX


@inline
def least_score(states: Array) -> float:
    least = np.inf
    for state in states:
        least = min(least, state.score)
    return least
