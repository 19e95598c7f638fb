"""From the noisy heights of the terrain to those of the roads.

Each segment is a spring between the heights of its ends, and each node on the ground is drawn towards the terrain. The
roads take the heights at which all of that is at rest. So they meet at every junction, noise is smoothed along them and
never across a hillside, and a bridge or a tunnel, which nothing draws, runs straight from one end to the other.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse import coo_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from roadstar.core.arrays import Array
from roadstar_preprocessing.elevation.sampling import Terrain

MIN_SEGMENT_M = 3  # A shorter one counts as this long. So stiff a spring would slow the solver.

# Noise is smoothed over so many metres, and so many cells on top of that.
_REACH_M, _REACH_CELLS = 20, 1.6
_TOLERANCE = 1e-4


class Segments(NamedTuple):
    tail: Array  # nodes, which are best numbered along the ways
    head: Array
    length_m: Array
    way_length_m: Array
    is_on_ground: Array
    weight: Array  # Where a path leaves a main road, it is the path that gives.
    stiffness: Array  # less for a kind that may rise and fall abruptly


def smoothed(terrain: Terrain, segments: Segments) -> Array:
    """For each node; NaN where nothing is known."""
    pull = _pull(terrain, segments)
    is_known = ~np.isnan(terrain.height) | (_at_nodes(segments, segments.is_on_ground, len(pull)) == 0)
    springs = _springs(segments, is_known)
    _, group = connected_components(springs, directed=False)
    nodes = np.flatnonzero((np.bincount(group, pull) > 0)[group])

    heights = np.full(len(pull), np.nan)
    if len(nodes):
        heights[nodes] = _at_rest(springs[nodes][:, nodes], pull[nodes], np.nan_to_num(terrain.height[nodes]))
    return heights


def _pull(terrain: Terrain, segments: Segments) -> Array:
    """In proportion to the length of ground that a node stands for."""
    count, (_, _, length_m, way_length_m, is_on_ground, weight, _) = len(terrain.height), segments
    reach_m = _REACH_M + _REACH_CELLS * terrain.cell_m
    pull = _at_nodes(segments, weight * is_on_ground * length_m / 2, count) / reach_m**2

    # With no spring beyond it, the end of a long climb would sag.
    is_dead_end = _at_nodes(segments, np.ones(len(length_m)), count) == 1
    pull += is_dead_end * _at_nodes(segments, weight * is_on_ground * way_length_m**2, count) / reach_m**3

    # Steps may lead up to the middle of a bridge, but the terrain there is that below it.
    aloft, on_ground = (_at_nodes(segments, weight * each, count) for each in (~is_on_ground, is_on_ground))
    return np.where(aloft >= 2 * on_ground, 0, pull)


def _at_nodes(segments: Segments, values: Array, count: int) -> Array:
    """The sum over each node's segments."""
    return np.asarray(np.bincount(segments.tail, values, count) + np.bincount(segments.head, values, count))


def _springs(segments: Segments, is_known: Array) -> Any:
    strength = segments.weight * segments.stiffness / np.maximum(segments.length_m, MIN_SEGMENT_M)
    holds = is_known[segments.tail] & is_known[segments.head]
    ends = segments.tail[holds].astype(np.int32), segments.head[holds].astype(np.int32)
    one_way = coo_array((strength[holds], ends), shape=(len(is_known), len(is_known))).tocsr()
    return one_way + one_way.T


def _at_rest(springs: Any, pull: Array, terrain: Array) -> Array:
    """By conjugate gradients, which need no more memory than the springs do."""
    forces = diags_array(springs.sum(axis=1) + pull) - springs
    # Most springs join consecutive nodes. Solving for those exactly more than halves the iterations.
    bands = np.stack([np.append(0, forces.diagonal(1)), forces.diagonal()])
    factor = cholesky_banded(bands), False
    preconditioner = LinearOperator(forces.shape, partial(cho_solve_banded, factor, check_finite=False), dtype=float)

    def smooth(values: Array) -> Array:
        return np.asarray(cg(forces, pull * values, values, rtol=0, atol=_TOLERANCE, M=preconditioner)[0])

    # Smoothing what the first pass took off (Tukey's twicing) gives summits back their height.
    heights = smooth(terrain)
    return heights + smooth(terrain - heights)
