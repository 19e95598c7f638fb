"""Finding the darts that reports name."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, distinct, occurrences
from roadstar.core.compiling.decorators import kernel
from roadstar.graph.network import Edges
from roadstar.graph.roads import Roads
from roadstar.traffic.reports import SEGMENT

_FILTER_SLOTS_PER_NODE = 16


class WayMatches(NamedTuple):
    """A row for each dart of each way that a report names."""

    dart: Array
    report: Array


class SegmentMatches(NamedTuple):
    """A row for each segment that a report names. It starts and stops so far along its dart."""

    dart: Array
    report: Array
    start: Array
    stop: Array


def is_matched(roads: Roads, edges: Edges, reports: Array) -> Array:
    """For each report, whether it names a road and a direction that can be travelled."""
    matched = np.zeros(len(reports), np.bool_)
    for matches in (match_ways(roads, edges, reports), match_segments(roads, edges, reports)):
        has_vertex = edges.dart_first_vertex[matches.dart + 1] > edges.dart_first_vertex[matches.dart]
        matched[matches.report[has_vertex]] = True
    return matched


def match_ways(roads: Roads, edges: Edges, reports: Array) -> WayMatches:
    about_ways = np.flatnonzero(reports["directions"] != SEGMENT)
    ways, which_report = roads.ways.with_ids(reports["id"][about_ways])
    way_edges, which_way = edges.of_ways(ways)
    report = np.repeat(about_ways[which_report[which_way]], 2)
    dart = np.column_stack([2 * way_edges, 2 * way_edges + 1]).ravel()
    is_named_direction = (reports["directions"][report] >> (dart & 1) & 1) > 0
    return WayMatches(dart[is_named_direction], report[is_named_direction])


def match_segments(roads: Roads, edges: Edges, reports: Array) -> SegmentMatches:
    about_segments = np.flatnonzero(reports["directions"] == SEGMENT)
    if not len(about_segments):
        return SegmentMatches(*[about_segments] * len(SegmentMatches._fields))

    # Numbering the nodes that are named lets one integer stand for a pair of them.
    from_node, to_node = reports["id"][about_segments], reports["to_node"][about_segments]
    nodes = distinct(np.concatenate([from_node, to_node]))
    report_key = np.searchsorted(nodes, from_node) * len(nodes) + np.searchsorted(nodes, to_node)

    point, edge = _segments_between(roads, edges, nodes)
    start, end = (np.searchsorted(nodes, roads.points.node_id[points]) for points in (point, point + 1))

    # Each of those segments is a candidate twice: along its way, and against it.
    key = np.concatenate([start * len(nodes) + end, end * len(nodes) + start])
    dart = np.concatenate([2 * edge, 2 * edge + 1])
    first_point = np.concatenate([point, point + 1])
    last_point = np.concatenate([point + 1, point])

    order = np.argsort(key)
    places, which_report = occurrences(key[order], report_key)
    hits = order[places]
    offset = roads.points.offset
    dart_start = offset[edges.dart_point[dart[hits]]]
    starts, stops = (np.abs(offset[points[hits]] - dart_start) for points in (first_point, last_point))
    return SegmentMatches(dart[hits], about_segments[which_report], starts, stops)


def _segments_between(roads: Roads, edges: Edges, nodes: Array) -> tuple[Array, Array]:
    """The first point and the edge of each segment whose two ends are among these nodes, which are sorted."""
    node_id = roads.points.node_id
    may_be_named = np.zeros(1 << (len(nodes) * _FILTER_SLOTS_PER_NODE).bit_length(), np.bool_)
    may_be_named[nodes & len(may_be_named) - 1] = True
    point = np.empty(len(node_id), np.uint32)
    point = point[: _filter_segments(node_id, may_be_named, point)]
    for end in (0, 1):
        ids = node_id[point + end]
        point = point[nodes[np.searchsorted(nodes[:-1], ids)] == ids]

    # The ends of the edges rise. So a segment lies on an edge if the last end up to it is a start.
    dart = np.searchsorted(edges.dart_point, point, "right") - 1
    return point[dart % 2 == 0].astype(np.int64), dart[dart % 2 == 0] // 2


@kernel
def _filter_segments(node_id: Array, may_be_named: Array, points: Array) -> int:
    """By the low bits of the ids, which rule out nearly all at the speed of memory."""
    mask = len(may_be_named) - 1
    count = 0
    for point in range(len(node_id) - 1):
        if may_be_named[node_id[point] & mask] and may_be_named[node_id[point + 1] & mask]:
            points[count] = point
            count += 1
    return count
