"""The k nearest destinations by hub labels, without the cells of all the others.

Each hub has a *bucket*: the destinations whose labels hold it, nearest first. A route passes a hub of both its ends,
so its measure is the sum of theirs there. A bucket need therefore be read only while that sum could still be among
the k least. But the route is the cheapest path, and not the one of least measure, so each destination that turns up
is then joined in full, as in a table.
"""

from typing import NamedTuple

import numpy as np

from roadstar.bulk.candidates import DESTINATION_BITS, DESTINATION_MASK, no_candidates
from roadstar.cch.hub_labels import HubLabels, PointEnds
from roadstar.core.arrays import Array, distinct, occurrences, owners
from roadstar.core.compiling.decorators import inline, int64, kernel, subroutine
from roadstar.core.units import DEGREE, INFINITY
from roadstar.graph.ends import is_ahead
from roadstar.query.walks import Walks
from roadstar.tables.direct import share_a_junction

_LATITUDE_BITS = 31


class LabelledPoints(NamedTuple):
    labels: HubLabels
    ends: PointEnds  # departures, or arrivals
    snaps: Array
    locations: Array  # as they were given
    walks: Walks


class Buckets(NamedTuple):
    """Linked lists, whose links count from 1. An entry is a candidate's key, with its measure from the hub."""

    destinations: LabelledPoints
    numbers: Array  # [destination]: among all those of the call
    by_distance: bool
    first_entry: Array  # [rank]
    next_entry: Array
    entries: Array


class _Neighbours(NamedTuple):
    """For each origin, the destinations that it may reach by way of no hub."""

    first: Array
    destinations: Array


class _Scratch(NamedTuple):
    own_hub: Array  # [rank]: its place among the origins' hubs, from 1; all 0 between origins
    joined_with: Array  # [destination]: the latest origin


class _Cell(NamedTuple):
    cost: int
    duration: int
    distance: int


def fill_buckets(destinations: LabelledPoints, numbers: Array, ranks: int, *, by_distance: bool) -> Buckets:
    (first_hub, hubs), walks = destinations.labels, destinations.walks
    owner = owners(first_hub)
    measures = hubs["distance"] + walks.distance[owner] if by_distance else hubs["duration"] + walks.duration[owner]
    entries = measures << DESTINATION_BITS | owner
    first_entry, next_entry = np.zeros(ranks, np.uint32), np.empty(len(hubs), np.uint32)
    _link(hubs, np.argsort(entries), first_entry, next_entry)
    return Buckets(destinations, numbers, by_distance, first_entry, next_entry, entries)


@kernel
def _link(hubs: Array, nearest_first: Array, first_entry: Array, next_entry: Array) -> None:
    for entry in nearest_first[::-1]:
        next_entry[entry] = first_entry[hubs[entry].rank]
        first_entry[hubs[entry].rank] = entry + 1


def nearest_in(buckets: Buckets, origins: LabelledPoints, k: int, rank_row: Array) -> Array:
    """`rank_row` has a zero for each rank, before and after."""
    nearest = no_candidates(len(origins.snaps), k)
    scratch = _Scratch(rank_row, np.full(len(buckets.numbers), -1))
    _scan(buckets, origins, _neighbours(origins, buckets.destinations), scratch, nearest)
    return nearest


def _neighbours(origins: LabelledPoints, destinations: LabelledPoints) -> _Neighbours:
    """Those that share a vertex with it, or its very place."""
    (own_places, origin), (places, destination) = _places_of(origins), _places_of(destinations)
    order = np.argsort(places)
    found, wanted = occurrences(places[order], own_places)
    pairs = distinct(origin[wanted] << DESTINATION_BITS | destination[order[found]])
    first = np.searchsorted(pairs >> DESTINATION_BITS, np.arange(len(origins.snaps) + 1))
    return _Neighbours(first, pairs & DESTINATION_MASK)


def _places_of(points: LabelledPoints) -> tuple[Array, Array]:
    """The vertices of their ends, and their locations as negative numbers; each with its point."""
    lon, lat = points.snaps["lon"].astype(np.int64), points.snaps["lat"].astype(np.int64)
    locations = ~((lon + 180 * DEGREE) << _LATITUDE_BITS | (lat + 90 * DEGREE))
    places = np.concatenate([points.ends.ends["vertex"], locations])
    return places, np.concatenate([owners(points.ends.first_end), np.arange(len(locations))])


@kernel
def _scan(
    buckets: Buckets, origins: LabelledPoints, neighbours: _Neighbours, scratch: _Scratch, nearest: Array
) -> None:
    first_hub, hubs = origins.labels
    for origin, best in enumerate(nearest):
        own_hubs = hubs[first_hub[origin] : first_hub[origin + 1]]
        for position, hub in enumerate(own_hubs):
            scratch.own_hub[hub.rank] = first_hub[origin] + position + 1

        for destination in neighbours.destinations[neighbours.first[origin] : neighbours.first[origin + 1]]:
            _consider(buckets, origins, (origin, destination), scratch, best)
        walk = origins.walks.distance[origin] if buckets.by_distance else origins.walks.duration[origin]
        for hub in own_hubs:
            to_hub = walk + (hub.distance if buckets.by_distance else hub.duration)
            entry = int64(buckets.first_entry[hub.rank]) - 1
            while entry >= 0 and to_hub + _measure(buckets.entries[entry]) <= _measure(best[-1].key):
                destination = buckets.entries[entry] & DESTINATION_MASK
                if scratch.joined_with[destination] != origin:
                    _consider(buckets, origins, (origin, destination), scratch, best)
                entry = int64(buckets.next_entry[entry]) - 1

        for hub in own_hubs:
            scratch.own_hub[hub.rank] = 0


@inline
def _measure(key: int) -> int:
    return key >> DESTINATION_BITS


@subroutine
def _consider(buckets: Buckets, origins: LabelledPoints, pair: tuple[int, int], scratch: _Scratch, best: Array) -> None:
    """Put a destination in its place among the best, if it has one."""
    (origin, destination), destinations = pair, buckets.destinations
    scratch.joined_with[destination] = origin
    cost, duration, distance = _join(origins, destinations, pair, scratch.own_hub)
    start, end = origins.locations[origin], destinations.locations[destination]
    if start[0] != end[0] or start[1] != end[1]:
        duration += origins.walks.duration[origin] + destinations.walks.duration[destination]
        distance += origins.walks.distance[origin] + destinations.walks.distance[destination]

    key = (distance if buckets.by_distance else duration) << DESTINATION_BITS | buckets.numbers[destination]
    if cost >= INFINITY or key >= best[-1].key:
        return
    place = len(best) - 1
    while place and best[place - 1].key > key:
        best[place] = best[place - 1]
        place -= 1
    best[place].key = key
    best[place].duration = duration
    best[place].distance = distance


@inline
def _join(origins: LabelledPoints, destinations: LabelledPoints, pair: tuple[int, int], own_hub: Array) -> _Cell:
    origin, destination = pair
    if share_a_junction(origins.snaps[origin], destinations.snaps[destination]):
        return _Cell(0, 0, 0)

    cell = _Cell(INFINITY, 0, 0)
    first_hub, hubs = destinations.labels
    for hub in hubs[first_hub[destination] : first_hub[destination + 1]]:
        if own_hub[hub.rank]:
            own = origins.labels.hubs[own_hub[hub.rank] - 1]
            if own.cost + hub.cost < cell.cost:
                cell = _Cell(own.cost + hub.cost, own.duration + hub.duration, own.distance + hub.distance)

    (_, first_departure, departures), (_, first_arrival, arrivals) = origins.ends, destinations.ends
    for start in departures[first_departure[origin] : first_departure[origin + 1]]:
        for end in arrivals[first_arrival[destination] : first_arrival[destination + 1]]:
            if is_ahead(end, start) and end.cost - start.cost <= cell.cost:
                cell = _Cell(end.cost - start.cost, end.duration - start.duration, end.distance - start.distance)
    return cell
