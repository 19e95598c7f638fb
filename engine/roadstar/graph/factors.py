"""The factors by which a request discourages roads.

What they add is charged on arcs and on ends, like a surcharge. Vertex costs and durations stay as they are.
"""

import math
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.metric import ArcCosts, WeightedGraph
from roadstar.graph.network import CLASS_FLAGS, TOLL, AvoidableClass, Edges, Network, Turns
from roadstar.graph.sections import NO_SECTIONS, concatenated, rows_of, sections_between, sort_keys
from roadstar.graph.segment_times import EVEN_SPEEDS, SegmentTimes, duration_along, is_uneven

MAX_FACTOR = 1000.0

ClassFactors = tuple[tuple[AvoidableClass, float], ...]


class DearSections(NamedTuple):
    """Sorted, and with none overlapping another."""

    sections: Array
    factor: Array  # float64

    @property
    def key(self) -> tuple[bytes, ...]:
        return self.sections.tobytes(), self.factor.tobytes()


NO_DEAR_SECTIONS = frozen(DearSections(NO_SECTIONS, np.empty(0)))


class Factors(NamedTuple):
    of_dart: Array  # float32: by its classes; empty if none is discouraged
    dear: DearSections
    ceiling: float  # on the product of the two
    times: SegmentTimes  # by which a vertex's cost is spread along it


NO_FACTORS = frozen(Factors(np.empty(0, np.float32), NO_DEAR_SECTIONS, 1.0, EVEN_SPEEDS))


class Road(NamedTuple):
    """A dart, and the duration by which its breakpoints count."""

    dart: int
    length: int
    duration: int


def dart_factors(network: Network, classes: ClassFactors) -> Array:
    """The road that leads to a toll booth counts as a toll road."""
    if not classes:
        return NO_FACTORS.of_dart
    flags = network.edges.flags.repeat(2)
    flags[network.vertices.dart[network.turns.tails_of(network.toll_arcs)]] |= TOLL
    factors = np.ones(len(flags), np.float32)
    for name, factor in classes:
        factors[flags & CLASS_FLAGS[name] > 0] *= factor
    return frozen(factors)


def multiplied(lists: list[DearSections]) -> DearSections:
    """By a running sum of logarithms, so the work does not grow with the square of how many overlap."""
    if len(lists) <= 1:
        return frozen(lists[0]) if lists else NO_DEAR_SECTIONS
    sections = concatenated(each.sections for each in lists)
    logarithms = np.log(np.concatenate([each.factor for each in lists]).clip(max=MAX_FACTOR))
    ends = np.concatenate([sort_keys(sections["dart"], sections[end]) for end in ("start", "stop")])
    cuts, cut = np.unique(ends, return_inverse=True)
    running = np.cumsum(np.bincount(cut, np.concatenate([logarithms, -logarithms]), len(cuts)))
    product = np.exp(running.clip(max=math.log(MAX_FACTOR))).astype(np.float32)  # That rounds its error away.
    dear = np.flatnonzero(product > 1)
    return frozen(DearSections(sections_between(cuts[dear], cuts[dear + 1]), product[dear].astype(float)))


def extra_on_exits(graph: WeightedGraph, edges: Edges, factors: Factors, darts: Array) -> ArcCosts:
    """What the factors add to each arc that leaves one of these darts. No dart may be named twice."""
    darts = darts.astype(np.int64)
    count = _count_exits(graph.turns, edges, darts)
    extra = ArcCosts(np.empty(count, np.int64), np.empty(count, np.int64))
    _write_exits(graph, edges, factors, darts, extra)
    return extra


@kernel
def _count_exits(turns: Turns, edges: Edges, darts: Array) -> int:
    """A dart's vertices are consecutive, and so are their arcs."""
    first_out, first_vertex = turns.first_out, edges.dart_first_vertex
    count = 0
    for dart in darts:
        count += int64(first_out[first_vertex[dart + 1]]) - int64(first_out[first_vertex[dart]])
    return count


@kernel
def _write_exits(graph: WeightedGraph, edges: Edges, factors: Factors, darts: Array, extra: ArcCosts) -> None:
    first_out, first_vertex = graph.turns.first_out, edges.dart_first_vertex
    count = 0
    for dart in darts:
        for vertex in range(first_vertex[dart], first_vertex[dart + 1]):
            cost = extra_cost(graph, factors, vertex, int64(graph.vertices.length[vertex]))
            for arc in range(first_out[vertex], first_out[vertex + 1]):
                extra.arcs[count], extra.costs[count] = arc, cost
                count += 1


@kernel
def add_extra_to_ends(graph: WeightedGraph, factors: Factors, ends: Array) -> None:
    for end in ends:
        end.cost = min(end.cost + extra_cost(graph, factors, int64(end.vertex), int64(end.distance)), INFINITY)


@inline
def extra_cost(graph: WeightedGraph, factors: Factors, vertex: int, along: int) -> int:
    """From the start of the vertex."""
    road = road_of(graph, factors, vertex)
    return int(graph.metric.vertex_cost[vertex] * excess(factors, road, along) / road.duration)


@inline
def road_of(graph: WeightedGraph, factors: Factors, vertex: int) -> Road:
    """At an even speed, its length can stand for its duration, and is exact."""
    dart, length = int64(graph.vertices.dart[vertex]), int64(graph.vertices.length[vertex])
    return Road(dart, length, int64(graph.metric.vertex_duration[vertex]) if is_uneven(factors.times, dart) else length)


@subroutine
def excess(factors: Factors, road: Road, along: int) -> float:
    """The time on each part of the road up to a place, times what its factor has above 1."""

    def time_to(distance: int) -> int:
        return duration_along(factors.times, road.dart, min(distance, along), road.length, road.duration)

    by_class = min(float(factors.of_dart[road.dart]), factors.ceiling) if len(factors.of_dart) else 1.0
    total = (by_class - 1) * time_to(along)
    for row in rows_of(factors.dear.sections, road.dart):
        section = factors.dear.sections[row]
        factor = min(by_class * factors.dear.factor[row], factors.ceiling)
        total += (factor - by_class) * (time_to(section.stop) - time_to(section.start))
    return total
