"""Finding out why there is no route between two points."""

from itertools import product

import numpy as np

from roadstar.closures.explorer import Explorer
from roadstar.closures.pockets import MAX_POCKET_CM, PocketFinder, Role
from roadstar.core.arrays import Array
from roadstar.core.errors import NoRouteError, SearchLimitError
from roadstar.graph.ends import goals_among
from roadstar.graph.network import NO_VERTEX
from roadstar.query.causes import Cause, listed
from roadstar.query.context import Context
from roadstar.query.snapped_points import SnappedPoints
from roadstar.search.exploration import Exploration


def no_route(context: Context, snapped: SnappedPoints, start: int, end: int) -> NoRouteError:
    explorer = Explorer(context)
    trip = f"from points[{start}] to points[{end}]"
    is_joined = snapped.share_a_component(start, end)
    departures, arrivals = snapped.departures(start), snapped.arrivals(end)
    try:
        causes = _closures_between(explorer, departures, arrivals) if is_joined else []
    except SearchLimitError:
        if not context.budget.may_customise:
            raise
        causes = _closures_round(context, snapped, start, end)
        if not causes:
            return NoRouteError(f"One-ways, banned turns or closed roads leave no route {trip}.")

    # Otherwise the trouble may be where a closure has sent a point.
    closed_snaps = [snapped.closed_snaps[index] for index in (start, end) if index in snapped.closed_snaps]
    causes = causes or [cause for closed in closed_snaps for cause in explorer.causes.at(closed)]
    if causes:
        return NoRouteError(f"There is no route {trip}, because of {listed(causes)}.")
    if is_joined:
        return NoRouteError(f"One-ways or banned turns leave no route {trip}.")
    return NoRouteError(f"No road joins points[{start}] to points[{end}]: they lie on separate networks.")


def _closures_between(explorer: Explorer, departures: Array, arrivals: Array) -> list[Cause]:
    """Those on a path that passes the fewest. None if there would be no path without them either."""
    for departure, arrival in product(departures, arrivals):
        if departure["vertex"] == arrival["vertex"] and departure["distance"] <= arrival["distance"]:
            return list(explorer.causes.on_vertex(int(arrival["vertex"]), departure["distance"], arrival["distance"]))

    # An end that is a trap shows at once from its own side. From the start, that would take the whole map.
    backwards = Exploration(is_forward=False, passes_closures=True, goals=departures, max_length=MAX_POCKET_CM)
    behind = explorer.explore(arrivals, backwards)
    if behind.is_exhausted and behind.goal == NO_VERTEX:
        return []

    for goals in goals_among(arrivals), arrivals:
        if not len(goals):
            continue
        goal = explorer.explore(departures, Exploration(is_forward=True, passes_closures=True, goals=goals)).goal
        if goal != NO_VERTEX:
            distance = goals["distance"][goals["vertex"] == goal][0]
            before_arrival = explorer.causes.on_vertex(goal, 0, distance - 1)
            return [*before_arrival, *explorer.closures_to(goal)][::-1]
    return []


def _closures_round(context: Context, snapped: SnappedPoints, start: int, end: int) -> list[Cause]:
    finder = PocketFinder(context, snapped)
    roles = np.zeros(len(snapped.snaps), np.int64)
    roles[[start, end]] = Role.LEAVES, Role.ARRIVES
    return [cause for point in finder.cut_off_points(roles) for cause in finder.causes_of(point)]
