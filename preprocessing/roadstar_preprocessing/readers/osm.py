"""OpenStreetMap's own formats, PBF and XML, streamed through pyosmium."""

import io
import os
import re
import subprocess
import sys
from collections.abc import Generator
from contextlib import closing
from functools import lru_cache
from pathlib import Path

import numpy as np

from roadstar.core.arrays import Array
from roadstar.core.errors import MapError
from roadstar.core.threads import usable_cores
from roadstar_preprocessing.readers.extract import OTHER_ROAD_TAGS, PLACED_NODE, ExtractBuilder, Member, Tags

_BLOCK_BYTES = 1 << 22
_ESCAPE = re.compile(r"%([0-9a-f]+)%")
_TAGGED_NODE = re.compile(rb"n(-?\d+) v\d+ dV T(\S+)")
_DELETED_OR_UNPLACED_NODE = re.compile(rb"^\S+ \S+ (?:dD .*|.* x y)\n", re.MULTILINE)
_PLACED_NODE_REF = re.compile(rb"n(-?\d+)x(-?[\d.]+)y(-?[\d.]+)")


def read_osm(path: Path, file_format: str, deleted: set[bytes], builder: ExtractBuilder) -> None:
    """`deleted` names objects that the file holds but marks as gone, such as b"w12"."""
    parser = _OplParser(path, deleted, builder)
    with closing(_transcript(path, file_format)) as blocks:
        for block in blocks:
            nodes_start = 0 if block.startswith(b"n") else block.find(b"\nn") + 1 or len(block)
            parser.read_ways_and_relations(block[:nodes_start])
            parser.read_nodes(block[nodes_start:])
    parser.finish()


def history_file(path: Path) -> MapError:
    return MapError(
        f"{path} is a history file: it holds several versions of the same objects. "
        "Use a current extract, or make one with `osmium time-filter`."
    )


def _transcript(path: Path, file_format: str) -> Generator[bytes, None, None]:
    script = Path(__file__).with_name("transcribe.py")
    command = [sys.executable, "-P", str(script), str(path.absolute()), file_format, *map("=".join, OTHER_ROAD_TAGS)]
    # libosmium would count the host's cores, and not a container's. Like it, leave two for reading and parsing.
    variables = {"OSMIUM_POOL_THREADS": str(max(1, usable_cores() - 2))} | dict(os.environ)
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout and process.stderr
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
    raise MapError(f"{path} is truncated or damaged ({complaint or 'its reader was stopped'}). Download it again.")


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


class _OplParser:
    def __init__(self, path: Path, deleted: set[bytes], builder: ExtractBuilder) -> None:
        self._path, self._deleted, self._builder = path, deleted, builder
        self._describe = lru_cache(maxsize=1 << 16)(lambda field: builder.describe(_tags(field)))
        self._versions: dict[bytes, bytes] = {}
        self._placed_on_ways: list[Array] = []
        self._deleted_nodes = [int(name[1:]) for name in deleted if name.startswith(b"n")]

    def read_ways_and_relations(self, block: bytes) -> None:
        for line in block.splitlines():
            name, version, visibility, tags, parts = line.split(b" ")
            if not self._is_first_mention(name, version) or visibility == b"dD" or name in self._deleted:
                continue
            if name.startswith(b"r"):
                if b"restriction" in tags and len(parts) > 1:
                    self._builder.add_relation(_tags(tags[1:]), [_member(part) for part in parts[1:].split(b",")])
                continue
            refs = parts.replace(b"xy", b"")
            if b"x" in refs:  # Overpass's `out geom` puts the coordinates on the ways.
                self._placed_on_ways.append(np.array(_PLACED_NODE_REF.findall(refs), PLACED_NODE))
                refs = re.sub(rb"x[^,]*", b"", refs)
            node_ids = map(int, refs[2:].split(b",n")) if len(refs) > 1 else ()
            self._builder.add_way(int(name[1:]), node_ids, self._describe(tags[1:]))

    def read_nodes(self, block: bytes) -> None:
        if b" dD " in block or b" x y\n" in block:
            block = _DELETED_OR_UNPLACED_NODE.sub(b"", block)
        if not block:
            return
        table = io.StringIO(block.translate(None, b"nxy").decode("latin-1"))
        self._locate(np.loadtxt(table, PLACED_NODE, comments=None, delimiter=" ", usecols=(0, 4, 5), ndmin=1))
        tagged = _TAGGED_NODE.findall(block)
        self._builder.tag_nodes([int(node_id) for node_id, _ in tagged], lambda row: self._describe(tagged[row][1]))

    def finish(self) -> None:
        if self._placed_on_ways:
            self._locate(np.concatenate(self._placed_on_ways))

    def _locate(self, nodes: Array) -> None:
        self._builder.locate_nodes(nodes[~np.isin(nodes["id"], self._deleted_nodes)])

    def _is_first_mention(self, name: bytes, version: bytes) -> bool:
        """Overpass repeats objects, the second time perhaps with no version."""
        earlier = self._versions.get(name)
        if earlier is None:
            self._versions[name] = version
        elif earlier != version and b"v0" not in (earlier, version):
            raise history_file(self._path)
        return earlier is None
