"""Where searches start and stop, for routes that begin and end in mid-edge.

A point's *departures* and *arrivals* are the vertices that pass through it, each with what it costs
to get from the start of the vertex to the point. A search's *goals* are the arrivals that no
closed section precedes. Its *seeds* are the vertices that follow the departures, so that a goal just behind
the start is reached like any other. Only a point just ahead of the start needs a test of its own: the *direct* path.
"""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record, record_type
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.units import INFINITY
from roadstar.graph.closures import TURN_CLOSED
from roadstar.graph.metric import WeightedGraph

END = record_type(
    vertex=np.int32,
    cost=np.int32,
    duration=np.int32,
    distance=np.int32,
    open_from=np.int32,  # the run of open road that it lies on
    open_to=np.int32,
    departure=np.int32,  # for a seed, the position of the one that it follows
)
NO_END = -1


class PathProblem(NamedTuple):
    """To find the best path from any of some departures to any of some arrivals."""

    graph: WeightedGraph
    edge_flags: Array
    closed_arcs: Array
    departures: Array
    arrivals: Array
    seeds: Array  # room for them, and for the goals
    path: Array  # room for its vertices: the departure's, and then those that a search finds


class SearchEnds(NamedTuple):
    seeds: Array
    goals: Array
    bound: int  # Only a path that costs less is of interest.


class SearchStart(NamedTuple):
    """The bound is the cost of the best direct path. The positions of its ends are NO_END if there is none."""

    ends: SearchEnds
    direct_departure: int
    direct_arrival: int
    needs_search: bool


def ends_at(vertices: Array | list[int]) -> Array:
    """At the very start of each vertex."""
    ends = np.zeros(len(vertices), END)
    ends["vertex"] = vertices
    return ends


def goals_among(arrivals: Array) -> Array:
    goals: Array = arrivals[arrivals["open_from"] == 0]
    return goals


@subroutine
def initialise_search(problem: PathProblem) -> SearchStart:
    direct_cost = INFINITY
    direct_departure = direct_arrival = NO_END
    for departure_position, departure in enumerate(problem.departures):
        for arrival_position, arrival in enumerate(problem.arrivals):
            if is_ahead(arrival, departure) and arrival.cost - departure.cost < direct_cost:
                direct_cost = arrival.cost - departure.cost
                direct_departure = departure_position
                direct_arrival = arrival_position
    seed_count = write_seeds(problem.graph, problem.closed_arcs, problem.departures, problem.seeds)
    stop = seed_count
    for arrival in problem.arrivals:
        if arrival.open_from == 0:
            problem.seeds[stop] = arrival
            stop += 1
    ends = SearchEnds(problem.seeds[:seed_count], problem.seeds[seed_count:stop], direct_cost)
    return SearchStart(ends, direct_departure, direct_arrival, direct_cost > 0)


@kernel
def list_seeds(graph: WeightedGraph, closed_arcs: Array, departures: Array, seeds: Array) -> int:
    """`write_seeds`, for Python to call."""
    return write_seeds(graph, closed_arcs, departures, seeds)


@inline
def is_ahead(arrival: Record, departure: Record) -> bool:
    return bool(arrival.vertex == departure.vertex and departure.distance <= arrival.distance <= departure.open_to)


@inline
def may_turn(graph: WeightedGraph, closed_arcs: Array, departure: Record, arc: int) -> bool:
    reaches_junction = departure.open_to == graph.vertices.length[departure.vertex]
    return bool(reaches_junction and closed_arcs[arc] != TURN_CLOSED and graph.metric.arc_cost[arc] < INFINITY)


@inline
def write_seeds(graph: WeightedGraph, closed_arcs: Array, departures: Array, seeds: Array) -> int:
    """One for each open turn that follows a departure. Gives their number."""
    turns, vertices, metric = graph
    count = 0
    for position, departure in enumerate(departures):
        vertex = departure.vertex
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            cost = metric.arc_cost[arc] - departure.cost
            if cost >= INFINITY or not may_turn(graph, closed_arcs, departure, arc):
                continue
            seed = seeds[count]
            seed.vertex = turns.head[arc]
            seed.cost = cost
            seed.duration = metric.vertex_duration[vertex] + turns.duration[arc] - departure.duration
            seed.distance = vertices.length[vertex] - departure.distance
            seed.departure = position
            count += 1
    return count


@inline
def cheapest_at(ends: Array, vertex: int) -> int:
    """The position of the cheapest end at a vertex, or NO_END."""
    best = int64(NO_END)
    for position in range(len(ends)):
        if ends[position].vertex == vertex and (best == NO_END or ends[position].cost < ends[best].cost):
            best = position
    return best
