"""Gathering an extract from what a reader finds."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from roadstar.core.arrays import Array, distinct, offsets
from roadstar.core.threads import in_pieces
from roadstar.core.units import DEGREE
from roadstar_preprocessing.readers.extract import (
    LABEL_KEYS,
    NODE_SIGN_KEYS,
    NOT_IN_DEGREES,
    NOWHERE,
    SIGN_KEYS,
    SIGNED_NODES,
    SQUARE_KEYS,
    Description,
    Extract,
    Member,
    Multipolygon,
    Relation,
    Tag,
    Tags,
    is_multipolygon_square,
    is_restriction,
)


class ExtractBuilder:
    """Takes all ways first and then any nodes, of which it keeps those on the ways."""

    def __init__(self, keys: frozenset[str]) -> None:
        """Keep only the tags with these keys, and labels and signs."""
        self.keys = keys
        self.wants_squares = keys >= SQUARE_KEYS
        self._way_id, self._way_size, self._way_tags = array("q"), array("I"), array("I")
        self._way_signs, self._way_labels, self._way_nodes = array("I"), array("I"), array("q")
        self._tag_sets: dict[tuple[Tag, ...], int] = {(): 0}
        self._sign_sets: dict[tuple[Tag, ...], int] = {(): 0}
        self._merged_tag_sets: dict[int, list[Tags]] = {}
        self._labels = {"": 0}
        self._restrictions: list[Relation] = []
        self._multipolygons: list[Multipolygon] = []
        self.dropped: Counter[str] = Counter()
        self.notes: list[str] = []

    def describe(self, tags: Tags) -> Description:
        keys = self.keys | NODE_SIGN_KEYS if tags.get("highway") in SIGNED_NODES else self.keys
        labels = [self._labels.setdefault(tags.get(key, ""), len(self._labels)) for key in LABEL_KEYS]
        sign_set = 0 if SIGN_KEYS.isdisjoint(tags) else _position_of(tags, SIGN_KEYS, self._sign_sets)
        return _position_of(tags, keys, self._tag_sets), sign_set, *labels

    def describe_merged(self, values: Mapping[str, Sequence[str]]) -> Description:
        """For an object that was merged from several, and so may have several values for a key."""
        # The separator is in no real value, so that a merged object shares its tag set with no other kind.
        joined = {key: "\0".join(listed) for key, listed in values.items() if key in self.keys or len(listed) == 1}
        tag_set, *_ = self.describe(joined)
        # Nothing says where along it each of several signs stands.
        signs = {key: values[key][0] for key in values.keys() & SIGN_KEYS if len(values[key]) == 1}
        _, sign_set, *labels = self.describe(signs | {key: values[key][0] for key in values.keys() & LABEL_KEYS})
        kept = {key: listed for key, listed in values.items() if key in self.keys}
        if tag_set not in self._merged_tag_sets and any(len(listed) > 1 for listed in kept.values()):
            self._merged_tag_sets[tag_set] = _variants(kept)
        return tag_set, sign_set, *labels

    def add_way(self, way_id: int, node_ids: Iterable[int], description: Description) -> None:
        before = len(self._way_nodes)
        self._way_nodes.extend(node_ids)
        self._way_id.append(way_id)
        self._way_size.append(len(self._way_nodes) - before)
        self._way_tags.append(description[0])
        self._way_signs.append(description[1])
        self._way_labels.extend(description[2:])

    def add_ways(self, ids: Array, sizes: Array, node_ids: Array, descriptions: Array) -> None:
        columns = self._way_id, self._way_size, self._way_nodes, self._way_tags, self._way_signs, self._way_labels
        described = descriptions[:, 0], descriptions[:, 1], descriptions[:, 2:]
        for column, values in zip(columns, (ids, sizes, node_ids, *described), strict=True):
            column.frombytes(np.ascontiguousarray(values, column.typecode).reshape(-1).view(np.uint8).data)

    def add_relation(self, tags: Tags, members: Sequence[Member]) -> None:
        if is_restriction(tags):
            self._restrictions.append(Relation(tags, members))
        elif self.wants_squares and is_multipolygon_square(tags):
            ways = [member for member in members if member.kind == "w"]
            self._multipolygons.append(Multipolygon(self.describe({**tags, "area": "yes"}), ways))

    def locate_nodes(self, nodes: Array) -> None:
        """Take the coordinates of an array of PLACED_NODE."""
        rows, wanted = self._find(nodes["id"])
        is_on_earth = (np.abs(nodes["lon"]) <= 180) & (np.abs(nodes["lat"]) <= 90)
        self.dropped[NOT_IN_DEGREES] += int((wanted & ~is_on_earth).sum())
        wanted &= is_on_earth
        self._node_location[rows[wanted]] = np.rint(np.column_stack([nodes["lon"], nodes["lat"]])[wanted] * DEGREE)

    def tag_nodes(self, ids: list[int] | Array, describe_node: Callable[[int], Description]) -> None:
        """Ask for the description of each node that is on a way, by its position in `ids`."""
        rows, wanted = self._find(np.array(ids, np.int64))
        self._node_tags[rows[wanted]] = [describe_node(position)[0] for position in np.flatnonzero(wanted).tolist()]

    def finish(self) -> Extract:
        return Extract(
            way_id=np.asarray(self._way_id),
            way_first_node=offsets(np.asarray(self._way_size)),
            way_nodes=in_pieces(partial(_positions_in, self._node_id), np.asarray(self._way_nodes)),
            way_tags=np.asarray(self._way_tags),
            way_signs=np.asarray(self._way_signs),
            way_labels=np.asarray(self._way_labels).reshape(-1, len(LABEL_KEYS)),
            node_id=self._node_id,
            node_location=self._node_location,
            node_tags=self._node_tags,
            tag_sets=[self._merged_tag_sets.get(row, [dict(tags)])[0] for tags, row in self._tag_sets.items()],
            sign_sets=list(map(dict, self._sign_sets)),
            labels=list(self._labels),
            restrictions=self._restrictions,
            dropped=self.dropped,
            notes=self.notes,
            merged_tag_sets=self._merged_tag_sets,
            multipolygons=self._multipolygons,
        )

    def _find(self, ids: Array) -> tuple[Array, Array]:
        rows = np.searchsorted(self._node_id[:-1], ids)
        return rows, self._node_id[rows] == ids

    @cached_property
    def _node_id(self) -> Array:
        # The last id belongs to no way. It keeps every search within the array.
        return distinct(np.append(self._way_nodes, np.iinfo(np.int64).max))

    @cached_property
    def _node_location(self) -> Array:
        return np.full((len(self._node_id), 2), NOWHERE, np.int32)

    @cached_property
    def _node_tags(self) -> Array:
        return np.zeros(len(self._node_id), np.uint32)


def _variants(values: Mapping[str, Sequence[str]]) -> list[Tags]:
    """Nothing says which values went together, so each is tried on each kind of road."""
    first = {key: listed[0] for key, listed in values.items()}
    roads = [first | {"highway": kind} for kind in values.get("highway", [])] or [first]
    others = [(key, value) for key, listed in values.items() if key != "highway" for value in listed[1:]]
    return [*roads, *(road | {key: value} for road in roads for key, value in others)]


def _position_of(tags: Tags, keys: frozenset[str], sets: dict[tuple[Tag, ...], int]) -> int:
    return sets.setdefault(tuple(sorted(tag for tag in tags.items() if tag[0] in keys)), len(sets))


def _positions_in(sorted_ids: Array, ids: Array) -> Array:
    return np.searchsorted(sorted_ids, ids).astype(np.uint32)
