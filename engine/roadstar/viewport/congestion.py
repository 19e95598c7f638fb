"""Which segments the traffic closes, jams or slows. A segment counts as the worse of its two directions."""

import numpy as np

from roadstar.core.arrays import Array, distinct, spans
from roadstar.graph.metric import WeightedGraph
from roadstar.graph.network import Network
from roadstar.graph.roads import Points
from roadstar.graph.sections import covers
from roadstar.graph.segment_times import durations_along
from roadstar.traffic.metric import LiveCosts
from roadstar.viewport.layers import Pieces

CONDITIONS = ("closed", "jammed", "slow")
# A road is slow, or jammed, at less than this share of its built speed.
SLOW, JAMMED = 0.8, 0.4
_FREE = len(CONDITIONS)
_ROUNDING_TICKS = 1  # A segment may be so short that this would make a jam of it.


def pieces_by_condition(points: Points, network: Network, traffic: LiveCosts) -> dict[str, Pieces]:
    edges, vertices = network.edges, network.vertices
    is_closed = np.zeros(len(vertices.dart), np.bool_)
    is_closed[traffic.closed_vertices] = True
    changed_darts = vertices.dart[is_closed | (traffic.metric.vertex_duration != vertices.duration)]
    uneven_darts = np.flatnonzero(np.diff(traffic.segment_times.first))
    changed = distinct(np.concatenate([changed_darts, uneven_darts, traffic.closed_sections["dart"]]) // 2)

    first, last = edges.dart_point[2 * changed], edges.dart_point[2 * changed + 1]
    point = spans(first, last)
    edge = changed.repeat(last - first)
    worst = np.full(len(point), _FREE)
    for dart in 2 * edge, 2 * edge + 1:
        built = np.flatnonzero(edges.dart_first_vertex[dart] < edges.dart_first_vertex[dart + 1])
        conditions = _conditions(points, network, traffic, is_closed, dart[built], point[built])
        worst[built] = np.minimum(worst[built], conditions)
    return {
        name: Pieces(edges.way[edge[worst == number]], point[worst == number], point[worst == number] + 1)
        for number, name in enumerate(CONDITIONS)
    }


def _conditions(
    points: Points, network: Network, traffic: LiveCosts, is_closed: Array, dart: Array, point: Array
) -> Array:
    """Of the segments that start at these points, each along a dart."""
    vertex = network.edges.dart_first_vertex[dart]
    dart_start = points.offset[network.edges.dart_point[dart]]
    start, stop = np.sort(np.abs([points.offset[point] - dart_start, points.offset[point + 1] - dart_start]), axis=0)

    graph = WeightedGraph(network.turns, network.vertices, traffic.metric)
    entered, left = (durations_along(graph, traffic.segment_times, vertex, along) for along in (start, stop))
    live = left - entered - _ROUNDING_TICKS
    built = (stop - start) * (network.vertices.duration[vertex] / network.vertices.length[vertex])
    closed = is_closed[vertex] | covers(traffic.closed_sections, dart, start)
    return np.select([closed, built < JAMMED * live, built < SLOW * live], list(range(_FREE)), _FREE)
