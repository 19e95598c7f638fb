"""Which parts of a network hang together, and which scraps snapping should pass over."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from roadstar.core.arrays import Array, offsets
from roadstar.graph.network import Turns
from roadstar_preprocessing.network.junctions import JunctionGraph
from roadstar_preprocessing.network.rules import Rules

_LARGE_VERTICES = 1000
_MAX_STUB_CM = 2_000_000
_MAX_STUB_SHARE = 0.75  # of the longest component
# How much nearer than a well-connected road each kind of scrap must be, for a point to snap to it.
_TRAP_M = 5000  # Joined to a large network in one direction only, as at the edge of an extract.
_STUB_M = 250  # Joined to nothing, on a map that has a large network.
_SMALL_MAP_STUB_M = 40
_LONE_DECK_M = 250  # A platform or a pier with no way to it, on top of that.
_UNUSUAL_M = np.iinfo(np.uint16).max  # Open at certain times only. It is then not even reported as closed.


class Connectivity(NamedTuple):
    """As in `Edges`."""

    component: Array
    isolation: Array


def connectivity(graph: JunctionGraph, rules: Rules, turns: Turns, vertex_edge: Array) -> Connectivity:
    component = _weak_components(turns, vertex_edge, len(graph.edge_way))
    isolation = _isolation_m(graph, turns, vertex_edge, component)
    has_road = np.bincount(component, ~rules.ways["is_deck"][graph.edge_tags]) > 0
    isolation[~has_road[component]] += _LONE_DECK_M
    return Connectivity(component, isolation)


def usual_connectivity(
    graph: JunctionGraph, rules: Rules, turns: Turns, vertex_edge: Array, arc_is_usual: Array
) -> Connectivity:
    """For requests that give no time."""
    first_out = offsets(arc_is_usual)[turns.first_out]
    usual = connectivity(graph, rules, turns._replace(first_out=first_out, head=turns.head[arc_is_usual]), vertex_edge)
    usual.isolation[~graph.dart_is_usual.reshape(-1, 2).any(axis=1)] = _UNUSUAL_M
    return usual


def strong_components(first_out: Array, head: Array) -> Array:
    return connected_components(_adjacency(first_out, head), connection="strong")[1]


def _weak_components(turns: Turns, vertex_edge: Array, edge_count: int) -> Array:
    """For each edge, a number that it shares with every edge that some chain of turns links it to."""
    # Vertices are in the order of their edges, so the arcs already form a row for each edge.
    first_out = turns.first_out[offsets(np.bincount(vertex_edge, minlength=edge_count))]
    return connected_components(_adjacency(first_out, vertex_edge[turns.head]), directed=False)[1].astype(np.uint32)


def _adjacency(first_out: Array, head: Array) -> "csr_array[np.float64]":
    size = len(first_out) - 1
    weights = np.broadcast_to(1.0, len(head))  # One value stands for all, and so takes no memory.
    return csr_array((weights, head.astype(np.int32), first_out.astype(np.int32)), shape=(size, size))


def _isolation_m(graph: JunctionGraph, turns: Turns, vertex_edge: Array, component: Array) -> Array:
    strong = strong_components(turns.first_out, turns.head)
    is_in_large = np.zeros(len(component), bool)
    is_in_large[vertex_edge[np.bincount(strong)[strong] >= _LARGE_VERTICES]] = True
    joins_large = np.isin(component, component[is_in_large])
    length = np.bincount(component, graph.edge_length)
    is_stub = (length < min(_MAX_STUB_CM, _MAX_STUB_SHARE * length.max()))[component]
    stub_m = _STUB_M if is_in_large.any() else _SMALL_MAP_STUB_M
    return np.select([is_in_large, joins_large, is_stub], [0, _TRAP_M, stub_m]).astype(np.uint16)
