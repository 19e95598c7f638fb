"""Which parts of a network hang together, and which scraps snapping should pass over."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from roadstar.core.arrays import Array, owners
from roadstar.graph.network import Turns
from roadstar_preprocessing.network.junctions import JunctionGraph

_LARGE_VERTICES = 1000
_MAX_STUB_CM = 2_000_000
_MAX_STUB_SHARE = 0.75  # of the longest component
# How much nearer than a well-connected road each kind of scrap must be, for a point to snap to it.
_TRAP_M = 5000  # Joined to a large network in one direction only, as at the edge of an extract.
_STUB_M = 250  # Joined to nothing, on a map that has a large network.
_SMALL_MAP_STUB_M = 40


def strong_components(first_out: Array, head: Array) -> Array:
    size = len(first_out) - 1
    matrix = csr_array((np.ones(len(head)), head.astype(np.int32), first_out.astype(np.int32)), shape=(size, size))
    return connected_components(matrix, connection="strong")[1]


def weak_components(turns: Turns, vertex_edge: Array, edge_count: int) -> Array:
    """For each edge, a number that it shares with every edge that some chain of turns links it to."""
    links = vertex_edge[owners(turns.first_out)], vertex_edge[turns.head]
    matrix = csr_array((np.ones(len(turns.head), bool), links), shape=(edge_count, edge_count))
    return connected_components(matrix, directed=False)[1].astype(np.uint32)


def isolation_m(graph: JunctionGraph, turns: Turns, vertex_edge: Array, component: Array) -> Array:
    strong = strong_components(turns.first_out, turns.head)
    is_in_large = np.zeros(len(component), bool)
    is_in_large[vertex_edge[np.bincount(strong)[strong] >= _LARGE_VERTICES]] = True
    joins_large = np.isin(component, component[is_in_large])
    length = np.bincount(component, graph.edge_length)
    is_stub = (length < min(_MAX_STUB_CM, _MAX_STUB_SHARE * length.max()))[component]
    stub_m = _STUB_M if is_in_large.any() else _SMALL_MAP_STUB_M
    return np.select([is_in_large, joins_large, is_stub], [0, _TRAP_M, stub_m]).astype(np.uint16)
