"""Getting a worker ready, so that no request waits for a kernel to compile or load.

Numba compiles on one core, and holds the GIL. So where kernels are missing, other processes compile them into the
cache, and a lone worker starts as soon as it can answer a plain route. This module is their program too:

    python -m roadstar_service.operations.warming DIRECTORY EXERCISE...
"""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path

from roadstar.api.results import Route, Table
from roadstar.core.compiling.cache import NotCompiledError, loading_only
from roadstar.core.threads import usable_cores
from roadstar.engine import Engine
from roadstar.guidance.intersection_table import Intersections
from roadstar.guidance.step_table import TabledLeg
from roadstar.samples.warming import OTHER_EXERCISES, Exercise, plain_route, run
from roadstar_service.rendering.geometry import geometry_document
from roadstar_service.rendering.intersections import intersections_json
from roadstar_service.rendering.osrm_steps import osrm_steps_json
from roadstar_service.rendering.segments import speeds_and_weights
from roadstar_service.rendering.tables import cells_json

_MAX_COMPILERS = 4  # Each holds a compiler of its own in memory.
_FIRST_NICENESS, _NICENESS = 7, 19  # The server goes first, and then the compiler of what a newcomer needs next.

kernels_are_missing = threading.Event()  # While it is set, no query may run on the event loop.


def warm_up(engine: Engine, exercises: Iterable[Exercise] = (plain_route, *OTHER_EXERCISES)) -> None:
    for exercise in exercises:
        match run(exercise, engine):  # The service has kernels of its own, for writing these.
            case Route() as route:
                geometry_document(route)
                if annotations := route.legs[0].annotations:
                    speeds_and_weights(annotations, 1.0)
                for table in route.legs[0].tables if isinstance(route.legs[0], TabledLeg) else ():
                    intersections_json(Intersections(table.intersections, 0))
                    osrm_steps_json(table, "polyline", 1.0)
            case Table() as table:
                cells_json(table.durations_s)


def warm_up_on_all_cores(engine: Engine, directory: Path, *, finishes_later: bool) -> None:
    try:
        with loading_only():
            return warm_up(engine)
    except NotCompiledError:
        compilers = _start_compilers(directory)
    warm_up(engine, [plain_route])

    def finish() -> None:
        try:
            for compiler in compilers:
                compiler.wait()
            warm_up(engine)  # If they could not keep a kernel, it is compiled here.
        finally:
            kernels_are_missing.clear()

    if not finishes_later:
        return finish()
    kernels_are_missing.set()
    return threading.Thread(target=finish, name="roadstar-warming", daemon=True).start()


def _start_compilers(directory: Path) -> list[subprocess.Popen[bytes]]:
    count = min(usable_cores(), _MAX_COMPILERS)
    compilers = []
    for first in range(count):
        numbers = map(str, range(first, len(OTHER_EXERCISES), count))
        command = [sys.executable, "-P", "-m", __name__, str(directory), *numbers]
        compilers.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        atexit.register(compilers[-1].kill)
    return compilers


if __name__ == "__main__":
    _, folder, *chosen = sys.argv
    os.nice(_FIRST_NICENESS if "0" in chosen else _NICENESS)
    warm_up(Engine.open(Path(folder)), [OTHER_EXERCISES[int(number)] for number in chosen])
