"""OpenStreetMap's objects one at a time, as dictionaries in the shape of Overpass JSON."""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.errors import MapError
from roadstar_preprocessing.readers.extract import (
    PLACED_NODE,
    Extract,
    Member,
    Tags,
    is_multipolygon_square,
    is_restriction,
    is_road,
)
from roadstar_preprocessing.readers.extract_builder import ExtractBuilder

Element: TypeAlias = dict[str, Any]

DELETED = "objects marked as deleted"
WITHOUT_NODE_IDS = "ways without node ids (ask Overpass for `out body geom`)"
_NODES_AT_ONCE = 1 << 14


def history_file(path: Path) -> MapError:
    return MapError(
        f"{path} is a history file: it holds several versions of the same objects. "
        "Use a current extract, or make one with `osmium time-filter`."
    )


def refuse_failed_query(subject: object, remark: str) -> None:
    """Overpass reports a timeout with status 200, after whatever it had found so far."""
    if "error" in remark:
        raise MapError(f"{subject} is incomplete: Overpass said {' '.join(remark.split())!r}. Run the query again.")


def read_elements(path: Path, elements: Callable[[set[str]], Iterable[Element]], keys: frozenset[str]) -> Extract:
    """`elements` streams those of some kinds, which are not held in memory. Numbers may be text."""
    reader = _ElementReader(path, ExtractBuilder(keys))
    if reader.builder.wants_squares:
        reader.note_rings(elements({"relation"}))
    for element in elements({"way", "relation"}):
        reader.read_way_or_relation(element)
    reader.place_nodes_of_ways()
    remaining = iter(elements({"node"}))
    while block := list(islice(remaining, _NODES_AT_ONCE)):
        reader.read_nodes(block)
    return reader.builder.finish()


class _ElementReader:
    def __init__(self, path: Path, builder: ExtractBuilder) -> None:
        self._path, self.builder = path, builder
        self._versions: dict[tuple[str, int], object] = {}
        self._placed_on_ways: list[Array] = []
        self._rings: set[str] = set()  # the ids of the ways of squares

    def note_rings(self, relations: Iterable[Element]) -> None:
        for relation in relations:
            if is_multipolygon_square(_tags(relation)):
                self._rings.update(str(member.get("ref")) for member in relation.get("members", []))

    def read_way_or_relation(self, element: Element) -> None:
        tags, is_way = _tags(element), element["type"] == "way"
        if is_way:
            is_wanted = is_road(tags) or str(element.get("id")) in self._rings
        else:
            is_wanted = is_restriction(tags) or is_multipolygon_square(tags)
        if self._is_deleted(element) or not is_wanted:
            return
        if is_way and not (element.get("nodes") and None not in element["nodes"]):
            self.builder.dropped[WITHOUT_NODE_IDS] += 1
        elif self._is_first_mention(element):
            if is_way:
                self._add_way(element, tags)
            else:
                self.builder.add_relation(tags, [self._member(member) for member in element.get("members", [])])

    def place_nodes_of_ways(self) -> None:
        """Overpass's `out geom` puts the coordinates on the ways."""
        if self._placed_on_ways:
            self.builder.locate_nodes(np.concatenate(self._placed_on_ways))
            self._placed_on_ways.clear()

    def read_nodes(self, block: list[Element]) -> None:
        nodes = [(self._id(node.get("id")), node) for node in block if not self._is_deleted(node)]
        self.builder.locate_nodes(_placed(nodes))
        tagged = [(node_id, node) for node_id, node in nodes if node.get("tags")]
        ids = [node_id for node_id, _ in tagged]
        self.builder.tag_nodes(ids, lambda row: self.builder.describe(_tags(tagged[row][1])))

    def _add_way(self, way: Element, tags: Tags) -> None:
        node_ids = [self._id(node) for node in way["nodes"]]
        self.builder.add_way(self._id(way["id"]), node_ids, self.builder.describe(tags))
        if len(placed := _placed(zip(node_ids, way.get("geometry") or [], strict=False))):
            self._placed_on_ways.append(placed)

    def _member(self, member: Element) -> Member:
        return Member(str(member.get("type"))[:1].lower(), self._id(member.get("ref")), member.get("role") or "")

    def _id(self, value: Any) -> int:
        try:
            return int(np.int64(int(value)))
        except (TypeError, ValueError, OverflowError) as error:
            raise MapError(f"{self._path} has the id {value!r}, which is not a whole number of 64 bits.") from error

    def _is_deleted(self, element: Element) -> bool:
        is_deleted = element.get("action") == "delete" or element.get("visible") in (False, "false", "False")
        if is_deleted:
            self.builder.dropped[DELETED] += 1
            if element["type"] != "node":
                self._is_first_mention(element)  # A history file shows here too.
        return is_deleted

    def _is_first_mention(self, element: Element) -> bool:
        """Overpass repeats objects, the second time perhaps with no version."""
        name, version = (element["type"], self._id(element.get("id"))), element.get("version")
        if name not in self._versions:
            self._versions[name] = version
            return True
        if version and self._versions[name] not in (None, version):
            raise history_file(self._path)
        return False


def _tags(element: Element) -> Tags:
    return {key: str(value) for key, value in (element.get("tags") or {}).items() if value is not None}


def _placed(nodes: Iterable[tuple[int, Element | None]]) -> Array:
    rows = [(node_id, _degrees(at["lon"]), _degrees(at.get("lat"))) for node_id, at in nodes if at and "lon" in at]
    return np.array(rows, PLACED_NODE)


def _degrees(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        return math.nan  # The builder counts it, if a road needs the node.
