"""New speeds on a tenth of the ways, beside osrm-customize (MLD); and the route rate under them."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson
import requests

from benchmarks.load import native_routes, wrk
from benchmarks.measure import run_measured
from benchmarks.peers import osrm
from benchmarks.reporting import report, report_race
from benchmarks.servers import Server, roadstar_command, running
from benchmarks.setting import each_map, graph_of, routable_trips
from roadstar.core.arrays import spans
from roadstar.storage.reading import open_graph

ADMIN = {"Authorization": "Bearer token"}
ROUNDS = 3
PREPARING_S = 8  # for the customisation that a server makes just after it starts


def random_speeds(folder: Path, seed: int = 0) -> tuple[bytes, str]:
    """The same update twice: by way in JSON, and by segment in OSRM's CSV."""
    roads, random = open_graph(folder).roads, np.random.default_rng(seed)
    ways = random.choice(len(roads.ways.id), len(roads.ways.id) // 10, replace=False)
    kmh = random.integers(5, 60, len(ways))
    first, last = roads.ways.first_point[ways], roads.ways.first_point[ways + 1] - 1
    starts, nodes = spans(first, last), roads.points.node_id
    segments = zip(
        nodes[starts].tolist(), nodes[starts + 1].tolist(), np.repeat(kmh, last - first).tolist(), strict=True
    )
    speeds = [{"way": way, "kmh": speed} for way, speed in zip(roads.ways.id[ways].tolist(), kmh.tolist(), strict=True)]
    return orjson.dumps({"speeds": speeds}), "".join(f"{a},{b},{speed}\n{b},{a},{speed}\n" for a, b, speed in segments)


def osrm_seconds(map_file: Path, work: Path, csv: str) -> float:
    dataset = osrm.prepare(map_file, work, algorithm="MLD")[0]
    with tempfile.TemporaryDirectory(dir=work) as scratch:  # osrm-customize changes its data set.
        shutil.copytree(dataset.parent, scratch, dirs_exist_ok=True, symlinks=True)
        (speeds := Path(scratch, "speeds.csv")).write_text(csv)
        copy = Path(scratch, dataset.name)
        return run_measured(osrm.program("customize"), copy, "--segment-speed-file", speeds).seconds


@contextmanager
def traffic_server(folder: Path, work: Path) -> Iterator[Server]:
    """On both cores, with no traffic yet, and ready for some."""
    with (
        tempfile.TemporaryDirectory(dir=work) as state,
        running(
            roadstar_command(folder), pinned=False, ROADSTAR_ADMIN_TOKEN="token", ROADSTAR_STATE_DIR=state
        ) as server,
    ):
        time.sleep(PREPARING_S)
        yield server


def seconds_until_seen(url: str, update: bytes | str, trip: list[tuple[float, float]]) -> float:
    started = time.perf_counter()
    requests.put(f"{url}/v1/traffic", update, headers=ADMIN).raise_for_status()
    requests.post(f"{url}/v1/route", json={"points": trip}).raise_for_status()
    return time.perf_counter() - started


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        # They differ, so that each is customised in full.
        (by_way, _), (_, by_segment) = random_speeds(folder, seed=1), random_speeds(folder, seed=0)
        trips = routable_trips(folder, 1000)
        theirs = osrm_seconds(path, work, by_segment)
        with traffic_server(folder, work) as server:
            without = wrk(server.url, native_routes(trips))
            rates, seconds = [], []
            for _ in range(ROUNDS):
                seconds.append([seconds_until_seen(server.url, update, trips[0]) for update in (by_segment, by_way)])
                rates.append(wrk(server.url, native_routes(trips)).per_second / without.per_second)
        for name, ours in zip(("CSV", "JSON"), np.median(seconds, axis=0), strict=True):
            report_race(f"{name} update", ours, "osrm-customize", theirs, at_least=2)
        report("route rate under it, over the rate without", float(np.median(rates)), at_least=0.8)
