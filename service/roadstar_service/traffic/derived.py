"""The costs and shortcuts that reports give on one graph.

A large change is customised in full by one worker, and saved for all of them to map. Each applies a small change for
itself, to the pages of its own that this touches, and nothing is saved.

    derived/build-9f8e/car/chordal/         what every customisation of the profile reads
    derived/build-9f8e/car/reports-1a2b/    the latest full one, and the reports that it was for

All of it is a cache: whatever is missing, damaged or of another shape is derived again.
"""

import shutil
import time
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter

from roadstar.cch.customisation import Customiser
from roadstar.core.arrays import Array
from roadstar.core.errors import GraphError
from roadstar.storage.files import FileMetadata, Stamp, check_files
from roadstar.storage.graph import Graph
from roadstar.storage.parts import Folder, PartReader, PartWriter
from roadstar.traffic.metric import LiveCosts, Traffic, live_costs
from roadstar_service.errors import StateError
from roadstar_service.traffic.derived_schema import CHORDAL_GRAPH, FULL_DERIVATION, FullDerivation

_FILE_LIST_NAME = "files.json"
_FILE_LIST = TypeAdapter(dict[str, FileMetadata])
_CHORDAL_NAME = "chordal"


class NamedReports(NamedTuple):
    name: str  # Equal names mean equal reports.
    in_force: Array


class DerivedTraffic:
    def __init__(self, folder: Path, lock: AbstractContextManager[Any]) -> None:
        """`lock` keeps other workers from writing to the folder."""
        self._folder = folder
        self._lock = lock
        self._opened_at = time.time()
        self._sound: dict[Path, dict[str, Stamp]] = {}  # of the folders that are older than that
        self._latest: WeakKeyDictionary[Customiser, tuple[str, Traffic]] = WeakKeyDictionary()

    def at_hand(self, graph: Graph, profile: str, reports: NamedReports) -> Traffic | None:
        """What this worker derived last, if that was for these reports."""
        name, traffic = self._latest.get(graph.profiles[profile].customiser, (None, None))
        return traffic if name == reports.name else None

    def traffic(self, graph: Graph, profile: str, reports: NamedReports) -> Traffic:
        if traffic := self.at_hand(graph, profile, reports):
            return traffic
        customiser = graph.profiles[profile].customiser
        try:
            with graph.files.sound_throughout():
                traffic = self._derive(graph, profile, reports)
        except GraphError as error:
            customiser.forget()
            raise StateError("Traffic cannot be applied, because the graph's files have been written to.") from error
        self._latest[customiser] = reports.name, traffic
        return traffic

    def _derive(self, graph: Graph, profile: str, reports: NamedReports) -> Traffic:
        customiser = graph.profiles[profile].customiser
        folder = self._folder / graph.manifest.folder / profile / reports.name
        adopt = partial(self._adopt, customiser, reports.in_force)
        if traffic := adopt(folder):
            return traffic
        costs = live_costs(graph.roads, graph.profiles[profile], reports.in_force)
        if traffic := _amended(customiser, costs, reports.in_force):
            return traffic

        with self._lock:  # Meanwhile, another worker may have saved these reports, or some like them.
            has_adopted = any(map(adopt, _full_derivations(folder.parent)))
            if has_adopted and (traffic := _amended(customiser, costs, reports.in_force)):
                return traffic
            with graph.files.sound_throughout():
                customisation = customiser.in_full("time", costs.through_cost)
            with suppress(OSError):  # On a full disk, each worker keeps its own.
                self._save(customiser, folder, FullDerivation.of(costs, customisation))
            return adopt(folder) or Traffic(costs, customiser.adopt("time", customisation), reports.in_force)

    def _adopt(self, customiser: Customiser, reports: Array, folder: Path) -> Traffic | None:
        saved: FullDerivation | None = self._read(folder, FULL_DERIVATION)
        if saved is None:
            return None
        customiser.chordal = self._read(folder.with_name(_CHORDAL_NAME), CHORDAL_GRAPH) or customiser.chordal
        return Traffic(saved.costs, customiser.adopt("time", saved.customisation()), reports)

    def _save(self, customiser: Customiser, folder: Path, derivation: FullDerivation) -> None:
        own_build = folder.parent.parent
        other_builds = sorted(set(self._folder.glob("build-*")) - {own_build}, key=lambda path: path.stat().st_mtime)
        # During a change of map, other workers are still on the one before.
        for unused in (*_full_derivations(folder.parent), *other_builds[:-1]):
            shutil.rmtree(unused, ignore_errors=True)
        if self._read(folder.with_name(_CHORDAL_NAME), CHORDAL_GRAPH) is None:
            _write(folder.with_name(_CHORDAL_NAME), CHORDAL_GRAPH, customiser.network().chordal)
        _write(folder, FULL_DERIVATION, derivation)

    def _read(self, folder: Path, part: Folder) -> Any:
        """Files are never flushed. So if they are older than this worker, a power cut may have garbled them."""
        file_list = folder / _FILE_LIST_NAME
        with suppress(OSError, EOFError, ValueError, GraphError):
            files = _FILE_LIST.validate_json(file_list.read_bytes())
            if file_list.stat().st_mtime <= self._opened_at:
                self._sound[folder] = check_files(folder, files, self._sound.get(folder, {}))
            return PartReader(folder, verified={folder / name for name in files}).read(part)
        return None


def _amended(customiser: Customiser, costs: LiveCosts, reports: Array) -> Traffic | None:
    shortcuts = customiser.amended("time", costs.through_cost)
    return Traffic(costs, shortcuts, reports) if shortcuts else None


def _full_derivations(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.name != _CHORDAL_NAME]


def _write(folder: Path, part: Folder, value: object) -> None:
    """Into new files, since a worker may have mapped the old."""
    shutil.rmtree(folder, ignore_errors=True)
    writer = PartWriter(folder)
    try:
        writer.write(part, value)
        (folder / _FILE_LIST_NAME).write_bytes(_FILE_LIST.dump_json(writer.files))
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)  # The reports need the room more.
        raise
