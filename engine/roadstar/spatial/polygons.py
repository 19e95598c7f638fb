"""The parts of the roads that lie in a polygon."""

from typing import NamedTuple, TypeAlias

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.compiling.decorators import kernel
from roadstar.core.errors import SearchLimitError
from roadstar.core.sphere import wrapped
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points
from roadstar.graph.sections import sections
from roadstar.spatial.range_search import RangeSearch

Rings: TypeAlias = list[list[list[float]]]
_RAY_TESTS_PER_WORK = 64  # So many take as long as settling a vertex.
_WORK_PER_POLYGON = 100
_MARGIN_CM = 20  # on each side of the outline, so that a road which only touches it is cut, and rounding never matters


class Inside(NamedTuple):
    edges: Array  # wholly
    sections: Array  # of others, in both directions and in no order
    work: int


class _Pieces(NamedTuple):
    """Where an outline cuts edges, a piece runs from each cut to the next, or to the end of its edge."""

    edge: Array
    start: Array
    stop: Array
    sample: Array  # [piece, (lon, lat)]: a place on it


class _Rays(NamedTuple):
    """One runs west from each point. They are sorted by latitude, so those that a side can cross form a run."""

    lon: Array
    lat: Array
    first: Array  # [side]
    stop: Array  # [side]


def roads_inside(polygon: Rings, edges: Edges, search: RangeSearch, limit: int) -> Inside:
    """A road changes sides only where it crosses the outline, so one place on each piece tells where that lies."""
    points = search.points
    rings = [np.array([*ring, ring[0]]) for ring in polygon]
    sides = np.concatenate([np.hstack([ring[:-1], ring[1:]]) for ring in rings])
    crossings = search.crossings(sides, limit)
    pieces = _pieces_after(crossings.rows, points, edges)

    west, south = rings[0].min(axis=0)
    east, north = rings[0].max(axis=0)
    nearby = search.edges_in(np.array([[west, south, east, north]]), limit)
    lon, lat = np.concatenate([points.location[edges.dart_point[2 * nearby]], pieces.sample]).T / DEGREE
    if west < -180 or east > 180:  # It was drawn across the antimeridian.
        lon = (lon - west) % 360 + west

    order = np.argsort(lat)
    rays = _rays_from(lon[order], lat[order], sides)
    work = crossings.work + len(nearby) + int((rays.stop - rays.first).sum()) // _RAY_TESTS_PER_WORK
    if work > limit:
        raise SearchLimitError
    is_odd = np.zeros(len(order), np.bool_)
    _count_crossings(sides, rays, is_odd)
    is_inside = np.empty_like(is_odd)
    is_inside[order] = is_odd

    start_inside = nearby[is_inside[: len(nearby)]]
    cut = _sections_inside(pieces, is_inside[len(nearby) :], start_inside, _lengths(pieces.edge, points, edges))
    return Inside(start_inside[~np.isin(start_inside, pieces.edge)], cut, work + _WORK_PER_POLYGON)


def _pieces_after(crossings: Array, points: Points, edges: Edges) -> _Pieces:
    crossings = crossings[np.lexsort((crossings["share"], crossings["point"]))]
    edge, point, share = crossings["edge"], crossings["point"], crossings["share"]
    before, after = points.offset[point], points.offset[point + 1]
    start = np.rint(before + share * (after - before)).astype(np.int32) - points.offset[edges.dart_point[2 * edge]]
    stop = np.where(_repeats(edge), np.roll(start, -1), _lengths(edge, points, edges))

    sample_share = (share + np.where(_repeats(point), np.roll(share, -1), 1)) / 2
    origin = points.location[point].astype(np.float64)
    sample = wrapped(origin + sample_share[:, None] * wrapped(points.location[point + 1] - origin))
    return _Pieces(edge, start, stop, sample)


def _sections_inside(pieces: _Pieces, is_inside: Array, start_inside: Array, lengths: Array) -> Array:
    """One round each cut. It takes in the piece that follows, and at an edge's first cut the road before, if inside."""
    is_first_cut = ~np.roll(_repeats(pieces.edge), 1)
    start = np.where(is_first_cut & np.isin(pieces.edge, start_inside), 0, pieces.start)
    stop = np.where(is_inside, pieces.stop, pieces.start)
    start, stop = np.maximum(start - _MARGIN_CM, 0), np.minimum(stop + _MARGIN_CM, lengths)
    forward = sections(2 * pieces.edge, start, stop)
    backward = sections(2 * pieces.edge + 1, lengths - stop, lengths - start)
    return np.concatenate([forward, backward], dtype=forward.dtype)


def _repeats(values: Array) -> Array:
    """Whether the next is the same."""
    repeats = np.zeros(len(values), np.bool_)
    repeats[:-1] = values[:-1] == values[1:]
    return repeats


def _lengths(chosen: Array, points: Points, edges: Edges) -> Array:
    lengths: Array = points.offset[edges.dart_point[2 * chosen + 1]] - points.offset[edges.dart_point[2 * chosen]]
    return lengths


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
