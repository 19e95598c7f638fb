"""Finding out why there is no route between two points."""

from itertools import product

import numpy as np

from roadstar.api.queries import Query
from roadstar.closures.explorer import Explorer
from roadstar.closures.origins import ends_where_given, ends_where_snapped
from roadstar.closures.pockets import MAX_POCKET_CM, PocketFinder, Role
from roadstar.core.arrays import Array
from roadstar.core.errors import NoRouteError, SearchLimitError
from roadstar.graph.ends import goals_among
from roadstar.graph.network import NO_VERTEX
from roadstar.query.causes import Cause, listed
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.search.exploration import Exploration


def no_route(context: Context, query: Query, snapped: SnappedPoints, leg: tuple[int, int]) -> NoRouteError:
    start, end = leg
    origin, destination = map(query.point_name, leg)
    trip = f"from {origin} to {destination}"
    try:
        causes = _closures_between_points(context, snapped, start, end)
    except SearchLimitError:
        if not context.budget.may_customise:
            raise
        causes = _closures_round(context, snapped, start, end)
        if not causes:
            return NoRouteError(f"One-ways, banned turns or closed roads leave no route {trip}.")

    if causes:
        return NoRouteError(f"There is no route {trip}, because of {listed(causes)}.")
    if causes is None and not snapped.share_a_component(start, end):
        return NoRouteError(f"No road joins {origin} to {destination}: they lie on separate networks.")
    if causes is None:
        return NoRouteError(f"One-ways or banned turns leave no route {trip}.")
    limit = "is longer than a route can be"
    if context.graph.surcharges or context.graph.factors:
        limit = f"runs too far inside what is {'avoided' if context.graph.surcharges else 'discouraged'}"
    return NoRouteError(f"The way {trip} would turn round at a `pass_through` point, or {limit}.")


def _closures_between_points(context: Context, snapped: SnappedPoints, start: int, end: int) -> list[Cause] | None:
    """From where they have snapped to. If no path leads from there at all, the trouble may be that they were moved."""
    explorer, network = Explorer(context), context.graph.network
    are_moved = start in snapped.closed_snaps or end in snapped.closed_snaps
    attempts = [ends_where_snapped] * snapped.share_a_component(start, end) + [ends_where_given] * are_moved
    for ends_of in attempts:
        departures = ends_of(network, snapped, start, is_forward=True)
        arrivals = ends_of(network, snapped, end, is_forward=False)
        if (causes := _closures_between(explorer, departures, arrivals)) is not None:
            return causes
    return None


def _closures_between(explorer: Explorer, departures: Array, arrivals: Array) -> list[Cause] | None:
    """Those on a path that passes the fewest. None if there would be no path without them either."""
    for departure, arrival in product(departures, arrivals):
        if departure["vertex"] == arrival["vertex"] and departure["distance"] <= arrival["distance"]:
            return list(explorer.causes.on_vertex(int(arrival["vertex"]), departure["distance"], arrival["distance"]))

    # An end that is a trap shows at once from its own side. From the start, that would take the whole map.
    backwards = Exploration(is_forward=False, passes_closures=True, goals=departures, max_length=MAX_POCKET_CM)
    behind = explorer.explore(arrivals, backwards)
    if behind.is_exhausted and behind.goal == NO_VERTEX:
        return None

    for goals in filter(len, (goals_among(arrivals), arrivals)):
        goal = explorer.explore(departures, Exploration(is_forward=True, passes_closures=True, goals=goals)).goal
        if goal != NO_VERTEX:
            distance = goals["distance"][goals["vertex"] == goal][0]
            before_arrival = explorer.causes.on_vertex(goal, 0, distance - 1)
            return [*before_arrival, *explorer.closures_to(goal)][::-1]
    return None


def _closures_round(context: Context, snapped: SnappedPoints, start: int, end: int) -> list[Cause]:
    finder = PocketFinder(context, snapped)
    roles = np.zeros(len(snapped.snaps), np.int64)
    roles[[start, end]] = Role.LEAVES, Role.ARRIVES
    return [cause for point in finder.cut_off_points(roles) for cause in finder.causes_of(point)]
