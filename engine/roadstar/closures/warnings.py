"""Telling the user which points were moved, and why."""

from collections.abc import Container

from roadstar.api.queries import Query
from roadstar.api.results import Notice
from roadstar.core.cancellation import checkpoint
from roadstar.query.causes import Causes, listed
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.spatial.snaps import NO_EDGE


def warnings_of(
    context: Context, query: Query, snapped: SnappedPoints, among: Container[int] | None = None
) -> list[Notice]:
    if not (snapped.closed_snaps or snapped.relocations):
        return []
    causes = Causes(context)
    warnings = []
    for index in sorted({*snapped.closed_snaps, *snapped.relocations}):
        checkpoint()
        found = snapped.snaps[index]
        if found.edge == NO_EDGE or (among is not None and index not in among):
            continue
        name, relocation = query.point_name(index), snapped.relocations.get(index)
        moved = f" It was moved to an open road {max(found.distance_m, 1):,.0f} m away."
        turned = " It was turned round, against its bearing or approach." if relocation and relocation.is_turned else ""
        if closed := snapped.closed_snaps.get(index):
            detail = f"{name} lies on a road that is closed by {listed(causes.at(closed))}.{moved}{turned}"
            warnings.append(Notice("on_closed_road", detail, index))
        elif relocation:
            detail = f"{name} is cut off from the network by {listed(relocation.causes)}.{turned or moved}"
            warnings.append(Notice("cut_off", detail, index))
    return warnings
