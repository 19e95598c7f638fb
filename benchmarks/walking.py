"""What the detours of walking routes buy, and how much crossing squares adds to a graph."""

from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.reporting import report
from benchmarks.setting import MAIN_ROADS, each_map, graph_folder, nearby_trips
from roadstar import Route, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_preprocessing.squares import crossing

TRIPS, MAX_TRIP_M = 500, 5000
DETOUR_S = 60
MIN_SPARED_PER_METRE = 1  # A detour is fair if it spares more of a main road than it adds.


def metres_in_traffic(route: Route) -> float:
    """A tunnel or a ferry counts too."""
    return sum(
        stretch.distance_m
        for stretch in route.legs[0].details or ()
        if stretch.road_class in MAIN_ROADS or {"tunnel", "ferry"} & set(stretch.classes)
    )


def report_detours(folder: Path) -> None:
    router, rows = Router.open(folder), []
    for trip in nearby_trips(folder, TRIPS, MAX_TRIP_M):
        best, shortest = (router.route(trip, metric=metric, details=True) for metric in ("time", "distance"))
        spared_m = metres_in_traffic(shortest) - metres_in_traffic(best)
        rows.append((best.duration_s - shortest.duration_s, best.distance_m - shortest.distance_m, spared_m))
    later_s, further_m, spared_m = np.array(rows).T
    is_detour = later_s > DETOUR_S
    is_idle = is_detour & (spared_m < MIN_SPARED_PER_METRE * further_m)
    report("% of walks over a minute slower than the shortest", 100 * is_detour.mean())
    report("the most, in minutes", later_s.max() / 60)
    report(
        "metres of main road that they spare, for each metre more",
        spared_m[is_detour].sum() / further_m[is_detour].sum(),
    )
    report("% of walks whose detour spares less than it adds", 100 * is_idle.mean(), at_most=2)


def report_growth(map_file: Path, folder: Path) -> None:
    with patch.object(crossing, "with_squares_crossed", lambda extract: extract):
        before = read_manifest(build(map_file, folder, profile="foot"))
    after = read_manifest(build(map_file, folder, profile="foot"))
    for measure in ("edges", "arcs"):
        growth = getattr(after.profiles["foot"], measure) / getattr(before.profiles["foot"], measure)
        report(f"% more {measure} with squares crossed", 100 * (growth - 1), at_most=5)
    report("% more bytes", 100 * (after.bytes / before.bytes - 1), at_most=5)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        report_growth(path, graph_folder(path, work, "foot"))
        report_detours(graph_folder(path, work, "foot"))
