"""Moving points out of pockets, to the nearest road that is still connected to the network."""

from collections.abc import Sequence

import numpy as np

from roadstar.closures.pockets import CutOff, PocketFinder, SnapEnds
from roadstar.core.arrays import Array
from roadstar.graph.sections import NO_SECTIONS, sections, united
from roadstar.query.context import Context
from roadstar.query.snapped_points import Relocation, SnappedPoints
from roadstar.query.snapping import snap_outside
from roadstar.spatial.snaps import NO_EDGE, Snapped, SnapRequest

_WORK_PER_ATTEMPT = 500  # It takes about as long as settling so many vertices.
_SECTIONS_PER_WORK = 4


def may_be_cut_off(starts: Array, ends: Array) -> Array:
    """For pairs of snaps with no route, whether closures could be why. They cannot part what was never joined."""
    is_possible: Array = (starts["component"] == ends["component"]) | (starts["is_moved"] | ends["is_moved"] > 0)
    return is_possible


def relocated(context: Context, snapped: SnappedPoints, roles: Sequence[int] | Array) -> SnappedPoints:
    """A point stays if it is not cut off, or if no connected road lies within its radius."""
    finder = PocketFinder(context, snapped)
    relocations = {}
    for point in finder.cut_off_points(roles):
        is_on_closed_road = point.number in snapped.closed_snaps
        causes = [] if is_on_closed_road else finder.causes_of(point)
        if not (causes or is_on_closed_road):
            continue  # It is in a trap as built.
        turned = finder.turned_round(point)
        if found := turned or _nearest_connected(context, finder, snapped.request_for(point.number), point):
            relocations[point.number] = Relocation(found, causes, is_turned=turned is not None)
    return snapped.with_relocations(relocations) if relocations else snapped


def _nearest_connected(context: Context, finder: PocketFinder, request: SnapRequest, point: CutOff) -> Snapped | None:
    """Snap again and again, each time to none of the places that have been found to be cut off."""
    index, role, ends, pockets = point
    darts = context.graph.network.vertices.dart
    found = context.workspace.new_room_for_snaps(1)
    excluded = NO_SECTIONS
    while pockets:
        own = np.concatenate([ends.departures, ends.arrivals])
        own_runs = sections(darts[own["vertex"]], own["open_from"], own["open_to"])
        excluded = united(excluded, own_runs, *(pocket.sections for pocket in pockets))
        section_count = len(excluded) + len(context.graph.closed_sections)
        finder.explorer.count_work(_WORK_PER_ATTEMPT + section_count // _SECTIONS_PER_WORK)
        place = snap_outside(context, request, excluded, found)
        if place.edge == NO_EDGE:
            return None
        ends = SnapEnds(place, found.departures(), found.arrivals())
        pockets = finder.pockets_at(index, role, ends)
    return found
