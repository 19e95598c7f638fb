"""Where searches start and stop, for routes that begin and end in mid-edge.

A spot's *departures* and *arrivals* are the vertices that pass through it, each with what it costs
to get from the start of the vertex to the spot. Arrivals are a search's goals as they stand. Its
*seeds* are the vertices that follow the departures, so that a goal just behind the start is reached
like any other. Only a goal just ahead of the start needs a test of its own.
"""

import numpy as np

from roadstar.arrays import Array, Record, record_type
from roadstar.compiling.decorators import inline, kernel
from roadstar.graph.metric import Metric
from roadstar.graph.network import Edges, Turns, Vertices
from roadstar.snapping.spots import NO_EDGE, NO_JUNCTION, Usable, is_usable
from roadstar.units import INFINITY

END = record_type(vertex=np.int32, cost=np.int32, duration=np.int32, distance=np.int32, departure=np.int32)


@kernel
def list_ends(
    edges: Edges, vertices: Vertices, metric: Metric, usable: Usable, spots: Array, ends: Array, first_end: Array
) -> None:
    """A ragged array with two runs for each spot: its departures, then its arrivals."""
    count = first_end[0] = 0
    for run in range(2 * len(spots)):
        spot, arriving = spots[run // 2], run % 2
        is_at_junction, first, stop = spot.junction != NO_JUNCTION, 2 * spot.edge, 2 * spot.edge + 2
        if spot.edge == NO_EDGE:
            stop = first
        elif is_at_junction:
            first, stop = edges.junction_first_dart[spot.junction], edges.junction_first_dart[spot.junction + 1]
        for position in range(first, stop):
            dart = edges.junction_dart[position] ^ arriving if is_at_junction else position
            if not (is_usable(edges, usable, dart) and (is_at_junction or spot.directions >> (dart & 1) & 1)):
                continue
            # A trip may arrive with any history, but it sets out with none.
            plain = edges.dart_first_vertex[dart]
            for vertex in range(plain, edges.dart_first_vertex[dart + 1] if arriving else plain + 1):
                length = vertices.length[vertex]
                along = length * arriving if is_at_junction else length - spot.offset if dart & 1 else spot.offset
                _fill(ends[count], metric, vertex, along, length)
                count += 1
        first_end[run + 1] = count


@inline
def _fill(end: Record, metric: Metric, vertex: int, along: int, length: int) -> None:
    end.vertex, end.distance = vertex, along
    end.cost = metric.vertex_cost[vertex] * along // length
    end.duration = metric.vertex_duration[vertex] * along // length


@inline
def sow(turns: Turns, vertices: Vertices, metric: Metric, closed_arcs: Array, departures: Array, seeds: Array) -> int:
    """Write the seeds of some departures, and give their number."""
    count = 0
    for number, departure in enumerate(departures):
        vertex = departure.vertex
        for arc in range(turns.first_out[vertex], turns.first_out[vertex + 1]):
            cost = metric.arc_cost[arc] - departure.cost
            if max(cost, metric.arc_cost[arc]) < INFINITY and not closed_arcs[arc]:
                seed = seeds[count]
                seed.vertex, seed.cost, seed.departure = turns.head[arc], cost, number
                seed.duration = metric.vertex_duration[vertex] + turns.duration[arc] - departure.duration
                seed.distance = vertices.length[vertex] - departure.distance
                count += 1
    return count


@kernel
def set_out(
    turns: Turns,
    vertices: Vertices,
    metric: Metric,
    closed_arcs: Array,
    departures: Array,
    arrivals: Array,
    seeds: Array,
) -> tuple[int, int, int, int]:
    """Sow the seeds. Give their number, then the cost, departure and arrival of the best way that takes no turn."""
    direct_cost, direct_departure, direct_arrival = INFINITY, -1, -1
    for departure_number, departure in enumerate(departures):
        for arrival_number, arrival in enumerate(arrivals):
            is_ahead = arrival.vertex == departure.vertex and arrival.distance >= departure.distance
            if is_ahead and arrival.cost - departure.cost < direct_cost:
                direct_cost = arrival.cost - departure.cost
                direct_departure, direct_arrival = departure_number, arrival_number
    return sow(turns, vertices, metric, closed_arcs, departures, seeds), direct_cost, direct_departure, direct_arrival


@inline
def cheapest_at(ends: Array, vertex: int) -> int:
    """The position of the cheapest end at a vertex, or -1."""
    best = -1
    for position in range(len(ends)):
        if ends[position].vertex == vertex and (best < 0 or ends[position].cost < ends[best].cost):
            best = position
    return best
