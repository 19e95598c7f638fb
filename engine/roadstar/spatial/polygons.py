"""The edges that touch some polygons."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.cancellation import checkpoint
from roadstar.core.compiling.decorators import kernel
from roadstar.core.errors import SearchLimitError
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.spatial.range_search import Found, RangeSearch

Rings: TypeAlias = list[list[list[float]]]
_RAY_TESTS_PER_WORK = 64  # So many take as long as settling a vertex.
_WORK_PER_POLYGON = 100


class _Rays(NamedTuple):
    """One runs west from each point. They are sorted by latitude, so those that a side can cross form a run."""

    lon: Array
    lat: Array
    first: Array  # [side]
    stop: Array  # [side]


def edges_touching(polygons: Iterable[Rings], edges: Edges, search: RangeSearch, work_limit: int) -> list[Array]:
    """Some for each polygon. An edge may come more than once."""
    touching = []
    work = 0
    try:
        for polygon in polygons:
            checkpoint()
            found = _edges_touching(polygon, edges, search, max(0, work_limit - work))
            touching.append(found.edges)
            work += found.work
    except SearchLimitError:
        raise SearchLimitError(
            f"avoid.areas: finding their roads takes more work than the limit of {work_limit:,} vertices allows. "
            "Give fewer areas, smaller ones, or simpler outlines."
        ) from None
    return touching


def _edges_touching(polygon: Rings, edges: Edges, search: RangeSearch, limit: int) -> Found:
    """An edge that does not cross the outline lies wholly on one side of it, so its first point tells which."""
    rings = [np.array([*ring, ring[0]]) for ring in polygon]
    sides = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
    crossing = search.edges_across(sides, limit)

    west, south = rings[0].min(axis=0)
    east, north = rings[0].max(axis=0)
    nearby = search.edges_in(np.array([[west, south, east, north]]), limit)
    lon, lat = search.points.location[edges.dart_point[2 * nearby]].T / DEGREE
    if west < -180 or east > 180:  # It was drawn across the antimeridian.
        lon = (lon - west) % 360 + west

    order = np.argsort(lat)
    rays = _rays_from(lon[order], lat[order], sides)
    work = crossing.work + len(nearby) + int((rays.stop - rays.first).sum()) // _RAY_TESTS_PER_WORK
    if work > limit:
        raise SearchLimitError
    is_inside = np.zeros(len(nearby), np.bool_)
    _count_crossings(sides, rays, is_inside)
    return Found(np.concatenate([crossing.edges, nearby[order[is_inside]]]), work + _WORK_PER_POLYGON)


def _rays_from(lon: Array, lat: Array, sides: Array) -> _Rays:
    """A side counts with its southern end and without its northern, so a ray through a corner is counted rightly."""
    first = np.searchsorted(lat, np.minimum(sides[:, 1], sides[:, 3]))
    stop = np.searchsorted(lat, np.maximum(sides[:, 1], sides[:, 3]))
    return _Rays(lon, lat, first, stop)


@kernel
def _count_crossings(sides: Array, rays: _Rays, is_odd: Array) -> None:
    """A point is inside if its ray crosses an odd number of sides, those of holes included."""
    for number, side in enumerate(sides):
        first, stop = rays.first[number], rays.stop[number]
        if first == stop:
            continue
        side_lon, side_lat = side[0], side[1]
        slope = (side[2] - side_lon) / (side[3] - side_lat)
        lon, lat, parity = rays.lon[first:stop], rays.lat[first:stop], is_odd[first:stop]
        for ray in range(len(parity)):
            parity[ray] ^= side_lon + slope * (lat[ray] - side_lat) < lon[ray]
