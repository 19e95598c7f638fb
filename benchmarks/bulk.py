"""The bulk calls on all cores, from GeoSeries to frame, beside OSMnx, a loop over `Router.route` and the table."""

import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from benchmarks.measure import run_measured, side_by_side
from benchmarks.reporting import report, report_race
from benchmarks.searches import LARGEST_FOR_OSMNX, nearest_nodes
from benchmarks.setting import each_map, graph_of, random_points
from roadstar import NoRouteError, RoadstarWarning, Router
from roadstar.storage.manifest import read_manifest

PAIRS, HOMES, FACILITIES = 10_000, 20_000, 1_000
OSMNX_SAMPLES = 16, 416
ROUNDS = 7
ONE_CALL = """
import sys, numpy as np, roadstar
router, count = roadstar.Router.open(sys.argv[1]), int(sys.argv[2])
points = np.load(sys.argv[3])
origins, destinations = (points[np.random.default_rng(seed).integers(len(points), size=count)] for seed in (1, 2))
result = router.{}
"""
CALLS = {
    "routes": ("routes(origins, destinations)", 20_000),
    "routes with no lines": ("routes(origins, destinations, geometry=False)", 400_000),
    "flows": ("flows(origins, destinations)", 400_000),
    "closest": (f"closest(origins, points[:{FACILITIES}])", 400_000),
}


def race(ours: Callable[[], object], theirs: Callable[[], object]) -> list[float]:
    return side_by_side(lambda _: ours(), lambda _: theirs(), [None], ROUNDS)


def loop(router: Router, origins: list[tuple[float, float]], destinations: list[tuple[float, float]]) -> None:
    """It is given tuples, and makes no Shapely lines, so it does less than `routes`."""
    for trip in zip(origins, destinations, strict=True):
        with suppress(NoRouteError):
            router.route(trip)


def osmnx_seconds(router: Router, origins: list[tuple[float, float]], destinations: list[tuple[float, float]]) -> float:
    """For all the pairs, from two samples, so that sending the graph to its processes counts only once."""
    import osmnx

    graph, seconds = router.to_networkx(), []
    for count in OSMNX_SAMPLES:
        nodes = [nearest_nodes(graph, points[:count]) for points in (origins, destinations)]
        started = time.perf_counter()
        osmnx.shortest_path(graph, *nodes, weight="travel_time", cpus=None)
        seconds.append(time.perf_counter() - started)
    return float(np.polyval(np.polyfit(OSMNX_SAMPLES, seconds, 1), len(origins)))


def compare_routes(router: Router, points: list[tuple[float, float]], is_city: bool) -> None:
    sides = points[:PAIRS], points[PAIRS : 2 * PAIRS]
    frames = [gpd.GeoSeries(shapely.points(side), crs=4326) for side in sides]
    routes, looped = partial(router.routes, *frames), partial(loop, router, *sides)
    ours, theirs = race(routes, looped)
    report_race(f"{PAIRS:,} routes", ours, "a loop", theirs, at_least=3)
    if is_city:
        report_race(f"{PAIRS:,} routes", ours, "OSMnx", osmnx_seconds(router, *sides), at_least=1000)
    report("the size of their lines, MB", shapely.get_num_coordinates(routes().geometry).sum() * 24 / 1e6)
    without_lines, flows = race(partial(routes, geometry=False), partial(router.flows, *frames))
    report("the same with no lines, ms", without_lines * 1e3)
    report("their flows, ms", flows * 1e3)


def compare_closest(router: Router, points: list[tuple[float, float]]) -> None:
    sides = [gpd.GeoSeries(shapely.points(side), crs=4326) for side in (points[:HOMES], points[HOMES:])]
    for k, target in (1, 3), (5, None):
        ours, theirs = race(partial(router.closest, *sides, k), partial(router.table, *sides))
        report_race(f"the closest {k} of {FACILITIES:,}, for {HOMES:,}", ours, "the table", theirs, at_least=target)


def measure_memory(graph: Path, points_file: Path) -> None:
    """Each in a process of its own. The smaller call already has every thread and its workspace."""
    for name, (call, count) in CALLS.items():
        command = sys.executable, "-c", ONE_CALL.format(call), graph
        some, all_of_them = (run_measured(*command, str(each), points_file) for each in (count // 4, count))
        growth = (all_of_them.peak_private_bytes - some.peak_private_bytes) / (count - count // 4)
        note = f"{all_of_them.peak_private_bytes / 1e6:,.0f} MB in all for {count:,}"
        report(f"{name}: bytes for each further origin", growth, note=note)


if __name__ == "__main__":
    warnings.simplefilter("ignore", RoadstarWarning)  # A few random pairs have no route.
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        opened, sample = Router.open(folder), random_points(folder, HOMES + FACILITIES)
        compare_routes(opened, sample, read_manifest(folder).profiles["car"].junctions <= LARGEST_FOR_OSMNX)
        compare_closest(opened, sample)
        np.save(work / "points.npy", sample)
        measure_memory(folder, work / "points.npy")
