"""Graphs that are built into the user's cache, and built again only when their inputs change."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from roadstar.core.errors import GraphError
from roadstar.core.urls import is_url
from roadstar.storage.reading import open_graph
from roadstar_preprocessing.builder import ATTRIBUTION, build
from roadstar_preprocessing.demo import town
from roadstar_preprocessing.demo.hill import write_hill
from roadstar_preprocessing.profiles.loading import BUILT_IN, load_profiles
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.cache import cache_entry
from roadstar_preprocessing.readers.download import download

_STAMP_NAME = "inputs.txt"


class _CachedMap(NamedTuple):
    name: str
    edition: str  # changes with its contents
    attribution: str
    get_file: Callable[[Path], Path]  # It is given a scratch folder.
    typical_speeds: Path | None = None
    has_elevation: bool = False  # `get_file` leaves it in the scratch folder.


def cached_map(source: str, profile: str, progress: Progress) -> Path:
    path = download(source, progress) if is_url(source) else Path(source).resolve()
    status = path.stat()
    edition = f"{status.st_size} {status.st_mtime_ns}"
    return _cached(_CachedMap(str(path), edition, ATTRIBUTION, lambda _: path), profile, progress)


def cached_demo_town(profile: str | None, progress: Progress) -> Path:
    def draw(scratch: Path) -> Path:
        town.write_town(scratch / "starford.osm")
        write_hill(scratch)
        return scratch / "starford.osm"

    demo = _CachedMap("demo", town.EDITION, town.ATTRIBUTION, draw, town.TYPICAL_SPEEDS, has_elevation=True)
    return _cached(demo, profile or ",".join(BUILT_IN), progress)


def _cached(source: _CachedMap, profile: str, progress: Progress) -> Path:
    directory = cache_entry("graphs", f"{source.name} {profile}")
    stamp = directory / _STAMP_NAME
    inputs = f"{version('roadstar')} {source.edition} {load_profiles(profile)!r}"
    with suppress(OSError, GraphError):
        if stamp.read_text(encoding="utf-8") == inputs:
            open_graph(directory)
            return directory
    with tempfile.TemporaryDirectory() as scratch:
        build(
            source.get_file(Path(scratch)),
            directory,
            profile=profile,
            typical_speeds=source.typical_speeds,
            elevation=scratch if source.has_elevation else (),
            attribution=source.attribution,
            progress=progress,
        )
    stamp.write_text(inputs, encoding="utf-8")
    return directory
