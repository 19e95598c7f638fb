"""Live speeds and closures: from a list of reports to the costs and shortcuts that queries use."""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array, frozen, occurrences, record_type
from roadstar.graph.graph import ProfileGraph
from roadstar.graph.metric import Metric, closure_for, closure_of, price, time_costs, with_closed
from roadstar.graph.roads import Roads
from roadstar.hierarchy.customisation import customise
from roadstar.hierarchy.structure import Shortcuts
from roadstar.snapping.spots import BACKWARD, FORWARD
from roadstar.units import CM_PER_METRE, INFINITY, TICKS_PER_SECOND

DIRECTIONS = {"forward": FORWARD, "backward": BACKWARD, "both": FORWARD | BACKWARD}
SEGMENT = 0
TOP_KMH = 500
_ON_A_SEGMENT = 4  # A bit beside those of the two directions.
_SLOWEST_KMH = 0.1  # Any slower, and a long jam would cost as much as a closure.
# About a way, `id` is its id. About a segment, `directions` is SEGMENT and it runs from node `id` to `to_node`.
# A speed of 0 closes, and NaN withdraws earlier reports. Later reports win.
REPORT = record_type(id=np.int64, to_node=np.int64, directions=np.int64, kmh=np.float64, expires_at=np.float64)


class Traffic(NamedTuple):
    """The time metric under some reports. The distance metric borrows its durations and closures."""

    costs: Metric
    shortcuts: Shortcuts
    closed_vertices: Array
    cheapest_share: Array  # one number: the least ratio of a cost to what was built, or 1


def merged(*lists: Array) -> Array:
    """The lists in order, less what a later report replaces or withdraws."""
    reports = np.concatenate(lists, dtype=REPORT)
    kinds = np.where(reports["directions"] == SEGMENT, _ON_A_SEGMENT, reports["directions"])
    stands = np.zeros(len(reports), np.int64)
    for bit in (FORWARD, BACKWARD, _ON_A_SEGMENT):
        rows = np.flatnonzero(kinds & bit)
        rows = rows[np.lexsort((reports["to_node"][rows], reports["id"][rows]))]
        is_last = np.ones(len(rows), np.bool_)
        is_last[:-1] = (np.diff(reports["id"][rows]) != 0) | (np.diff(reports["to_node"][rows]) != 0)
        stands[rows[is_last]] |= bit
    reports["directions"] &= stands
    return np.compress((stands > 0) & ~np.isnan(reports["kmh"]), reports)


def apply_reports(roads: Roads, profile: ProfileGraph, reports: Array) -> Traffic:
    network = profile.network
    durations, is_closed = _durations(roads, profile, reports)
    closed_vertices = np.flatnonzero(is_closed)
    priced = price(network, "time", frozen(durations))
    share = min(1.0, float((priced.vertex_cost / time_costs(network, network.vertices.duration)).min())) * (1 - 1e-9)
    costs = with_closed(priced, closure_for(network, profile.facts.vehicle), closure_of(network, closed_vertices))
    return frozen(Traffic(costs, customise(profile.topology, network, costs), closed_vertices, np.array([share])))


def match_reports(roads: Roads, profile: ProfileGraph, reports: Array) -> Array:
    """For each report, whether it names a road and a direction that the profile can travel."""
    first_vertex, is_matched = profile.network.edges.dart_first_vertex, np.zeros(len(reports), np.bool_)
    for darts, rows, *_ in (_darts_of_ways(roads, profile, reports), _darts_of_segments(roads, profile, reports)):
        is_matched[rows[first_vertex[darts + 1] > first_vertex[darts]]] = True
    return is_matched


def _durations(roads: Roads, profile: ProfileGraph, reports: Array) -> tuple[Array, Array]:
    """For each vertex, its travel time and whether it is closed."""
    edges, vertices = profile.network.edges, profile.network.vertices
    dart_count = len(edges.dart_point)
    is_closed, length, pace = np.zeros(dart_count, np.bool_), np.ones(dart_count), np.zeros(dart_count)
    length[vertices.dart], pace[vertices.dart] = vertices.length, vertices.duration / vertices.length
    is_closure = reports["kmh"] == 0
    report_pace = 3.6 * TICKS_PER_SECOND / CM_PER_METRE / np.maximum(reports["kmh"], _SLOWEST_KMH)

    darts, rows = _darts_of_ways(roads, profile, reports)
    set_by = np.full(dart_count, -1)
    set_by[darts], is_closed[darts] = rows, is_closure[rows]
    pace[darts] = np.where(is_closure[rows], pace[darts], report_pace[rows])
    ticks = pace * length

    darts, rows, lengths = _darts_of_segments(roads, profile, reports)
    is_later = rows > set_by[darts]
    is_closed[darts[is_later & is_closure[rows]]] = True
    darts, rows, lengths = (column[is_later & ~is_closure[rows]] for column in (darts, rows, lengths))
    np.add.at(ticks, darts, lengths * (report_pace[rows] - pace[darts]))
    durations = np.clip(np.ceil(ticks[vertices.dart] - 1e-4), 1, INFINITY // 2).astype(np.int32)
    return durations, is_closed[vertices.dart]


def _darts_of_ways(roads: Roads, profile: ProfileGraph, reports: Array) -> tuple[Array, Array]:
    about_ways = np.flatnonzero(reports["directions"] != SEGMENT)
    ways, which_report = roads.ways.with_ids(reports["id"][about_ways])
    edges, which_way = profile.network.edges.of_ways(ways)
    rows = np.repeat(about_ways[which_report[which_way]], 2)
    darts = np.column_stack([2 * edges, 2 * edges + 1]).ravel()
    applies = reports["directions"][rows] >> (darts & 1) & 1 > 0
    return darts[applies], rows[applies]


def _darts_of_segments(roads: Roads, profile: ProfileGraph, reports: Array) -> tuple[Array, Array, Array]:
    """The dart, the report and the length of each segment that a report names."""
    rows = np.flatnonzero(reports["directions"] == SEGMENT)
    if not len(rows):
        return rows, rows, rows
    nodes, numbers = np.unique([reports["id"][rows], reports["to_node"][rows]], return_inverse=True)
    pairs = numbers.reshape(2, -1)[0] * len(nodes) + numbers.reshape(2, -1)[1]

    number = np.searchsorted(nodes[:-1], roads.points.node_id)
    is_named = nodes[number] == roads.points.node_id
    point = profile.segments.point
    segments = np.flatnonzero(is_named[point] & is_named[point + 1])
    point, edge = point[segments], profile.segments.edge[segments].astype(np.int64)
    start, end = number[point], number[point + 1]
    wanted = np.concatenate([start * len(nodes) + end, end * len(nodes) + start])
    order = np.argsort(wanted)
    places, which_report = occurrences(wanted[order], pairs)
    lengths = np.tile(roads.points.offset[point + 1] - roads.points.offset[point], 2)
    return np.concatenate([2 * edge, 2 * edge + 1])[order[places]], rows[which_report], lengths[order[places]]
