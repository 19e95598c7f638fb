"""What a few closures cost: as traffic, beside new speeds on a tenth of the ways; and avoided, in a small query."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import orjson

from benchmarks.building import LARGE_JUNCTIONS
from benchmarks.reporting import report
from benchmarks.setting import each_map, graph_of, routable_trips
from benchmarks.traffic import random_speeds, seconds_until_seen, traffic_server
from roadstar import Router
from roadstar.storage.manifest import read_manifest
from roadstar.storage.reading import open_graph

ROUNDS = 9
MAX_SHARE = 1 / 20  # of a full update's time, on a large map


def seconds_of(call: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - started


def compare_updates(place: str, folder: Path, apply: Callable[[bytes], object]) -> None:
    """Each small update adds to those before it. Half of its ways are closed, a quarter slow and a quarter fast."""
    ways, random = open_graph(folder).roads.ways.id, np.random.default_rng(0)
    speeds, seconds = [], {}
    for count in (1, 10, 100):
        times = []
        for _ in range(ROUNDS):
            chosen = zip(
                random.choice(ways, count).tolist(), random.choice([0, 0, 10, 90], count).tolist(), strict=True
            )
            speeds += [{"way": way, "kmh": kmh} for way, kmh in chosen]
            times.append(seconds_of(apply, orjson.dumps({"speeds": speeds})))
        seconds[count] = median(times)

    tenth = random_speeds(folder)[0]
    full = median(seconds_of(apply, update) for update in [tenth, tenth.replace(b'"kmh":', b'"kmh":1')] * 2)
    target = MAX_SHARE if read_manifest(folder).profiles["car"].junctions >= LARGE_JUNCTIONS else None
    for count, part in seconds.items():
        note = f"{part * 1e3:.0f} ms of {full * 1e3:,.0f}: 1 in {full / part:.1f}"
        report(f"{place}: {count} ways, share of a full update", part / full, at_most=target, note=note)


def measure_small_queries(folder: Path) -> None:
    router, points = Router.open(folder), [start for start, _ in routable_trips(folder, 3 * ROUNDS)]
    tables, nearest = [], []
    for first in range(0, len(points), 3):
        three = points[first : first + 3]
        stretches = router.route(three[:2], details=True).legs[0].details
        tables.append(seconds_of(router.table, three, avoid={"ways": [stretches[len(stretches) // 2].way_id]}))
        nearest.append(seconds_of(router.nearest, three[0], avoid={"classes": ["toll"]}))
    report("a 3 x 3 table that avoids a way on one of its routes, ms", median(tables) * 1e3)
    report("the nearest road without tolls, ms", median(nearest) * 1e3)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        (trip,) = routable_trips(folder, 1)
        measure_small_queries(folder)
        router = Router.open(folder)
        router.with_traffic([])
        compare_updates("library", folder, lambda update, r=router, trip=trip: r.with_traffic(update).route(trip))
        del router
        with traffic_server(folder, work) as server:
            compare_updates("server", folder, partial(seconds_until_seen, server.url, trip=trip))
