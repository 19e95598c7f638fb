"""The parts of the roads that lie in a polygon."""

from typing import NamedTuple, TypeAlias

import numpy as np

from roadstar.core.arrays import Array, frozen
from roadstar.core.compiling.decorators import inline, kernel
from roadstar.core.errors import SearchLimitError
from roadstar.core.sphere import wrapped
from roadstar.core.units import DEGREE
from roadstar.graph.network import Edges
from roadstar.graph.roads import Points
from roadstar.graph.sections import SECTION
from roadstar.spatial.range_search import RangeSearch

Rings: TypeAlias = list[list[list[float]]]
_RAY_TESTS_PER_WORK = 64  # So many take as long as settling a vertex.
_WORK_PER_POLYGON = 100
_MARGIN_CM = 20  # on each side of the outline, so that a road which only touches it is cut, and rounding never matters


class Inside(NamedTuple):
    edges: Array  # wholly
    sections: Array  # of others, in both directions; united
    work: int


class _Pieces(NamedTuple):
    """The edges near a polygon, cut at its outline. A piece starts each edge, and another follows each cut."""

    points: Points
    dart_point: Array
    edges: Array
    cuts: Array  # CROSSING, in order along the edges


class _Rays(NamedTuple):
    """One runs west from each point. They are sorted by latitude, so those that a side can cross form a run."""

    lon: Array
    lat: Array
    first: Array  # [side]
    stop: Array  # [side]


def roads_inside(polygon: Rings, edges: Edges, search: RangeSearch, limit: int) -> Inside:
    """A road changes sides only where it crosses the outline, so one place on each piece tells where that lies."""
    rings = [np.array([*ring, ring[0]]) for ring in polygon]
    sides = np.concatenate([np.concatenate([ring[:-1], ring[1:]], axis=1) for ring in rings])
    cuts, crossing_work = search.crossings(sides, limit)

    west, south = rings[0].min(axis=0).tolist()
    east, north = rings[0].max(axis=0).tolist()
    nearby = search.edges_in(np.array([[west, south, east, north]]), limit)
    pieces = _Pieces(search.points, edges.dart_point, nearby, cuts.take(np.lexsort((cuts["share"], cuts["point"]))))
    lon, lat = samples = np.empty((2, len(nearby) + len(cuts)))
    _sample(pieces, samples)
    if west < -180 or east > 180:  # It was drawn across the antimeridian.
        lon = (lon - west) % 360 + west

    order = lat.argsort()
    rays = _rays_from(lon[order], lat[order], sides)
    work = crossing_work + len(nearby) + int((rays.stop - rays.first).sum()) // _RAY_TESTS_PER_WORK
    if work > limit:
        raise SearchLimitError
    is_odd = np.zeros(len(order), np.bool_)
    _count_crossings(sides, rays, is_odd)
    is_inside = np.empty_like(is_odd)
    is_inside[order] = is_odd

    is_whole, sections = is_inside[: len(nearby)].copy(), np.empty(2 * len(cuts), SECTION)
    count = _write_sections(pieces, is_inside, search.edge_marks, is_whole, sections)
    return Inside(nearby[is_whole], frozen(sections[:count]), work + _WORK_PER_POLYGON)


@kernel
def _sample(pieces: _Pieces, samples: Array) -> None:
    """A longitude and a latitude on each piece. After a cut, it is half way to the next or to the segment's end."""
    location, cuts = pieces.points.location, pieces.cuts
    for axis in range(2):
        for row, edge in enumerate(pieces.edges):
            samples[axis, row] = location[pieces.dart_point[2 * edge], axis] / DEGREE
        for row, cut in enumerate(cuts):
            is_cut_again = row + 1 < len(cuts) and cuts[row + 1].point == cut.point
            share = (cut.share + (cuts[row + 1].share if is_cut_again else 1.0)) / 2
            start, end = location[cut.point, axis], location[cut.point + 1, axis]
            samples[axis, len(pieces.edges) + row] = wrapped(start + share * wrapped(end - start)) / DEGREE


@kernel
def _write_sections(pieces: _Pieces, is_inside: Array, edge_marks: Array, is_whole: Array, sections: Array) -> int:
    """Gives their number. It leaves `is_whole` set for the edges that start inside and are never cut."""
    cuts = pieces.cuts
    for row, edge in enumerate(pieces.edges):
        edge_marks[edge] = is_inside[row]

    count = first = 0
    for stop in range(1, len(cuts) + 1):
        edge = cuts[first].edge
        if stop == len(cuts) or cuts[stop].edge != edge:
            after_cuts = is_inside[len(pieces.edges) + first :]
            count += _write_for_edge(pieces, cuts[first:stop], edge_marks[edge], after_cuts, sections[count:])
            edge_marks[edge] = False
            first = stop

    for row, edge in enumerate(pieces.edges):
        is_whole[row] = edge_marks[edge]
        edge_marks[edge] = False
    return count


@inline
def _write_for_edge(pieces: _Pieces, cuts: Array, starts_inside: bool, after_cuts: Array, sections: Array) -> int:
    """Each cut is closed, with its margin, and joins the section before it unless open road lies between."""
    offset, dart = pieces.points.offset, 2 * cuts[0].edge
    edge_start = offset[pieces.dart_point[dart]]
    length = offset[pieces.dart_point[dart + 1]] - edge_start
    count = 0
    was_inside = starts_inside
    for row, cut in enumerate(cuts):
        along = int(np.rint(offset[cut.point] + cut.share * (offset[cut.point + 1] - offset[cut.point]))) - edge_start
        start = 0 if was_inside else max(along - _MARGIN_CM, 0)
        if not count or start > sections[count - 1].stop:
            sections[count].dart = dart
            sections[count].start = start
            count += 1
        was_inside = after_cuts[row]
        is_last = row == len(cuts) - 1
        sections[count - 1].stop = length if was_inside and is_last else min(along + _MARGIN_CM, length)

    for row in range(count):
        forward, backward = sections[count - 1 - row], sections[count + row]
        backward.dart = dart + 1
        backward.start, backward.stop = length - forward.stop, length - forward.start
    return 2 * count


def _rays_from(lon: Array, lat: Array, sides: Array) -> _Rays:
    """A side counts with its southern end and without its northern, so a ray through a corner is counted rightly."""
    first = lat.searchsorted(np.minimum(sides[:, 1], sides[:, 3]))
    stop = lat.searchsorted(np.maximum(sides[:, 1], sides[:, 3]))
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
