"""Landmark tables for ALT, placed by "avoid" selection (Goldberg and Werneck).

A table holds 16-bit costs, in a unit that makes the map fit. Rounding exact costs would break the
triangle inequality, so each *arc* is rounded down instead, and the table is exact for those arcs.

Every component gets its landmarks at once: no route joins two, so they can share the columns.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, frozen, offsets, owners
from roadstar.compiling.decorators import kernel
from roadstar.graph.metric import Metric
from roadstar.graph.network import Network
from roadstar.search.heuristics import landmark_gap
from roadstar_preprocessing.indexes.trees import FAR, NONE, Arcs, Tree, grow, new_tree
from roadstar_preprocessing.network.components import strong_components


class Candidates(NamedTuple):
    """The largest strong component of each weak one, as a ragged array."""

    first: Array
    vertices: Array


def find_candidates(network: Network) -> Candidates:
    """Penalised arcs do not count here, or every private drive would look as remote as the edge of the map."""
    turns = network.turns
    is_plain = np.ones(len(turns.head), bool)
    is_plain[network.penalties.arc] = False
    first_out = offsets(np.bincount(owners(turns.first_out)[is_plain], minlength=len(turns.first_out) - 1))
    strong = strong_components(first_out, turns.head[is_plain])
    weak = network.edges.component[network.vertices.dart // 2]
    standing = np.bincount(strong)[strong] << 32 | strong
    best = np.zeros(weak.max() + 1, np.int64)
    np.maximum.at(best, weak, standing)
    vertices = np.flatnonzero(standing == best[weak])
    vertices = vertices[np.argsort(weak[vertices], kind="stable")]
    return Candidates(offsets(np.bincount(weak[vertices])).astype(np.intp), vertices.astype(np.uint32))


def landmark_table(network: Network, metric: Metric, candidates: Candidates, count: int) -> tuple[Array, int]:
    """The table, and the cost that one of its units stands for."""
    turns, size = network.turns, len(metric.vertex_cost)
    tree = new_tree(size, len(turns.head) + len(candidates.first))
    random = np.random.default_rng(0)

    def random_roots() -> Array:
        return candidates.vertices[random.integers(candidates.first[:-1], candidates.first[1:])]

    def outward(unit: int) -> Arcs:
        return frozen(Arcs(turns.first_out, turns.head, np.minimum(metric.arc_cost // unit, FAR).astype(np.uint16)))

    # Costs past FAR all look alike, so the unit must span the map, and a penalty on top.
    unit, roots, diameter = 1, random_roots(), 0
    for _ in range(2):  # The farthest vertex from a farthest vertex is about as far as any two can be.
        grow(outward(unit), roots, tree)
        while tree.cost[candidates.vertices].max() == FAR:
            unit *= 4
            grow(outward(unit), roots, tree)
        roots = _greatest(tree.cost, candidates)
        diameter = max(diameter, unit * int(tree.cost[roots].max()))
    unit = int(diameter + metric.arc_cost[network.penalties.arc].max(initial=0)) // FAR + 1

    forward = outward(unit)
    backward = frozen(Arcs(turns.first_in, turns.in_tail, forward.cost[turns.in_arc]))
    table = np.zeros((size, 2 * count), np.uint16)
    is_candidate, is_landmark = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    is_candidate[candidates.vertices], root = True, np.empty(size, np.int32)
    for column in range(count):
        # Find the subtree whose costs the table so far bounds worst, and take the leaf at its heart.
        reached = grow(forward, random_roots(), tree)
        need, heaviest_child = np.zeros(size, np.int64), np.full(size, NONE, np.int32)
        _weigh_subtrees(frozen(table), tree, reached, is_candidate, is_landmark, root, need, heaviest_child)
        landmarks = _greatest(need, candidates)
        _descend(heaviest_child, landmarks)
        is_landmark[landmarks] = True
        grow(backward, landmarks, tree)
        table[:, column] = tree.cost
        grow(forward, landmarks, tree)
        table[:, count + column] = FAR - tree.cost
    return frozen(table), unit


def _greatest(values: Array, candidates: Candidates) -> Array:
    """The candidate with the greatest value in each component."""
    values = values[candidates.vertices]
    greatest = np.maximum.reduceat(values, candidates.first[:-1])
    hits = np.flatnonzero(values == np.repeat(greatest, np.diff(candidates.first)))
    return candidates.vertices[hits[np.searchsorted(hits, candidates.first[:-1])]]


@kernel
def _weigh_subtrees(
    table: Array,
    tree: Tree,
    reached: int,
    is_candidate: Array,
    is_landmark: Array,
    root: Array,
    need: Array,
    heaviest_child: Array,
) -> None:
    """`need` sums by how much the table underestimates a subtree. It is negative if the subtree has a landmark."""
    for vertex in tree.order[:reached]:
        root[vertex] = vertex if tree.parent[vertex] == NONE else root[tree.parent[vertex]]
    for vertex in range(len(need)):
        if is_candidate[vertex] and tree.cost[vertex] < FAR:
            need[vertex] = -1 if is_landmark[vertex] else tree.cost[vertex] - landmark_gap(table, root[vertex], vertex)
    for position in range(reached - 1, -1, -1):
        vertex = tree.order[position]
        parent = tree.parent[vertex]
        if parent != NONE and is_candidate[vertex]:
            need[parent] = -1 if min(need[parent], need[vertex]) < 0 else need[parent] + need[vertex]
            if heaviest_child[parent] == NONE or need[vertex] > need[heaviest_child[parent]]:
                heaviest_child[parent] = vertex


@kernel
def _descend(heaviest_child: Array, vertices: Array) -> None:
    for position in range(len(vertices)):
        while heaviest_child[vertices[position]] != NONE:
            vertices[position] = heaviest_child[vertices[position]]
