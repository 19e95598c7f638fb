"""Opening, in another process, the very graph that this one has open. Many tasks there then share one engine."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadstar.core.errors import GraphError
from roadstar.engine import Engine
from roadstar.traffic.metric import apply_reports
from roadstar.traffic.reports import REPORT

_KEPT_ENGINES = 2
_opening = threading.Lock()


class EngineAddress(NamedTuple):
    """All that it takes to make an engine again, which is little more than its traffic reports."""

    directory: Path
    build: str
    reports: tuple[tuple[str, bytes], ...] = ()  # of each profile that has some

    @classmethod
    def of(cls, engine: Engine) -> "EngineAddress":
        folder = engine.graph.files.folder
        reports = tuple((name, traffic.reports.tobytes()) for name, traffic in engine.traffic.items())
        return cls(folder.parent, folder.name, reports)

    def open(self) -> Engine:
        with _opening:
            return _with_traffic(self) if self.reports else _as_built(self.directory, self.build)


@lru_cache(_KEPT_ENGINES)
def _as_built(directory: Path, build: str) -> Engine:
    engine = Engine.open(directory)
    if (found := engine.graph.manifest.folder) != build:
        raise GraphError(f"There is a different build in {directory}: {found}, not {build}. Copy that one there.")
    return engine


@lru_cache(_KEPT_ENGINES)
def _with_traffic(address: EngineAddress) -> Engine:
    engine = _as_built(address.directory, address.build)
    traffic = {
        name: apply_reports(engine.graph.roads, engine.profile(name), np.frombuffer(reports, REPORT))
        for name, reports in address.reports
    }
    return engine.with_traffic(traffic)
