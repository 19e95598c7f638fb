"""What every benchmark starts from: a map, its graph, and random points on it."""

import argparse
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.measure import Usage, run_measured
from roadstar import NoRouteError, Router
from roadstar.storage.reading import open_graph

ROADSTAR = (sys.executable, "-m", "roadstar_cli")
MAIN_ROADS = ("motorway", "trunk", "primary", "secondary", "tertiary")


def each_map(description: str | None) -> Iterator[tuple[Path, Path]]:
    """The maps on the command line, each under its heading, with the folder where built data is kept."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("maps", type=Path, nargs="+", metavar="MAP")
    parser.add_argument("--work", type=Path, default=Path("benchmarks/work"), help="where built data is kept")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    print(f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores")
    for map_file in given.maps:
        print(map_file.name)
        yield map_file, given.work


def graph_folder(map_file: Path, work: Path, profile: str = "car") -> Path:
    return work / f"roadstar-{map_file.name.split('.')[0]}-{profile}"


def build_graph(map_file: Path, work: Path, profile: str = "car") -> Usage:
    folder = graph_folder(map_file, work, profile)
    return run_measured(*ROADSTAR, "build", map_file, "-o", folder, "--profile", profile)


def graph_of(map_file: Path, work: Path, profile: str = "car") -> Path:
    """It is built if this is the first benchmark to need it."""
    if not graph_folder(map_file, work, profile).exists():
        build_graph(map_file, work, profile)
    return graph_folder(map_file, work, profile)


def random_points(directory: Path, count: int, seed: int = 0) -> list[tuple[float, float]]:
    """Points some 10 m from random edges of the largest network."""
    graph = open_graph(directory)
    edges, random = next(iter(graph.profiles.values())).network.edges, np.random.default_rng(seed)
    chosen = random.choice(np.flatnonzero(edges.component == np.bincount(edges.component).argmax()), count)
    middles = (edges.dart_point[2 * chosen] + edges.dart_point[2 * chosen + 1]) // 2
    points = graph.roads.points.location[middles] / 1e7 + random.normal(0, 1e-4, (count, 2))
    return list(map(tuple, points.round(6).tolist()))


def routable_trips(directory: Path, count: int) -> list[list[tuple[float, float]]]:
    """Random pairs of points, leaving out the few that have no route."""
    router, points, trips = Router.open(directory), random_points(directory, 3 * count), []
    for start in range(0, len(points) - 1, 2):
        with suppress(NoRouteError):
            if len(trips) < count and router.route(points[start : start + 2], geometry="none").distance_m:
                trips.append(points[start : start + 2])
    return trips


def nearby_trips(directory: Path, count: int, max_m: float) -> list[list[tuple[float, float]]]:
    """Random trips of the first profile, whose shortest route is from a tenth of this length up to all of it."""
    router, points, trips = Router.open(directory), random_points(directory, 2 * count + 500), []
    random = np.random.default_rng(0)
    for start, distances in zip(points, router.table(points, metric="distance").distances_m, strict=True):
        if len(ends := np.flatnonzero((max_m / 10 < distances) & (distances < max_m))):
            trips.append([start, points[random.choice(ends)]])
    return trips[:count]
