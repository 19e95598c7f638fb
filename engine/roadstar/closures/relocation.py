"""Moving points out of pockets, to the nearest road that is still connected to the network."""

from collections.abc import Sequence

from roadstar.closures.pockets import Ends, Pocket, PocketFinder, Role
from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.errors import SearchLimitError
from roadstar.graph.sections import NO_SECTIONS, sections, united
from roadstar.query.context import Context
from roadstar.query.snapped_points import Relocation, SnappedPoints, snap_outside
from roadstar.spatial.snaps import NO_EDGE, Snapped

_WORK_PER_ATTEMPT = 500  # It takes about as long as settling so many vertices.
_SECTIONS_PER_WORK = 4


def may_be_cut_off(starts: Array, ends: Array) -> Array:
    """For pairs of snaps with no route, whether closures could be why. They cannot part what was never joined."""
    is_possible: Array = (starts["component"] == ends["component"]) | (starts["is_moved"] | ends["is_moved"] > 0)
    return is_possible


def relocated(context: Context, snapped: SnappedPoints, roles: Sequence[int] | Array) -> SnappedPoints:
    """A point stays if it is not cut off, or if no connected road lies within its radius."""
    relocator = _Relocator(context, snapped)
    relocations = {}
    for index, role, pockets in relocator.finder.pockets_of(roles):
        if found := relocator.nearest_connected(index, role, pockets):
            causes = [] if index in snapped.closed_snaps else relocator.finder.causes_of(index, pockets[0])
            relocations[index] = Relocation(found, causes)
    return snapped.with_relocations(relocations) if relocations else snapped


class _Relocator:
    def __init__(self, context: Context, snapped: SnappedPoints) -> None:
        self.finder = PocketFinder(context, snapped)
        self._context = context
        self._snapped = snapped
        self._work = 0

    def nearest_connected(self, index: int, role: Role, pockets: list[Pocket]) -> Snapped | None:
        """Snap again and again, each time with the pockets found so far closed as well."""
        context, snapped = self._context, self._snapped
        ends = Ends(snapped.snaps[index], snapped.departures(index), snapped.arrivals(index))
        found = context.workspace.new_room_for_snaps(1)
        excluded = NO_SECTIONS
        while pockets:
            own_runs = map(self._runs_of, (ends.departures, ends.arrivals))
            excluded = united(excluded, *own_runs, *(pocket.sections for pocket in pockets))
            self._count_work(len(excluded) + len(context.graph.closed_sections) // _SECTIONS_PER_WORK)
            place = snap_outside(context, snapped.request_for(index), excluded, found)
            if place.edge == NO_EDGE:
                return None
            ends = Ends(place, found.departures(), found.arrivals())
            pockets = self.finder.pockets_at(index, role, ends)
        return found

    def _runs_of(self, ends: Array) -> Array:
        return sections(self._context.graph.network.vertices.dart[ends["vertex"]], ends["open_from"], ends["open_to"])

    def _count_work(self, work: int) -> None:
        checkpoint()
        self._work += _WORK_PER_ATTEMPT + work
        if self._work > (limit := self._context.budget.settled):
            raise SearchLimitError(
                f"Moving the points that closures cut off takes more work than the limit of {limit:,} vertices allows. "
                "Give fewer such points, or a smaller radius."
            )
