"""Streaming PBF and XML through pyosmium, which prints them as OPL: one object a line."""

import fcntl
import os
import re
import signal
import subprocess
import sys
from collections.abc import Collection, Generator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import chain, compress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from roadstar.core.arrays import Array, offsets, owners
from roadstar.core.errors import MapError
from roadstar.core.threads import usable_cores
from roadstar_preprocessing.readers.elements import DELETED, WITHOUT_NODE_IDS, history_file
from roadstar_preprocessing.readers.extract import OTHER_ROAD_TAGS, SQUARE_HIGHWAYS, Extract, Member, Tags
from roadstar_preprocessing.readers.extract_builder import ExtractBuilder
from roadstar_preprocessing.readers.opl_clipping import near_region
from roadstar_preprocessing.readers.opl_scanner import NODE, RELATION, WAY, scan

if TYPE_CHECKING:
    from roadstar_preprocessing.readers.region import Region

_BLOCK_BYTES = 1 << 20
_ESCAPE = re.compile(r"%([0-9a-f]+)%")


class RefusedError(Exception):
    """pyosmium cannot read the file, which may yet be sound."""


def read_with_pyosmium(
    path: Path,
    file_format: str,
    keys: frozenset[str],
    *,
    deleted: Collection[bytes] = (),
    copy: Path | None = None,
    region: "Region | None" = None,
) -> Extract:
    """`deleted` names objects that the file holds but marks as gone, such as b"w12". A `copy` is read in its place.

    With a `region`, most of what lies outside it is left out.
    """
    builder = ExtractBuilder(keys)
    builder.dropped[DELETED] += len(deleted)
    parser = _OplParser(path, deleted, builder)
    order, squares = "nodes" if region else "ways", ",".join(SQUARE_HIGHWAYS) if builder.wants_squares else ""
    with closing(_transcript(path, [str((copy or path).absolute()), file_format, order, squares])) as blocks:
        for block in filter(None, near_region(blocks, region)) if region else blocks:
            parser.read(block)
    parser.finish()
    return builder.finish()


def _transcript(path: Path, arguments: list[str]) -> Generator[bytes, None, None]:
    script = Path(__file__).with_name("transcribe.py")
    command = [sys.executable, "-P", str(script), *arguments, *map("=".join, OTHER_ROAD_TAGS)]
    # libosmium would count the host's cores, and not a container's. Like it, leave two for reading and parsing.
    variables = {"OSMIUM_POOL_THREADS": str(max(1, usable_cores() - 2))} | dict(os.environ)
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout and process.stderr
        with suppress(AttributeError, OSError):  # On Linux, it can then print the next block while one is parsed.
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, _BLOCK_BYTES)
        try:
            while (block := process.stdout.read(_BLOCK_BYTES) + process.stdout.readline()).endswith(b"\n"):
                yield block
            complaint = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
            if process.wait() == 0:
                return
        finally:
            process.kill()
    if complaint == "history":
        raise history_file(path)
    if process.returncode == -signal.SIGKILL:
        raise MapError(f"The process that was reading {path} was killed, most likely for lack of memory.")
    raise RefusedError(complaint or "its reader crashed")


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "%" in text else text


@lru_cache(maxsize=1 << 16)
def _tag(field: bytes) -> tuple[str, str]:
    key, _, value = field.decode(errors="replace").partition("=")
    return _unescaped(key), _unescaped(value)


def _tags(field: bytes) -> Tags:
    return dict(map(_tag, field.split(b",")))


def _member(field: bytes) -> Member:
    name, _, role = field.decode(errors="replace").partition("@")
    return Member(name[0], int(name[1:]), _unescaped(role))


class _Ways(NamedTuple):
    lines: Array
    node_ids: Array
    descriptions: Array


class _OplParser:
    """It takes all ways and relations first, and then the nodes."""

    def __init__(self, path: Path, deleted: Collection[bytes], builder: ExtractBuilder) -> None:
        self._path, self._builder = path, builder
        self._describe = lru_cache(maxsize=1 << 16)(lambda field: builder.describe(_tags(field)))
        self._deleted = {kind: [int(name[1:]) for name in deleted if name[0] == kind] for kind in (NODE, WAY, RELATION)}
        self._ways: list[_Ways] = []
        self._relations: list[tuple[Array, list[bytes]]] = []
        self._placed_on_ways: list[Array] = []

    def read(self, block: bytes) -> None:
        lines, nodes = scan(block)
        node_kind = lines["kind"].repeat(lines["node_count"])
        if len(ways := lines[lines["kind"] == WAY]):
            self._read_ways(block, ways, nodes[node_kind == WAY])
        if len(relations := lines[lines["kind"] == RELATION]):
            texts = [block[start:stop] for start, stop in relations[["tags", "stop"]].tolist()]
            self._relations.append((relations, texts))
        if (first := int(np.count_nonzero(lines["kind"] != NODE))) < len(lines):
            self._add_ways_and_relations()
            self._read_nodes(block, lines[first:], nodes[first - len(lines) :])

    def finish(self) -> None:
        self._add_ways_and_relations()
        for nodes in self._placed_on_ways:
            self._locate(nodes)

    def _read_ways(self, block: bytes, lines: Array, nodes: Array) -> None:
        spans = zip(lines["tags"].tolist(), (lines["parts"] - 1).tolist(), strict=True)
        descriptions = np.array([self._describe(block[start:stop]) for start, stop in spans], np.uint32)
        self._ways.append(_Ways(lines, nodes["id"].copy(), descriptions))
        if (is_placed := ~np.isnan(nodes["lon"])).any():  # Overpass's `out geom` puts the coordinates on the ways.
            self._placed_on_ways.append(nodes[is_placed])

    def _read_nodes(self, block: bytes, lines: Array, nodes: Array) -> None:
        is_placed = ~lines["is_deleted"] & ~np.isnan(nodes["lon"])
        self._locate(nodes if is_placed.all() else nodes[is_placed])
        tagged = lines[is_placed & (lines["tags"] < lines["parts"] - 1)]
        starts, stops = tagged["tags"], tagged["parts"] - 1
        self._builder.tag_nodes(tagged["id"], lambda row: self._describe(block[starts[row] : stops[row]]))

    def _add_ways_and_relations(self) -> None:
        if self._ways:
            ways = _Ways._make(map(np.concatenate, zip(*self._ways, strict=True)))
            self._ways.clear()
            self._add_ways(ways)
        if self._relations:
            lines, texts = zip(*self._relations, strict=True)
            self._relations.clear()
            for text in compress(chain(*texts), self._are_current(np.concatenate(lines), RELATION)):
                tags, _, members = text.partition(b" M")
                if (b"restriction" in tags or b"multipolygon" in tags) and members:
                    self._builder.add_relation(_tags(tags), list(map(_member, members.split(b","))))

    def _add_ways(self, ways: _Ways) -> None:
        sizes = ways.lines["node_count"]
        is_kept = ways.lines["is_deleted"].copy()  # A history file shows in these too.
        is_kept[owners(offsets(sizes))[ways.node_ids != 0]] = True  # Overpass's `out tags` gives no node ids.
        self._builder.dropped[WITHOUT_NODE_IDS] += int(np.count_nonzero(~is_kept))
        is_kept[is_kept] = self._are_current(ways.lines[is_kept], WAY)
        node_ids = ways.node_ids[is_kept.repeat(sizes)]
        self._builder.add_ways(ways.lines["id"][is_kept], sizes[is_kept], node_ids, ways.descriptions[is_kept])

    def _are_current(self, lines: Array, kind: int) -> Array:
        """Overpass repeats objects, the second time perhaps with no version. The first mention counts."""
        _, first_mention, which = np.unique(lines["id"], return_index=True, return_inverse=True)
        version, first_version = lines["version"], lines["version"][first_mention[which]]
        if ((version != first_version) & (version > 0) & (first_version > 0)).any():
            raise history_file(self._path)
        is_current: Array = first_mention[which] == np.arange(len(lines))
        is_current &= ~lines["is_deleted"] & ~np.isin(lines["id"], self._deleted[kind])
        return is_current

    def _locate(self, nodes: Array) -> None:
        deleted = self._deleted[NODE]
        self._builder.locate_nodes(nodes[~np.isin(nodes["id"], deleted)] if deleted else nodes)
