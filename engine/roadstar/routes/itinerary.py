"""Finding the path from each point of a route to the next.

Where a route keeps its direction through a point, the best way to arrive depends on what follows.
So every way of arriving is kept, and the next search starts from all of them at once.
"""

from typing import NamedTuple

import numpy as np

from roadstar.arrays import Array
from roadstar.errors import NoRouteError
from roadstar.queries.models import RouteQuery
from roadstar.routes.paths import Path, direct_path
from roadstar.search.finder import PathFinder
from roadstar.snapping.places import Places


class _Journey(NamedTuple):
    """One way to have come as far as some point."""

    cost: int
    arrival: Array | None  # None where it may leave in any direction
    path: Path | None
    earlier: "_Journey | None"


def find_paths(finder: PathFinder, places: Places, query: RouteQuery) -> list[Path]:
    last = len(places.spots) - 1
    # Most trips have two points, and need none of what follows.
    if last == 1 and not places.share_a_junction(0, 1) and places.share_a_component(0, 1):
        if path := finder.between(places.departures(0), places.arrivals(1)):
            return [path]
        raise _no_way(0)

    passed = set(query.pass_through or ())
    journeys = [_Journey(0, None, None, None)]
    for start in range(last):
        keeps_direction = start + 1 < last and (query.continue_straight or start + 1 in passed)
        if not places.share_a_component(start, start + 1):
            raise NoRouteError(f"No road joins points[{start}] to points[{start + 1}]: they lie on separate networks.")
        onward = _extend(finder, places, start, journeys, keeps_direction)
        if not onward and journeys[0].arrival is not None and start not in passed:  # At a stop, one may turn round.
            onward = _extend(finder, places, start, [_cheapest(journeys)], keeps_direction)
        if not onward:
            raise _no_way(start)
        journeys = onward

    paths, journey = [], journeys[0]
    while journey.path and journey.earlier:
        paths.append(journey.path)
        journey = journey.earlier
    return paths[::-1]


def _no_way(start: int) -> NoRouteError:
    trip = f"from points[{start}] to points[{start + 1}]"
    return NoRouteError(f"One-ways, banned turns or closed roads leave no route {trip}.")


def _cheapest(journeys: list[_Journey]) -> _Journey:
    return min(journeys, key=lambda journey: journey.cost)._replace(arrival=None)


def _extend(
    finder: PathFinder, places: Places, start: int, journeys: list[_Journey], keeps_direction: bool
) -> list[_Journey]:
    arrivals = places.arrivals(start + 1)
    if places.share_a_junction(start, start + 1):
        ends = arrivals if len(arrivals) else places.departures(start + 1)
        stayed = [journey._replace(path=direct_path(ends, 0, ends[0]), earlier=journey) for journey in journeys]
        return stayed if keeps_direction else [_cheapest(stayed)]

    least_cost = journeys[0].cost
    if journeys[0].arrival is None:
        departures = places.departures(start)
        origins = journeys * len(departures)
    else:
        least_cost, origins = min(journey.cost for journey in journeys), journeys
        arrived = [journey.arrival for journey in journeys if journey.arrival is not None]
        departures = np.concatenate(arrived, dtype=arrivals.dtype)
        departures["cost"] -= [journey.cost - least_cost for journey in journeys]  # A dearer one starts further back.

    onward = []
    for goals in np.split(arrivals, range(1, len(arrivals))) if keeps_direction else (arrivals,):
        if path := finder.between(departures, goals):
            origin, cost = origins[path.departure], least_cost + path.cost
            path = path if origin.cost == least_cost else path._replace(cost=cost - origin.cost)
            onward.append(_Journey(cost, goals if keeps_direction else None, path, origin))
    return onward
