"""A few straight lines in a polygon, by which each of its entrances is nearly as close to each other as can be.

The shortest ways bend only at corners that jut in, so they lie in the visibility graph of those and the entrances.
Taking all of them would square a large square's size. So pairs are tried from the nearest on, and get their
shortest way only where the lines so far make a detour (the greedy spanner of Althöfer and others).
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, floyd_warshall

from roadstar.core.arrays import Array

MAX_CORNERS = 400  # entrances included. The work grows with their cube.

# A detour is a way that is so many metres longer than the shortest, on top of a share that grows with the entrances.
_SLACK_M = 7
_STRETCH_PER_ENTRANCE, _MAX_STRETCH = 0.008, 0.2
_MARGIN_M = 0.02  # So that a line along the outline counts as inside.
_MIN_TURN = 1e-9


class Outline(NamedTuple):
    """Its places are metres east and north. Segments name them by position."""

    places: Array
    segments: Array  # [segment, end]
    is_walked: Array  # for each segment, whether it is a road already
    is_entrance: Array  # for each place


class TooIntricateError(Exception):
    pass


class NotClosedError(Exception):
    pass


def find_chords(outline: Outline) -> list[tuple[int, int]]:
    """Pairs of places."""
    area = _area_within(outline)
    corners = np.flatnonzero(outline.is_entrance | _juts_in(area, outline.places))
    if len(corners) > MAX_CORNERS:
        raise TooIntricateError
    straight = _lines_of_sight(area, outline.places[corners])
    shortest, previous = floyd_warshall(straight, directed=False, return_predecessors=True)
    so_far = _along_the_rim(outline, corners)

    entrances = np.flatnonzero(outline.is_entrance[corners])
    good_enough = _SLACK_M + shortest * (1 + min(_STRETCH_PER_ENTRANCE * len(entrances), _MAX_STRETCH))
    starts, ends = entrances[np.array(np.triu_indices(len(entrances), 1))]
    order = np.argsort(shortest[starts, ends], kind="stable")
    chords = []
    for start, end in zip(starts[order].tolist(), ends[order].tolist(), strict=True):
        if so_far[start, end] > good_enough[start, end]:
            for a, b in pairwise(_path(previous[start], end)):
                if so_far[a, b] > straight[a, b] + _MARGIN_M:
                    chords.append((corners.item(a), corners.item(b)))
                    by_chord = so_far[:, a, None] + straight[a, b] + so_far[b]
                    so_far = np.minimum(so_far, np.minimum(by_chord, by_chord.T))
    return chords


def _area_within(outline: Outline) -> Any:
    """The faces that an odd number of rings go round. So holes may touch, and a mapper's roles do not matter."""
    if (np.bincount(outline.segments.ravel()) % 2).any():
        raise NotClosedError
    sides = outline.places[outline.segments]
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.node(shapely.multilinestrings(sides)))))
    inside = [face for face in faces if _crossings_to_the_west(sides, *face.representative_point().coords[0]) % 2]
    area: Any = shapely.union_all(inside)
    return shapely.orient_polygons(area)


def _crossings_to_the_west(sides: Array, x: float, y: float) -> int:
    (start_x, start_y), (end_x, end_y) = sides[(sides[:, 0, 1] > y) != (sides[:, 1, 1] > y)].transpose(1, 2, 0)
    return int(np.count_nonzero(start_x + (y - start_y) * (end_x - start_x) / (end_y - start_y) < x))


def _juts_in(area: shapely.Geometry, places: Array) -> Array:
    """For each place. The area lies to the left of each ring, so these are where one turns right."""
    corners = [np.empty(0, complex)]
    for ring in shapely.get_rings(shapely.get_parts(area)):
        points = shapely.get_coordinates(ring)[:-1] @ [1, 1j]
        sides = np.roll(points, -1) - points
        corners.append(points[np.angle(sides / np.roll(sides, 1)) < -_MIN_TURN])
    return np.isin(places @ [1, 1j], np.concatenate(corners))


def _lines_of_sight(area: shapely.Geometry, places: Array) -> Array:
    """The distance between each two; infinite where they cannot see each other."""
    roomy = shapely.buffer(area, _MARGIN_M, join_style="mitre")
    shapely.prepare(roomy)
    a, b = np.triu_indices(len(places), 1)
    lines = shapely.linestrings(np.stack([places[a], places[b]], axis=1))
    distances = np.full((len(places), len(places)), np.inf)
    distances[a, b] = distances[b, a] = np.where(shapely.covers(roomy, lines), shapely.length(lines), np.inf)
    return distances


def _along_the_rim(outline: Outline, corners: Array) -> Array:
    a, b = outline.segments[outline.is_walked].T
    lengths = np.hypot(*(outline.places[a] - outline.places[b]).T)
    rim = csr_array((lengths, (a, b)), shape=(len(outline.places),) * 2)
    return np.asarray(dijkstra(rim, directed=False, indices=corners)[:, corners])


def _path(previous: Array, end: int) -> list[int]:
    path = [end]
    while previous[path[-1]] >= 0:
        path.append(previous.item(path[-1]))
    return path
