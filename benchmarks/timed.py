"""Routes with a time, beside Valhalla's: by rules alone, and in the rush with speeds learnt from a file of traces.

The traces lie on the first map. On the others, the learnt rows of its ways are dealt out to theirs at random.
"""

import argparse
import csv
import random
import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from benchmarks.measure import seconds_each, side_by_side
from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report, report_race
from benchmarks.setting import ROADSTAR, graph_folder, graph_of, routable_trips
from roadstar import NoRouteError, Router
from roadstar.storage.reading import open_graph

RULES_TARGET, LEARNT_TARGET = 10, 5
RUSH = [f"2027-03-01T{hour:02}:{minute:02}" for hour in (8, 9) for minute in range(0, 60, 5)]
TRIPS, TRIPS_ON_A_LARGE_MAP, LARGE_MAP_BYTES, ROUNDS = 240, 48, 20e6, 3
VALHALLA_TYPES = {"depart_at": 1, "arrive_by": 2}


def dealt_out(speeds: Path, source: Path, graph: Path, output: Path) -> Path:
    by_way = defaultdict(list)
    with speeds.open() as file:
        header, *rows = csv.reader(file)
    for row in rows:
        by_way[row[1]].append(row)
    source_ways, chance = open_graph(source).roads.ways.id.tolist(), random.Random(0)
    with output.open("w") as file:
        writer = csv.writer(file)
        writer.writerows([header, *by_way[""]])
        for way in open_graph(graph).roads.ways.id.tolist():
            writer.writerows([row[0], way, *row[2:]] for row in by_way[str(chance.choice(source_ways))])
    return output


def race(subject: str, graph: Path, peer: Valhalla, trips: list, target: float) -> None:
    router, requests = Router.open(graph), [(trip, RUSH[number % len(RUSH)]) for number, trip in enumerate(trips)]
    for option, kind in VALHALLA_TYPES.items():

        def ours(request: tuple, option: str = option) -> object:
            with suppress(NoRouteError):
                return router.route(request[0], geometry="polyline6", **{option: request[1]}).geometry

        def theirs(request: tuple, kind: int = kind) -> object:
            return peer.route(request[0], date_time={"type": kind, "value": request[1]})

        started = time.perf_counter()
        ours(requests[0])
        if option == "depart_at":
            report(f"{subject}, the first route, s", time.perf_counter() - started)
        report(f"{subject}, {option}, the first round, ms", 1000 * seconds_each(ours, requests))
        our_s, their_s = side_by_side(ours, theirs, requests, ROUNDS)
        report_race(f"{subject}, {option}", our_s, "Valhalla", their_s, at_least=target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", type=Path)
    parser.add_argument("maps", type=Path, nargs="+", metavar="MAP")
    parser.add_argument("--work", type=Path, default=Path("benchmarks/work"), help="where built data is kept")
    given = parser.parse_args()
    work, learnt = given.work, given.work / "learnt.csv"
    work.mkdir(parents=True, exist_ok=True)
    source = graph_of(given.maps[0], work)
    subprocess.run([*ROADSTAR, "learn", source, given.traces, "-o", learnt], check=True)
    Router.open(source).route(routable_trips(source, 1)[0], depart_at=RUSH[0])  # It loads the kernels.

    for map_file in given.maps:
        print(map_file.name)
        graph, peer = graph_of(map_file, work), Valhalla(map_file, work)
        trips = routable_trips(graph, TRIPS if map_file.stat().st_size < LARGE_MAP_BYTES else TRIPS_ON_A_LARGE_MAP)
        race("rules", graph, peer, trips, RULES_TARGET)

        speeds = learnt if graph == source else dealt_out(learnt, source, graph, work / "dealt.csv")
        with_speeds = graph_folder(map_file, work, "learnt")
        build = [*ROADSTAR, "build", map_file, "-o", with_speeds, "--typical-speeds", speeds]
        subprocess.run(build, check=True, capture_output=True)
        race("learnt", with_speeds, peer, trips, LEARNT_TARGET)


if __name__ == "__main__":
    main()
