"""The costs and shortcuts that a profile's reports give on one graph, in a folder beside the reports.

They are a cache: whatever is missing, damaged or of another shape is derived again.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from roadstar.core.errors import GraphError
from roadstar.graph.sections import SECTION
from roadstar.graph.segment_times import BREAKPOINT, SegmentTimes
from roadstar.storage.files import FileMetadata, check_files
from roadstar.storage.parts import File, Folder, PartReader, PartWriter
from roadstar.storage.schema import SCHEMA
from roadstar.traffic.metric import Traffic

_FILE_LIST_NAME = "files.json"
_FILE_LIST = TypeAdapter(dict[str, FileMetadata])
_SEGMENT_TIMES = {
    "first": File("first", np.uint32),
    "breakpoints": File("breakpoints", BREAKPOINT, record=BREAKPOINT),
}
_FIELDS: dict[str, File | Folder] = {
    "metric": replace(SCHEMA.metric, name="costs"),
    "shortcuts": replace(SCHEMA.shortcuts, name="shortcuts"),
    "through_cost": File("through_cost", np.int32),
    "segment_times": Folder("segment_times", SegmentTimes, _SEGMENT_TIMES),
    "closed_vertices": File("closed_vertices", np.int64),
    "closed_sections": File("closed_sections", SECTION, record=SECTION),
    "cheapest_share": File("cheapest_share", np.float64),
}
_TRAFFIC = Folder("", Traffic, _FIELDS)


def read_derived(folder: Path) -> Traffic | None:
    """The files are never flushed, so after a power cut only their checksums can tell."""
    try:
        files = _FILE_LIST.validate_json((folder / _FILE_LIST_NAME).read_bytes())
        check_files(folder, files, sound={})
        traffic: Traffic = PartReader(folder, verified={folder / name for name in files}).read(_TRAFFIC)
    except (OSError, EOFError, ValueError, GraphError):
        return None
    return traffic


def write_derived(folder: Path, traffic: Traffic) -> None:
    others = sorted(set(folder.parent.glob("build-*")) - {folder}, key=lambda path: path.stat().st_mtime)
    for unused in (folder, *others[:-1]):  # During a change of map, other workers are still on the one before.
        shutil.rmtree(unused, ignore_errors=True)
    writer = PartWriter(folder)
    writer.write(_TRAFFIC, traffic)
    (folder / _FILE_LIST_NAME).write_bytes(_FILE_LIST.dump_json(writer.files))
