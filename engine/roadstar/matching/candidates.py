"""The *candidates* of an observation: a state for each open vertex that passes near it."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, Record
from roadstar.core.compiling.decorators import inline, kernel, portable, subroutine
from roadstar.core.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT
from roadstar.core.units import CM_PER_METRE, DEGREE
from roadstar.graph.sections import rows_of
from roadstar.matching.model import misfit
from roadstar.query.context import Context
from roadstar.spatial.nearby import find_nearby
from roadstar.spatial.open_roads import OpenRoads
from roadstar.spatial.snap_candidates import Probe
from roadstar.spatial.snaps import CONSTRAINT, NO_EDGE, SNAP, SnapGraph, SnapPolicy

CANDIDATE_EDGES = 8
_REACH_ERRORS, _MIN_REACH_M, _MAX_REACH_M = 6.0, 40.0, 300.0

_USUAL_ACCURACY_M = 5.0
_SAMPLED_POINTS = 15
_SAMPLED_WITHIN_M = 50.0
_ERROR_PER_DISTANCE = 1.6  # The mean of a normal error across one road is 0.8 of its deviation. Other roads lessen it.


class Finder(NamedTuple):
    graph: SnapGraph
    roads: OpenRoads
    constraints: Array  # one for each point, or one for all
    # Scratch memory
    constraint: Array
    snaps: Array  # the best on each of some edges, and then the best on a closed road
    stack: Array


def finder_for(context: Context, constraints: Array) -> Finder:
    room = np.empty(1, CONSTRAINT), np.empty(CANDIDATE_EDGES + 1, SNAP), context.workspace.pending_boxes
    return Finder(context.graph.snap_graph, context.open_roads(), constraints, *room)


@portable
def reach_m(accuracy_m: float) -> float:
    """How far from a road a point may lie."""
    return min(max(accuracy_m * _REACH_ERRORS, _MIN_REACH_M), _MAX_REACH_M)


@inline
def list_candidates(finder: Finder, observation: Record, candidates: Array) -> tuple[int, int]:
    """The nearest come first. Gives their number, and the work. A dart with a closed section has none."""
    place = observation.lon, observation.lat, observation.east_scale
    work = _find(finder, observation.first_point, place, reach_m(observation.accuracy_m))
    roads, first_vertex = finder.roads, finder.roads.edges.dart_first_vertex
    count = 0
    for snap in finder.snaps[:CANDIDATE_EDGES]:
        if snap.edge == NO_EDGE:
            break
        for dart in range(2 * snap.edge, 2 * snap.edge + 2):
            if not snap.directions >> (dart & 1) & 1 or len(rows_of(roads.closed_sections, dart)):
                continue
            for vertex in range(first_vertex[dart], first_vertex[dart + 1]):
                candidate = candidates[count]
                candidate.misfit = misfit(snap.score / observation.accuracy_m)
                candidate.distance = snap.score * CM_PER_METRE
                candidate.vertex = vertex
                candidate.snapped_at = roads.vertex_length[vertex] - snap.offset if dart & 1 else snap.offset
                count += 1
    return count, work


@kernel
def estimate_accuracy_m(finder: Finder, coordinates: Array) -> float:
    """From how far a few of the points lie from their nearest roads."""
    total_m, count = 0.0, 0
    for point in range(0, len(coordinates), len(coordinates) // _SAMPLED_POINTS + 1):
        lon, lat = coordinates[point, 0] * DEGREE, coordinates[point, 1] * DEGREE
        _find(finder, point, (lon, lat, np.cos(lat * RADIANS_PER_UNIT) * METRES_PER_UNIT), _SAMPLED_WITHIN_M)
        if finder.snaps[0].edge != NO_EDGE:
            total_m += finder.snaps[0].score
            count += 1
    return max(_USUAL_ACCURACY_M, _ERROR_PER_DISTANCE * total_m / max(1, count))


@subroutine
def _find(finder: Finder, point: int, place: tuple[float, float, float], radius_m: float) -> int:
    lon, lat, east_scale = place
    finder.constraint[0] = finder.constraints[point % len(finder.constraints)]
    constraint = finder.constraint[0]
    constraint.radius_m = min(constraint.radius_m, radius_m)
    best, best_closed = finder.snaps[:CANDIDATE_EDGES], finder.snaps[CANDIDATE_EDGES:]
    probe = Probe(lon, lat, east_scale, constraint, SnapPolicy(False, False, 0.0), best, best_closed)
    return find_nearby(finder.graph, finder.roads, probe, finder.stack)
