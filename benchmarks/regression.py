"""This checkout beside an earlier commit, in one run: the library, routes over HTTP, and tables.

The commit is ROADSTAR_BASELINE, by default that of release 1. Each builds its own graph.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import orjson

from benchmarks.load import native_routes, osrm_routes, wrk
from benchmarks.reporting import report
from benchmarks.requests_rate import STEPS, production_variables
from benchmarks.searches import SEARCHES, SLOW_SEARCHES
from benchmarks.servers import SERVER_CORE, private_megabytes, roadstar_command, running
from benchmarks.setting import ROADSTAR, each_map, graph_folder, graph_of, random_points, routable_trips
from benchmarks.tables import SHAPES, fetch, native_request

BASELINE = os.environ.get("ROADSTAR_BASELINE", "b7a8b39")
PACKAGE_FOLDERS = ("engine", "preprocessing", "service", "cli")
LIBRARY_TURNS = 100
SERVER_TURNS = 25
FEW_TURNS = 5
MAX_SLOWDOWN = 1.05
SPEED_UPS = {"A*, landmarks": 1.5}

# Times each task that it is sent, with public names only, so that any commit can run it.
LIBRARY_WORKER = """
import json, sys, time
from roadstar import Router

router = Router.open(sys.argv[1])
for line in sys.stdin:
    method, calls, options, attribute = json.loads(line)
    started = time.perf_counter()
    for points in calls:
        getattr(getattr(router, method)(points, **options), attribute, None)
    print((time.perf_counter() - started) / len(calls), flush=True)
"""


WITHOUT_FAST_LANE = """
from roadstar_cli.main import main
from roadstar_service import fast_lane

fast_lane.ENDPOINTS.clear()
main()
"""


class Task(NamedTuple):
    method: str
    options: dict[str, object]
    batch_size: int
    attribute: str = ""  # of the result, to be read


TASKS = {
    **{name: Task("route", options, 2 if name in SLOW_SEARCHES else 40) for name, options in SEARCHES.items()},
    "full polyline": Task("route", {"geometry": "polyline"}, 100, "geometry"),
    "full coordinates": Task("route", {}, 100, "coordinates"),
    "steps": Task("route", {"steps": True}, 20),
    "three alternatives": Task("route", {"alternatives": 3}, 5),
    "nearest": Task("nearest", {}, 200),
    "isochrone": Task("isochrone", {"limits_s": [900]}, 1),
}


class Pair(NamedTuple):
    earlier: object
    current: object


def check_out(work: Path) -> dict[str, str]:
    """The variables under which Python imports the baseline."""
    folder = (work / f"baseline-{BASELINE}").absolute()
    folder.mkdir(exist_ok=True)
    archive = subprocess.check_output(["git", "archive", BASELINE, *PACKAGE_FOLDERS])
    if not any(folder.iterdir()):  # New files would be compiled again.
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return {"PYTHONPATH": os.pathsep.join(str(folder / name) for name in PACKAGE_FOLDERS)}


def compare(subject: str, seconds: Callable[..., float], pair: Pair, batches: Sequence[object]) -> None:
    """The median over batches of the ratio on one batch. Short turns let both feel the same drift in the machine."""
    for each in pair:
        seconds(each, batches[-1])
    turns = []
    for number, batch in enumerate(batches):
        order = 1 if number % 2 else -1
        turns.append([seconds(each, batch) for each in pair[::order]][::order])
    earlier, current = map(median, zip(*turns, strict=True))
    slowdown = median(now / before for before, now in turns)
    note = f"{current * 1e6:,.0f} µs, before {earlier * 1e6:,.0f} µs"
    target = round(1 / SPEED_UPS[subject], 2) if subject in SPEED_UPS else MAX_SLOWDOWN
    report(f"{subject}, time over {BASELINE}'s", slowdown, at_most=target, note=note)


@contextmanager
def library(folder: Path, variables: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    command = ["taskset", "-c", str(SERVER_CORE), sys.executable, "-c", LIBRARY_WORKER, folder]
    with subprocess.Popen(command, env=os.environ | variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        yield worker


def library_seconds(task: Task, worker: subprocess.Popen[bytes], arguments: list[object]) -> float:
    worker.stdin.write(orjson.dumps([task.method, arguments, task.options, task.attribute]) + b"\n")
    worker.stdin.flush()
    return float(worker.stdout.readline())


def compare_libraries(folder: Path, earlier_folder: Path, baseline: dict[str, str]) -> None:
    trips = routable_trips(folder, 1000)
    with library(earlier_folder, baseline) as earlier, library(folder, {}) as current:
        for name, task in TASKS.items():
            arguments = cycle(trips if task.method == "route" else [start for start, _ in trips])
            batches = [list(islice(arguments, task.batch_size)) for _ in range(LIBRARY_TURNS)]
            compare(name, partial(library_seconds, task), Pair(earlier, current), batches)


def load_seconds(url: str, requests: list[str]) -> float:
    return 1 / wrk(url, requests, seconds=1, api_key="key").per_second


def table_seconds(url: str, table: tuple[str, bytes]) -> float:
    started = time.perf_counter()
    fetch(url, table)
    return time.perf_counter() - started


def compare_servers(folder: Path, earlier_folder: Path, work: Path, baseline: dict[str, str]) -> None:
    trips = routable_trips(folder, 1000)
    loads = {
        "OSRM's default route": osrm_routes(trips),
        "steps and full overview": osrm_routes(trips, STEPS),
        "POST /v1/route": native_routes(trips),
    }
    start, production = partial(running, roadstar_command(folder)), production_variables(work)
    start_earlier = partial(running, roadstar_command(earlier_folder), **baseline)
    with start_earlier(**production) as earlier, start(**production) as current:
        for name, requests in loads.items():
            compare(name, load_seconds, Pair(earlier.url, current.url), [requests] * SERVER_TURNS)

    with start_earlier() as earlier, start() as current:
        for rows, columns in SHAPES:
            samples = [random_points(folder, rows + columns, seed) for seed in range(SERVER_TURNS)]
            tables = [native_request(points, rows) for points in samples]
            compare(f"table {rows} x {columns}", table_seconds, Pair(earlier.url, current.url), 3 * tables)


def compare_starts(folder: Path, earlier_folder: Path, baseline: dict[str, str]) -> None:
    def start(graph: Path, variables: dict[str, str]) -> tuple[float, float]:
        with running(roadstar_command(graph), **variables) as server:
            return server.seconds_to_start, private_megabytes(server.process.pid)

    earlier, current = np.median(
        [[start(earlier_folder, baseline), start(folder, {})] for _ in range(FEW_TURNS)], axis=0
    )
    for subject, before, now in zip(("start, s", "private memory then, MB"), earlier, current, strict=True):
        report(subject, now, note=f"before {before:.2f}")


def measure_fast_lane(folder: Path, work: Path) -> None:
    def without_lane(port: int) -> list[str | Path]:
        return [sys.executable, "-c", WITHOUT_FAST_LANE, "serve", folder, "--port", str(port)]

    requests, production = native_routes(routable_trips(folder, 1000)), production_variables(work)
    with running(roadstar_command(folder), **production) as lane, running(without_lane, **production) as framework:
        added = [load_seconds(framework.url, requests) - load_seconds(lane.url, requests) for _ in range(FEW_TURNS)]
    report("what FastAPI would add to POST /v1/route, µs", median(added) * 1e6)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        baseline, earlier_folder = check_out(work), graph_folder(path, work / f"graphs-{BASELINE}")
        if not earlier_folder.exists():
            subprocess.run([*ROADSTAR, "build", path, "-o", earlier_folder], env=os.environ | baseline, check=True)
        folder = graph_of(path, work)
        compare_libraries(folder, earlier_folder, baseline)
        compare_servers(folder, earlier_folder, work, baseline)
        compare_starts(folder, earlier_folder, baseline)
        measure_fast_lane(folder, work)
