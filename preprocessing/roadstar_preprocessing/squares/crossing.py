"""Adding to an extract the ways across its squares. Each has the id, the tags and the name of its square."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array, members, offsets, owners
from roadstar.core.sphere import METRES_PER_UNIT, RADIANS_PER_UNIT, wrapped
from roadstar_preprocessing.readers.extract import NOWHERE, Extract, is_road, is_square
from roadstar_preprocessing.squares.chords import MAX_CORNERS, NotClosedError, Outline, TooIntricateError, find_chords

_INCOMPLETE = "squares that are not crossed, as their outline is incomplete"
_TOO_INTRICATE = f"squares that are not crossed, as they have over {MAX_CORNERS} entrances and inner corners"


class _Square(NamedTuple):
    ways: list[int]  # the rows of its rings
    description: tuple[int, ...]
    way_id: int


def with_squares_crossed(extract: Extract) -> Extract:
    extract, squares = _with_rims(extract)
    is_on_road = np.array(list(map(is_road, extract.tag_sets)))[extract.way_tags][owners(extract.way_first_node)]
    mentions = np.bincount(extract.way_nodes[is_on_road], minlength=len(extract.node_id))

    chords, crossed = [], []
    for square in squares:
        try:
            found = _chords_of(extract, square, is_on_road, mentions)
        except NotClosedError:
            extract.dropped[_INCOMPLETE] += 1
        except TooIntricateError:
            extract.dropped[_TOO_INTRICATE] += 1
        else:
            chords += found
            crossed += [square] * len(found)
    return _with_ways(extract, np.array(chords, np.uint32), crossed) if chords else extract


def _with_rims(extract: Extract) -> tuple[Extract, list[_Square]]:
    """The outer ways of a multipolygon become roads, as a square that is one way is."""
    descriptions = _descriptions(extract)
    is_simple = np.array(list(map(is_square, extract.tag_sets)))[extract.way_tags]
    member_ids = [member.id for multipolygon in extract.multipolygons for member in multipolygon.members]
    rows_of = defaultdict(list)
    for row in np.flatnonzero(is_simple | np.isin(extract.way_id, member_ids)).tolist():
        rows_of[extract.way_id.item(row)].append(row)

    squares, outer_ids = [], set()
    for description, ways in extract.multipolygons:
        outer = [way.id for way in ways if way.role != "inner"]
        if not (outer and all(rows_of.get(way.id) for way in ways)):
            extract.dropped[_INCOMPLETE] += 1
            continue
        rim = [way for way in outer if not is_road(extract.tag_sets[extract.way_tags[rows_of[way][0]]])]
        descriptions[[row for way in rim for row in rows_of[way]]] = description
        rows = sorted({row for way in ways for row in rows_of[way.id]})
        squares.append(_Square(rows, description, (rim or outer)[0]))
        outer_ids.update(outer)
    for way_id, rows in rows_of.items():
        if is_simple[rows[0]] and way_id not in outer_ids:
            squares.append(_Square(rows, tuple(descriptions[rows[0]].tolist()), way_id))
    return _described(extract, descriptions), squares


def _chords_of(extract: Extract, square: _Square, is_on_road: Array, mentions: Array) -> list[Array]:
    """Pairs of nodes. An entrance is a node that some other road has too."""
    rows = np.array(square.ways)
    own = members(extract.way_first_node, rows)
    nodes, place = np.unique(extract.way_nodes[own], return_inverse=True)
    location = extract.node_location[nodes]
    if (location == NOWHERE).any():
        raise NotClosedError
    is_entrance = mentions[nodes] > np.bincount(place, is_on_road[own])
    # Where a street forms a part of the outline, it can be left anywhere.
    sizes = extract.way_first_node[rows + 1] - extract.way_first_node[rows]
    is_street = np.repeat(~_are_squares(extract, rows), sizes) & is_on_road[own]
    is_entrance[place[is_street]] = True
    if is_entrance.sum() < 2:
        return []

    is_segment = ~np.isin(own[1:], extract.way_first_node[rows]) & (place[1:] != place[:-1])
    segments = np.column_stack([place[:-1], place[1:]])[is_segment]
    outline = Outline(_in_metres(location), segments, is_on_road[own[1:]][is_segment], is_entrance)
    return [nodes[list(chord)] for chord in find_chords(outline)]


def _are_squares(extract: Extract, rows: Array) -> Array:
    return np.array([is_square(extract.tag_sets[tags]) for tags in extract.way_tags[rows]])


def _in_metres(location: Array) -> Array:
    east, north = (location.astype(float) - location[0]).T
    east = wrapped(east) * np.cos(location[0, 1] * RADIANS_PER_UNIT)
    return np.column_stack([east * METRES_PER_UNIT, north * METRES_PER_UNIT])


def _with_ways(extract: Extract, chords: Array, squares: list[_Square]) -> Extract:
    descriptions = np.vstack([_descriptions(extract), np.array([square.description for square in squares], np.uint32)])
    speeds = extract.own_speeds
    return _described(extract, descriptions)._replace(
        way_id=np.append(extract.way_id, [square.way_id for square in squares]),
        way_first_node=offsets(np.append(np.diff(extract.way_first_node), np.full(len(chords), 2, np.uint32))),
        way_nodes=np.append(extract.way_nodes, chords),
        own_speeds=speeds and speeds._replace(values=np.vstack([speeds.values, np.full(chords.shape, np.nan)])),
    )


def _descriptions(extract: Extract) -> Array:
    return np.column_stack([extract.way_tags, extract.way_signs, extract.way_labels])


def _described(extract: Extract, descriptions: Array) -> Extract:
    return extract._replace(way_tags=descriptions[:, 0], way_signs=descriptions[:, 1], way_labels=descriptions[:, 2:])
