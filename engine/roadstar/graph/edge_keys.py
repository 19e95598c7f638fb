"""A dart's name in NetworkX: the OSM nodes `u` and `v` at its ends, and a `key` that tells parallel darts apart."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, members
from roadstar.graph.network import CLOSED, Edges, Network
from roadstar.graph.roads import Roads


class EdgeKeys(NamedTuple):
    u: Array
    v: Array
    key: Array


def are_open(network: Network, darts: Array) -> Array:
    """Whether each may be travelled, and not only at certain times."""
    first_vertex, limits = network.edges.dart_first_vertex, network.size_limits
    only_at_times = network.vertices.dart[limits.vertex[(limits.vertex_limit == CLOSED).any(axis=1)]]
    is_open: Array = (first_vertex[darts + 1] > first_vertex[darts]) & ~np.isin(darts, only_at_times)
    return is_open


def nodes_at(roads: Roads, edges: Edges, junctions: Array) -> Array:
    ids: Array = roads.points.node_id[edges.dart_point[edges.junction_dart[edges.junction_first_dart[junctions]]]]
    return ids


def keys_of(roads: Roads, network: Network, darts: Array) -> EdgeKeys:
    """Parallel darts count from 0 in their own order, the open ones first."""
    edges = network.edges
    tails, heads = edges.dart_junction[darts], edges.dart_junction[darts ^ 1]
    row = np.arange(len(darts)).repeat(edges.junction_first_dart[tails + 1] - edges.junction_first_dart[tails])
    other = edges.junction_dart[members(edges.junction_first_dart, tails)]

    is_parallel = edges.dart_junction[other ^ 1] == heads[row]
    row, other = row[is_parallel], other[is_parallel]
    is_open, is_other_open = are_open(network, darts[row]), are_open(network, other)
    is_earlier = np.where(is_open == is_other_open, other < darts[row], is_other_open)
    keys = np.bincount(row[is_earlier], minlength=len(darts))
    return EdgeKeys(nodes_at(roads, edges, tails), nodes_at(roads, edges, heads), keys)
