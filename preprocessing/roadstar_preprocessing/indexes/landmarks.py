"""Landmark tables for ALT, placed by "avoid" selection (Goldberg and Werneck).

A table holds 16-bit costs, in a unit that makes the map fit. Rounding exact costs would break the
triangle inequality, so each *arc* is rounded down instead, and the table is exact for those arcs.

Every component gets its landmarks at once: no route joins two, so they can share the columns.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen, offsets, owners
from roadstar.core.compiling.decorators import kernel
from roadstar.core.heap import trim_heap
from roadstar.graph.metric import Metric
from roadstar.graph.network import NO_VERTEX, Network
from roadstar.search.landmarks import landmark_bound
from roadstar_preprocessing.indexes.shortest_path_trees import FAR, Adjacency, ShortestPathTree, grow, new_tree
from roadstar_preprocessing.network.components import strong_components

_UNIT_GROWTH = 4
_COVERED = -1  # the size of a subtree that has a landmark already


class Candidates(NamedTuple):
    """The largest strong component of each weak one, as a ragged array."""

    first: Array
    vertices: Array

    def at_random(self, random: np.random.Generator) -> Array:
        """One in each component."""
        return self.vertices[random.integers(self.first[:-1], self.first[1:])]

    def with_greatest(self, values: Array) -> Array:
        """One in each component."""
        chosen = np.empty(len(self.first) - 1, np.uint32)
        _choose_greatest(self, values.astype(np.int64, copy=False), chosen)
        return chosen


class _AvoidState(NamedTuple):
    """What avoid selection knows of each vertex."""

    is_candidate: Array
    is_landmark: Array
    root: Array
    size: Array  # by how much the table underestimates the costs from the root to all of its subtree
    largest_child: Array


def find_candidates(network: Network) -> Candidates:
    """Penalised arcs do not count here, or every private drive would look as remote as the edge of the map."""
    turns = network.turns
    is_plain = np.ones(len(turns.head), bool)
    is_plain[network.penalties.arc] = False
    first_out = offsets(np.bincount(owners(turns.first_out)[is_plain], minlength=len(turns.first_out) - 1))
    strong = strong_components(first_out, turns.head[is_plain])
    weak = network.edges.component[network.vertices.dart // 2]

    size_then_number = np.bincount(strong)[strong] << 32 | strong
    largest = np.zeros(weak.max() + 1, np.int64)
    np.maximum.at(largest, weak, size_then_number)
    vertices = np.flatnonzero(size_then_number == largest[weak])
    vertices = vertices[np.argsort(weak[vertices], kind="stable")]
    return Candidates(offsets(np.bincount(weak[vertices])).astype(np.intp), vertices.astype(np.uint32))


def landmark_table(network: Network, metric: Metric, candidates: Candidates, count: int) -> tuple[Array, int]:
    """The table, and the cost that one of its units stands for."""
    turns, size = network.turns, len(metric.vertex_cost)
    tree = new_tree(size, len(turns.head) + len(candidates.first))
    random = np.random.default_rng(0)

    # Costs past FAR all look alike, so the unit must span the map, and a penalty on top.
    diameter = _diameter(network, metric, candidates, candidates.at_random(random), tree)
    unit = int(diameter + metric.arc_cost[network.penalties.arc].max(initial=0)) // FAR + 1
    forward = _rounded_down(network, metric, unit)
    backward = frozen(Adjacency(turns.first_in, turns.in_tail, forward.cost[turns.in_arc]))

    trim_heap()
    table = np.zeros((size, 2 * count), np.uint16)
    state = _new_state(size, candidates)
    for column in range(count):
        # Find the subtree whose costs the table so far bounds worst, and take the leaf at its heart.
        reached = grow(forward, candidates.at_random(random), tree)
        state.size.fill(0)
        state.largest_child.fill(NO_VERTEX)
        _measure_subtrees(frozen(table), tree, reached, state)
        landmarks = candidates.with_greatest(state.size)
        _descend(state.largest_child, landmarks)
        state.is_landmark[landmarks] = True

        grow(backward, landmarks, tree)
        table[:, column] = tree.cost
        grow(forward, landmarks, tree)
        table[:, count + column] = FAR - tree.cost
    return frozen(table), unit


def _rounded_down(network: Network, metric: Metric, unit: int) -> Adjacency:
    costs = np.minimum(metric.arc_cost // unit, FAR).astype(np.uint16)
    return frozen(Adjacency(network.turns.first_out, network.turns.head, costs))


def _diameter(network: Network, metric: Metric, candidates: Candidates, roots: Array, tree: ShortestPathTree) -> int:
    """By a double sweep: the farthest vertex from a farthest vertex is about as far as any two can be."""
    unit = 1
    diameter = 0
    for _ in range(2):
        grow(_rounded_down(network, metric, unit), roots, tree)
        while tree.cost[candidates.vertices].max() == FAR:
            unit *= _UNIT_GROWTH
            grow(_rounded_down(network, metric, unit), roots, tree)
        roots = candidates.with_greatest(tree.cost)
        diameter = max(diameter, unit * int(tree.cost[roots].max()))
    return diameter


def _new_state(size: int, candidates: Candidates) -> _AvoidState:
    is_candidate = np.zeros(size, np.bool_)
    is_candidate[candidates.vertices] = True
    return _AvoidState(
        is_candidate=is_candidate,
        is_landmark=np.zeros(size, np.bool_),
        root=np.empty(size, np.int32),
        size=np.empty(size, np.int64),
        largest_child=np.empty(size, np.int32),
    )


@kernel
def _measure_subtrees(table: Array, tree: ShortestPathTree, reached: int, state: _AvoidState) -> None:
    is_candidate, is_landmark, root, size, largest_child = state
    for vertex in tree.order[:reached]:
        parent = tree.parent[vertex]
        root[vertex] = vertex if parent == NO_VERTEX else root[parent]

    for vertex in range(len(size)):
        if is_candidate[vertex] and tree.cost[vertex] < FAR:
            underestimate = tree.cost[vertex] - landmark_bound(table, root[vertex], vertex)
            size[vertex] = _COVERED if is_landmark[vertex] else underestimate

    # A child is settled after its parent, so this order finishes each subtree before the one above.
    for position in range(reached - 1, -1, -1):
        vertex = tree.order[position]
        parent = tree.parent[vertex]
        if parent == NO_VERTEX or not is_candidate[vertex]:
            continue
        size[parent] = _COVERED if min(size[parent], size[vertex]) < 0 else size[parent] + size[vertex]
        if largest_child[parent] == NO_VERTEX or size[vertex] > size[largest_child[parent]]:
            largest_child[parent] = vertex


@kernel
def _choose_greatest(candidates: Candidates, values: Array, chosen: Array) -> None:
    for component in range(len(chosen)):
        best = candidates.vertices[candidates.first[component]]
        for vertex in candidates.vertices[candidates.first[component] : candidates.first[component + 1]]:
            best = vertex if values[vertex] > values[best] else best
        chosen[component] = best


@kernel
def _descend(largest_child: Array, vertices: Array) -> None:
    for position in range(len(vertices)):
        while largest_child[vertices[position]] != NO_VERTEX:
            vertices[position] = largest_child[vertices[position]]
