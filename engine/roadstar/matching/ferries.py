"""A ship keeps only roughly to its line on the map. So once aboard, a point with no road near it stays on the ferry."""

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import int64, subroutine
from roadstar.core.sphere import nearest_share
from roadstar.core.units import CM_PER_METRE
from roadstar.graph.network import FERRY
from roadstar.matching.model import misfit
from roadstar.matching.observations import in_plane
from roadstar.matching.states import MatchGraph

_COURSE_ERROR_M, _MAX_OFF_COURSE_M = 500.0, 2000.0


@subroutine
def follow_ferry(graph: MatchGraph, earlier_states: Array, observation: Record, candidates: Array) -> int:
    """A candidate for each earlier state that is on a ferry. Gives their number."""
    count = 0
    for state in earlier_states:
        dart = graph.weighted.vertices.dart[state.vertex]
        if not graph.edges.flags[dart // 2] & FERRY:
            continue
        distance_m, along = _nearest_on(graph, dart, observation)
        if distance_m <= _MAX_OFF_COURSE_M:
            candidate = candidates[count]
            candidate.misfit = misfit(distance_m / _COURSE_ERROR_M)
            candidate.distance = distance_m * CM_PER_METRE
            candidate.vertex = state.vertex
            candidate.snapped_at = along
            count += 1
    return count


@subroutine
def _nearest_on(graph: MatchGraph, dart: int, observation: Record) -> tuple[float, int]:
    """How far off the nearest spot is, and how far along the dart."""
    location, offset = graph.points.location, graph.points.offset
    first, step = int64(graph.edges.dart_point[dart]), -1 if dart & 1 else 1
    least_m, along = np.inf, 0
    for tail in range(first, int64(graph.edges.dart_point[dart ^ 1]), step):
        x, y = in_plane(observation, location[tail, 0], location[tail, 1])
        end_x, end_y = in_plane(observation, location[tail + step, 0], location[tail + step, 1])
        share = nearest_share(-x, -y, end_x - x, end_y - y)
        distance_m = np.hypot(x + share * (end_x - x), y + share * (end_y - y))
        if distance_m < least_m:
            least_m = distance_m
            along = abs(offset[tail] - offset[first]) + int64(share * abs(offset[tail + step] - offset[tail]))
    return least_m, along
