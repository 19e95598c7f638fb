"""Numbering the signposts of the roads, so that all that are alike are stored once."""

from typing import NamedTuple

import numpy as np

from roadstar.core.arrays import Array
from roadstar.graph.signs import LANE, MARK, NO_SIGN, SIGN, Signs
from roadstar_preprocessing.profiles.signposts import Lane, Signpost, node_signposts, way_signposts
from roadstar_preprocessing.readers.extract import Extract


class LaidWays(NamedTuple):
    way: Array  # of the extract
    first_point: Array
    point_tags: Array


def collect_signs(extract: Extract, laid: LaidWays, first_text: int) -> tuple[Signs, list[str]]:
    """The signs, and the texts that they add to those of the roads."""
    book = _SignBook(first_text)
    keys = extract.way_tags[laid.way].astype(np.int64) * len(extract.sign_sets) + extract.way_signs[laid.way]
    kinds, way_kind = np.unique(keys, return_inverse=True)
    tag_sets, sign_sets = divmod(kinds, len(extract.sign_sets))
    kind_signs = [
        book.numbers(way_signposts({**extract.tag_sets[tag_set], **extract.sign_sets[sign_set]}))
        for tag_set, sign_set in zip(tag_sets.tolist(), sign_sets.tolist(), strict=True)
    ]
    marks = _marks(extract, laid.point_tags, book)
    signs = Signs(
        way_sign=np.array(kind_signs, np.uint32)[way_kind],
        signs=np.array(book.signs, SIGN),
        lanes=np.array(book.lanes, LANE),
        way_first_mark=np.searchsorted(marks["point"], laid.first_point).astype(np.uint32),
        marks=marks,
    )
    return signs, list(book.texts)


def _marks(extract: Extract, point_tags: Array, book: "_SignBook") -> Array:
    sides = np.full((len(extract.tag_sets), 2), NO_SIGN, np.uint32)
    for tag_set in np.flatnonzero(np.bincount(point_tags)).tolist():
        sides[tag_set] = book.numbers(node_signposts(extract.tag_sets[tag_set]))
    points = np.flatnonzero(sides.max(axis=1)[point_tags])
    marks = np.empty(len(points), MARK)
    marks["point"] = points
    marks["left_sign"], marks["right_sign"] = sides[point_tags[points]].T
    return marks


class _SignBook:
    def __init__(self, first_text: int) -> None:
        self.signs: list[tuple[int, ...]] = []
        self.lanes: list[tuple[int, ...]] = []
        self.texts: dict[str, int] = {}
        self._first_text = first_text
        self._numbers: dict[Signpost, int] = {}
        self._first_lanes: dict[tuple[Lane, ...], int] = {}
        self._number(Signpost())

    def numbers(self, signposts: tuple[Signpost, Signpost]) -> list[int]:
        return list(map(self._number, signposts))

    def _number(self, signpost: Signpost) -> int:
        if signpost not in self._numbers:
            self._numbers[signpost] = len(self.signs)
            texts = signpost.destination, signpost.destination_ref, signpost.exit_number, signpost.junction_name
            first_lane = self._first_lane(signpost.lanes)
            self.signs.append((*map(self._text, texts), first_lane, first_lane + len(signpost.lanes), signpost.feature))
        return self._numbers[signpost]

    def _first_lane(self, lanes: tuple[Lane, ...]) -> int:
        if lanes not in self._first_lanes:
            self._first_lanes[lanes] = len(self.lanes)
            self.lanes += [
                (lane.arrows, self._text(lane.destination), self._text(lane.destination_ref)) for lane in lanes
            ]
        return self._first_lanes[lanes]

    def _text(self, text: str) -> int:
        return self.texts.setdefault(text, self._first_text + len(self.texts)) if text else 0
