"""Ordering stops: beside osrm-routed over HTTP with one core each, and beside the known optima of TSPLIB."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import requests

from benchmarks.measure import side_by_side
from benchmarks.peers import osrm
from benchmarks.reporting import report, report_race
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import each_map, graph_of, random_points
from benchmarks.tables import fetch
from benchmarks.tsplib import OPTIMA, read_problems
from roadstar import Router
from roadstar.trips.ordering import Ends, order_stops

SIZES = {10: 20, 40: 20, 100: 10, 1000: 2}  # and how many trips of each
MAX_SECONDS_FOR_1000 = 5


def against_optima(folder: Path) -> None:
    gaps = {}
    for name, legs in read_problems(folder).items():
        order = order_stops(legs, Ends(0, None, returns=True))
        gaps[name] = 100 * (legs[order, np.roll(order, -1)].sum() / OPTIMA[name] - 1)
    note = ", ".join(f"{name} {gap:.1f}" for name, gap in gaps.items())
    report("TSPLIB: mean % above the optimum", np.mean(list(gaps.values())), at_most=1, note=note)


def joined_points(router: Router, folder: Path, count: int, seed: int) -> np.ndarray:
    """Without the few that cannot be both reached and left."""
    points = np.array(random_points(folder, count + count // 5 + 5, seed))
    durations_s = router.table(points).durations_s
    are_joined = ~np.isnan(durations_s + durations_s.T)
    return points[are_joined[are_joined.sum(axis=1).argmax()]][:count]


def target_for(points: np.ndarray, service: str = "trip") -> str:
    return f"/{service}/v1/driving/{';'.join(f'{lon},{lat}' for lon, lat in points)}?generate_hints=false"


def excess_by_osrm_s_own_table(url: str, points: np.ndarray) -> float:
    """How much longer OSRM's order takes than Roadstar's solver's, both on the durations that OSRM minimises."""
    durations = np.array(requests.get(url + target_for(points, "table")).json()["durations"])
    waypoints = requests.get(url + target_for(points)).json()["waypoints"]
    theirs = np.argsort([waypoint["waypoint_index"] for waypoint in waypoints])
    ours = order_stops(np.rint(durations * 10).astype(np.int64), Ends(0, None, returns=True))
    their_s, our_s = (durations[order, np.roll(order, -1)].sum() for order in (theirs, ours))
    return 100 * (their_s / our_s - 1)


if __name__ == "__main__":
    if tours := os.environ.get("ROADSTAR_TEST_TOURS"):
        against_optima(Path(tours))
    for path, work in each_map(__doc__):
        folder, dataset = graph_of(path, work), osrm.prepare(path, work)[0]
        router = Router.open(folder)
        with running(roadstar_command(folder)) as ours, running(partial(osrm.server_command, dataset)) as theirs:
            for size, count in SIZES.items():
                samples = [joined_points(router, folder, size, seed) for seed in range(count)]
                samples = [points for points in samples if requests.get(theirs.url + target_for(points)).ok]
                asks = [(target_for(points), None) for points in samples]
                our_s, their_s = side_by_side(partial(fetch, ours.url), partial(fetch, theirs.url), asks, rounds=3)
                report_race(f"{size} stops", our_s, "OSRM", their_s, at_least=1 if size == 100 else None)
                excess = np.mean([excess_by_osrm_s_own_table(theirs.url, points) for points in samples])
                report("  % by which OSRM's order is longer", excess, note=f"{len(samples)} trips")
            report("seconds for 1,000 stops", our_s, at_most=MAX_SECONDS_FOR_1000)
