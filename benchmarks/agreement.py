"""How far Roadstar's routes agree with OSRM's, between random points on the roads of the raw map.

OSRM is a witness, not the truth: the worst disagreements are printed, to be looked at on a map.
"""

import random
from pathlib import Path

import numpy as np
import osmium

from benchmarks.peers import osrm
from benchmarks.reporting import report
from benchmarks.setting import MAIN_ROADS, build_graph, each_map, graph_folder
from roadstar import NoRouteError, Router

PAIRS = 500
# Every point lies on a street, so OSRM moves one this far only to reach another network.
MOVED_TO_ANOTHER_ISLAND_M = 250
STREETS = (*MAIN_ROADS, "unclassified", "residential", "living_street", "service")


def street_points(map_file: Path, count: int) -> list[tuple[float, float]]:
    streets = osmium.filter.TagFilter(*(("highway", kind) for kind in STREETS))
    ways = (
        osmium.FileProcessor(map_file)
        .with_locations()
        .with_filter(osmium.filter.EntityFilter(osmium.osm.WAY))
        .with_filter(streets)
    )
    points = [(node.lon, node.lat) for way in ways for node in way.nodes if node.location.valid()]
    return random.Random(0).sample(points, count)


def compare(map_file: Path, work: Path, profile: str, points: list[tuple[float, float]]) -> None:
    build_graph(map_file, work, profile)
    router = Router.open(graph_folder(map_file, work, profile))
    witness = osrm.Library(osrm.prepare(map_file, work, profile, "MLD")[0], "MLD")
    rows, unconnected, moved = [], [], 0
    for trip in zip(points[::2], points[1::2], strict=True):
        theirs = witness.route(trip, overview="false")
        if theirs is None:
            continue
        if max(waypoint["distance"] for waypoint in theirs["waypoints"]) > MOVED_TO_ANOTHER_ISLAND_M:
            moved += 1
            continue
        try:
            ours = router.route(trip, geometry="none")
        except NoRouteError:
            unconnected.append(trip)
            continue
        if distance := theirs["routes"][0]["distance"]:
            rows.append((ours.distance_m / distance, ours.duration_s / theirs["routes"][0]["duration"], trip))

    lengths, durations = (np.array([row[column] for row in rows]) for column in (0, 1))
    is_car = profile == "car"
    connected, alike = 100 * len(rows) / (len(rows) + len(unconnected)), 100 * np.mean(abs(lengths - 1) <= 0.1)
    report(f"{profile}: % connected", connected, at_least=99 if is_car else None, note=f"{moved} pairs left aside")
    report(f"{profile}: % within 10 % of OSRM's length", alike, at_least=75 if is_car else None)
    report(f"{profile}: median ratio of durations", float(np.median(durations)), note="(0.8 to 1.25)" * is_car)
    for ratio, _, trip in sorted(rows, key=lambda row: -abs(np.log(max(row[0], 1e-3))))[:2]:
        print(f"      length x {ratio:.2f}: {trip}")
    for trip in unconnected[:3]:
        print(f"      no route: {trip}")


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        sample = street_points(path, 2 * PAIRS)
        for name in osrm.PROFILES:
            compare(path, work, name, sample)
