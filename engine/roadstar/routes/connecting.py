"""Snapping a route's points and finding the paths between them, with a second try where closures are in the way."""

from roadstar.api.queries import RouteQuery
from roadstar.closures.no_route import no_route
from roadstar.closures.pockets import PASSES, STOPS, Role, must_enter
from roadstar.closures.relocation import may_be_cut_off, relocated
from roadstar.graph.paths import Path
from roadstar.query.context import Context
from roadstar.query.path_finder import PathFinder
from roadstar.query.snapped_points import SnappedPoints
from roadstar.routes.itinerary import BlockedError, find_paths


def needs_entry(context: Context, query: RouteQuery) -> bool:
    """With `except_for_stops`, avoided roads stay closed unless some point needs them."""
    return bool(must_enter(context, SnappedPoints(context, query, strict=False), roles_in(query)).any())


def connect(context: Context, query: RouteQuery, finder: PathFinder) -> tuple[SnappedPoints, list[Path]]:
    """Points move only if they must, so a trip within one pocket stays as it is, and one with a route pays nothing."""
    snapped = SnappedPoints(context, query)
    try:
        return snapped, find_paths(finder, snapped, query)
    except BlockedError as blocked:
        start, end = blocked.start, blocked.end

    if may_be_cut_off(snapped.records[start], snapped.records[end]):
        moved = relocated(context, snapped, roles_in(query))
        try:
            if moved.relocations:
                return moved, find_paths(finder, moved, query)
        except BlockedError as blocked:
            if blocked.start >= start:  # An earlier leg had a path, until only one of its points could move.
                snapped, start, end = moved, blocked.start, blocked.end
    raise no_route(context, query, snapped, (start, end))


def roles_in(query: RouteQuery) -> list[Role]:
    first_is_stop, last_is_stop = query.ends_are_stops
    roles = [STOPS] * len(query.points)
    roles[0] = STOPS if first_is_stop else Role.LEAVES
    roles[-1] = STOPS if last_is_stop else Role.ARRIVES
    for index in query.pass_through or ():
        roles[index] = PASSES
    return roles
