"""Graphs that are built into the user's cache, and built again only when their inputs change."""

import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from roadstar.errors import GraphError
from roadstar.folders import cache_folder
from roadstar.storage.reading import open_graph
from roadstar.urls import is_url
from roadstar_preprocessing.builder import ATTRIBUTION, build
from roadstar_preprocessing.demo import town
from roadstar_preprocessing.profiles.loading import BUILT_IN, load_profiles
from roadstar_preprocessing.progress import Progress
from roadstar_preprocessing.readers.download import download

_STAMP_NAME = "inputs.txt"


def cached_map(source: str, profile: str, progress: Progress) -> Path:
    if is_url(source):
        progress.stage("Downloading the map")
    path = download(source, progress) if is_url(source) else Path(source).resolve()
    facts = path.stat()
    return _cached(str(path), f"{facts.st_size} {facts.st_mtime_ns}", lambda _: path, profile, ATTRIBUTION, progress)


def cached_demo_town(profile: str | None, progress: Progress) -> Path:
    def draw(scratch: Path) -> Path:
        town.write_town(scratch / "starford.osm")
        return scratch / "starford.osm"

    return _cached("demo", "", draw, profile or ",".join(BUILT_IN), town.ATTRIBUTION, progress)


def _cached(
    name: str, edition: str, get_map: Callable[[Path], Path], profile: str, attribution: str, progress: Progress
) -> Path:
    directory = cache_folder() / "graphs" / hashlib.sha256(f"{name} {profile}".encode()).hexdigest()[:16]
    stamp, inputs = directory / _STAMP_NAME, f"{version('roadstar')} {edition} {load_profiles(profile)!r}"
    with suppress(OSError, GraphError):
        if stamp.read_text(encoding="utf-8") == inputs:
            open_graph(directory)
            return directory
    with tempfile.TemporaryDirectory() as scratch:
        build(get_map(Path(scratch)), directory, profile=profile, attribution=attribution, progress=progress)
    stamp.write_text(inputs, encoding="utf-8")
    return directory
