"""OpenStreetMap XML, in all its dialects.

pyosmium is quick, but takes only the schema of the editing API, to the letter. What it refuses is streamed
through expat, which heeds only the elements and attributes that roads need.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO
from xml.parsers import expat

from roadstar_preprocessing.readers.elements import Element, read_elements, refuse_failed_query
from roadstar_preprocessing.readers.extract import Extract
from roadstar_preprocessing.readers.opl import RefusedError, read_with_pyosmium
from roadstar_preprocessing.readers.text import malformed_xml, xml_blocks

_BLOCK_BYTES = 1 << 22
_SAMPLE_BYTES = 1 << 16  # The first ways show their writer's habits.
_SIGNS_OF_MARKS = (b"JOSM", b"Vespucci", b"Merkaartor", b"Overpass", b" action=", b" upload=")
_DELETED_OBJECT = re.compile(rb"""<([nwr])(?=[^>]*\saction=['"]delete)[^>]*\sid=['"](-?\d+)""")
_REMARK = re.compile(rb"<remark>([^<]*)")
# pyosmium heeds only an object's first run of tags, and its first run of nodes or members.
_SPLIT_RUN = re.compile(rb"<(tag|nd|member) [^>]*>\s*(?:<(?!\1)(?:tag|nd|member) [^>]*>\s*)+<\1 ")
_OBJECT_DEPTH = 2  # The root is at 1.


def read_osm_xml(path: Path, file: IO[bytes], head: bytes, compression: str, keys: frozenset[str]) -> Extract:
    if b"\0" not in head:  # In UTF-16, the scan would miss the marks.
        with suppress(RefusedError):
            # Unpacking is too slow to do once more without cause.
            is_worth_a_scan = not compression or any(sign in head for sign in _SIGNS_OF_MARKS)
            deleted = _scan_marks(path, file) if is_worth_a_scan else set()
            return read_with_pyosmium(path, f"osm{compression}", keys, deleted=deleted)
    return read_elements(path, partial(_elements, path, file), keys)


def _scan_marks(path: Path, file: IO[bytes]) -> set[bytes]:
    """Find what pyosmium skips: the objects that an editor marked as deleted, and Overpass's errors."""
    deleted: set[bytes] = set()
    unfinished, has_seen_ways = b"", False
    while more := file.read(_BLOCK_BYTES):
        block, bracket, rest = (unfinished + more).rpartition(b"<")
        unfinished = bracket + rest
        if not has_seen_ways and (first_way := block.find(b"<way ")) >= 0:
            has_seen_ways = True
            if _SPLIT_RUN.search(block, first_way, first_way + _SAMPLE_BYTES):
                raise RefusedError("tags and nodes are mixed")
        if b"delete" in block:
            deleted.update(map(b"".join, _DELETED_OBJECT.findall(block)))
        for remark in _REMARK.findall(block):
            refuse_failed_query(path, remark.decode(errors="replace"))
    return deleted


def _elements(path: Path, file: IO[bytes], kinds: set[str]) -> Iterator[Element]:
    collector = _Collector(kinds)
    try:
        for block in xml_blocks(path, file):
            collector.parser.Parse(block, False)
            yield from collector.finished
            collector.finished.clear()
        collector.parser.Parse("", True)
    except expat.ExpatError as error:
        raise malformed_xml(path, error) from error
    yield from collector.finished
    refuse_failed_query(path, "".join(collector.remarks))


class _Collector:
    """Gathers the root's children of some kinds, and Overpass's remarks."""

    def __init__(self, kinds: set[str]) -> None:
        self._kinds = kinds
        self._depth = 0
        self._element: Element | None = None
        self.finished: list[Element] = []
        self.remarks: list[str] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth == _OBJECT_DEPTH:
            if name in self._kinds:
                self._element = {**attributes, "type": name, "tags": {}, "nodes": [], "geometry": [], "members": []}
            elif name == "remark":
                self.parser.CharacterDataHandler = self.remarks.append
        elif self._element and self._depth == _OBJECT_DEPTH + 1:
            if name == "nd":
                self._element["nodes"].append(attributes.get("ref"))
                self._element["geometry"].append(attributes)
            elif name == "tag":
                self._element["tags"][attributes.get("k", "")] = attributes.get("v")
            elif name == "member":
                self._element["members"].append(attributes)

    def _end(self, name: str) -> None:
        if self._depth == _OBJECT_DEPTH:
            if self._element:
                self.finished.append(self._element)
                self._element = None
            elif name == "remark":
                self.parser.CharacterDataHandler = None
        self._depth -= 1
