"""OSRM from the `osrm-bindings` wheel: prepare a map once, then query or serve it."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.measure import Usage, run_measured

PACKAGE = Path(sys.prefix, "osrm", "osrm")  # where `make peers` unpacks the wheel, for any version of Python
PROFILES = {"car": "car.lua", "bike": "bicycle.lua", "foot": "foot.lua"}
STAGES = {"CH": ["contract"], "MLD": ["partition", "customize"]}


def package_file(*parts: str) -> Path:
    if not PACKAGE.exists():
        raise SystemExit("OSRM is missing: run `make peers`.")
    return PACKAGE.joinpath(*parts)


def program(name: str) -> Path:
    return package_file("bin", f"osrm-{name}")


def prepare(map_file: Path, work: Path, profile: str = "car", algorithm: str = "CH") -> tuple[Path, Usage]:
    """The prepared data set and what preparing it took. Both are kept, as large maps take long."""
    name = map_file.name.split(".")[0]
    folder = work / f"osrm-{name}-{profile}-{algorithm}"
    dataset, receipt = folder / f"{name}.osrm", folder / "usage.json"
    if not receipt.exists():
        folder.mkdir(parents=True, exist_ok=True)
        linked = folder / map_file.name  # OSRM writes beside its input.
        linked.unlink(missing_ok=True)
        linked.symlink_to(map_file.resolve())
        lua = package_file("share", "profiles", PROFILES[profile])
        usage = run_measured(program("extract"), "-p", lua, linked)
        for stage in STAGES[algorithm]:
            usage += run_measured(program(stage), dataset)
        receipt.write_text(json.dumps(asdict(usage)))
    return dataset, Usage(**json.loads(receipt.read_text()))


class Library:
    """OSRM in this process, through its Python binding."""

    def __init__(self, dataset: Path, algorithm: str = "CH") -> None:
        import osrm

        self._parameters, self._match_parameters = osrm.RouteParameters, osrm.MatchParameters
        self._engine = osrm.OSRM(storage_config=str(dataset), algorithm=algorithm, use_shared_memory=False)

    def route(self, points: Sequence[Sequence[float]], **options: object) -> Any:
        """None where there is no route."""
        try:
            return self._engine.Route(self._parameters(coordinates=list(points), **options))
        except RuntimeError:
            return None

    def match(self, points: Sequence[Sequence[float]], **options: object) -> Any:
        try:
            return self._engine.Match(self._match_parameters(coordinates=list(points), **options))
        except RuntimeError:
            return None


def server_command(dataset: Path, port: int, algorithm: str = "CH") -> list[str | Path]:
    address = ["--ip", "127.0.0.1", "--port", str(port)]
    limits = ["--max-table-size", "10000", "--max-matching-size", "100000", "--max-trip-size", "1000"]
    options = ["--algorithm", algorithm, "--threads", "1", "--verbosity", "ERROR"]
    return [program("routed"), dataset, *address, *limits, *options]
