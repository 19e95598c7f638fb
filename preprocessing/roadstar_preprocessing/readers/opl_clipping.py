"""Thinning out a transcript as it streams by, so that to cut a city from a country takes the memory of the city."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from roadstar.core.arrays import Array, offsets, owners
from roadstar_preprocessing.readers.opl_scanner import NODE, RELATION, scan

if TYPE_CHECKING:
    from roadstar_preprocessing.readers.region import Region

_LAST_ID = np.iinfo(np.int64).max


def near_region(blocks: Iterable[bytes], region: "Region") -> Iterator[bytes]:
    """The nodes must come first. They are handed on last, after the relations and the ways that enter the region."""
    near_nodes: list[bytes] = []
    ids_inside = [np.array([_LAST_ID])]  # That one keeps every search within the array.
    for block in blocks:
        lines, nodes = scan(block)
        line = owners(offsets(lines["node_count"]))
        is_node_line = lines["kind"] == NODE
        is_own = is_node_line[line]  # and not one that a way refers to
        is_inside = region.holds(nodes["lon"], nodes["lat"])  # Ways too may carry their coordinates.
        if is_own.any():
            ids_inside.append(nodes["id"][is_own & is_inside])
            near_nodes.append(_text_of(block, line[is_own & region.is_near(nodes["lon"], nodes["lat"])]))
        if not is_node_line.all():
            if len(ids_inside) > 1:
                ids_inside = [np.sort(np.concatenate(ids_inside))]
            is_inside |= ids_inside[0][np.searchsorted(ids_inside[0], nodes["id"])] == nodes["id"]
            yield _text_of(block, np.append(line[is_inside & ~is_own], np.flatnonzero(lines["kind"] == RELATION)))
    yield from near_nodes


def _text_of(block: bytes, chosen_lines: Array) -> bytes:
    if not len(chosen_lines):
        return b""
    lines = block.split(b"\n")
    return b"".join(lines[line] + b"\n" for line in np.unique(chosen_lines).tolist())
