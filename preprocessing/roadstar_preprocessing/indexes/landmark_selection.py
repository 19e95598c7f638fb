"""Choosing landmarks by trial. The hierarchy gives the true costs among some random vertices, in milliseconds.

So each of those vertices can be tried as a landmark, on trips between the others. The next landmark is always the one
that most reduces the squared gaps between the bounds and the truth: a search's area grows with the gap.
"""

from typing import NamedTuple

import numpy as np

from roadstar.cch.hub_labels import LabelScratch, PointEnds, label_points
from roadstar.cch.measures import MeasuredHierarchy
from roadstar.cch.structure import DOWN, UP
from roadstar.cch.upward_search import new_upward_search
from roadstar.core.arrays import Array, offsets, owners
from roadstar.core.compiling.decorators import kernel
from roadstar.core.units import INFINITY
from roadstar.graph.ends import ends_at
from roadstar.graph.network import Network
from roadstar.tables.cells import new_cells
from roadstar.tables.joining import Placement, join
from roadstar_preprocessing.network.components import strong_components

_MIN_SAMPLE, _MAX_SAMPLE, _SAMPLE_ONE_IN = 16, 1200, 10
_TRIPS_PER_SAMPLED_VERTEX = 4
_MIN_SHARE_FOR_TRIAL = 0.01  # A component with less of the graph has small searches with any landmarks.


class Candidates(NamedTuple):
    """The largest strong component of each weak one, as a ragged array."""

    first: Array
    vertices: Array


class ChosenLandmarks(NamedTuple):
    landmarks: Array  # [column, component]: first those that costs lead to, and then those that they come from
    greatest_cost: int  # that was met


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


def select_landmarks(measured: MeasuredHierarchy, candidates: Candidates, count: int) -> ChosenLandmarks:
    first, vertices = candidates
    random, sizes = np.random.default_rng(0), np.diff(first)
    landmarks = vertices[random.integers(first[:-1], first[1:], (2 * count, len(sizes)))]
    greatest_cost = 0
    for component in np.flatnonzero(sizes >= min(sizes.max(), _MIN_SHARE_FOR_TRIAL * len(vertices))):
        sample_size = np.clip(sizes[component] // _SAMPLE_ONE_IN, _MIN_SAMPLE, _MAX_SAMPLE)
        sample = random.choice(vertices[first[component] : first[component + 1]], sample_size)
        costs = _costs_among(measured, sample)
        landmarks[:, component] = sample[_best_of(costs, count, random)]
        greatest_cost = max(greatest_cost, int(costs[costs < INFINITY].max()))
    return ChosenLandmarks(landmarks, greatest_cost)


def _costs_among(measured: MeasuredHierarchy, vertices: Array) -> Array:
    size, count = len(measured.hierarchy.tree.rank), len(vertices)
    scratch = LabelScratch(new_upward_search(size), stack=np.zeros(size + 1, np.uint32))
    first_end, ends = np.arange(count + 1, dtype=np.uint32), ends_at(vertices)
    sources, targets = (label_points(measured, PointEnds(way, first_end, ends), scratch) for way in (UP, DOWN))
    cells = new_cells(count, count)
    join(sources, targets, Placement(0, near_stride=count, far_stride=1), np.zeros(size, np.uint32), cells)
    return cells.cost


def _best_of(costs: Array, count: int, random: np.random.Generator) -> list[int]:
    """Positions in the sample, for the columns of a table."""
    starts, ends = random.integers(len(costs), size=(2, _TRIPS_PER_SAMPLED_VERTEX * len(costs)))
    has_route = costs[starts, ends] < INFINITY
    starts, ends = starts[has_route], ends[has_route]
    to_each, from_each = _squared_gaps(costs, starts, ends), _squared_gaps(costs.T, ends, starts)

    least = np.square(costs[starts, ends], dtype=np.float32)
    chosen = []
    for gaps in [to_each, from_each] * count:
        totals = np.zeros(len(costs), np.float32)
        _add_up_gaps(gaps, least, totals)
        chosen.append(int(totals.argmin()))
        least = np.minimum(least, gaps[:, chosen[-1]])
    return chosen[::2] + chosen[1::2]


@kernel
def _add_up_gaps(gaps: Array, least: Array, totals: Array) -> None:
    """For each landmark, the gaps that would be left with it, given the `least` of each trip so far."""
    for trip, so_far in enumerate(least):
        for landmark in range(len(totals)):
            totals[landmark] += min(gaps[trip, landmark], so_far)


def _squared_gaps(costs: Array, starts: Array, ends: Array) -> Array:
    """[trip, landmark]: what the triangle inequality leaves of each trip's cost, given the costs to that landmark."""
    to_landmark = np.ascontiguousarray(costs, np.float32)
    gaps: Array = to_landmark[ends]
    gaps -= to_landmark[starts]
    gaps += to_landmark[starts, ends, None]
    gaps[np.arange(len(ends)), ends] = np.inf  # No real trip ends exactly at a landmark.
    return np.square(gaps, out=gaps)
