"""Points a second on one core, for a CSV file of real traces, in each router's library and over HTTP."""

import argparse
import sys
from functools import partial
from itertools import compress
from pathlib import Path
from statistics import mean

import numpy as np
import orjson
import requests

from benchmarks.load import wrk
from benchmarks.measure import side_by_side
from benchmarks.peers import osrm
from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import graph_of
from benchmarks.traces import Trace, read_traces
from roadstar import Router

TARGET, MATCHED_PERCENT = 5, 97
ROUNDS, SECONDS = 3, 5


def report_rates(subject: str, our_rate: float, peer: str, their_rate: float) -> None:
    note = f"{our_rate:,.0f} points a second, {peer} {their_rate:,.0f}"
    report(f"{subject}, times as fast as {peer}", our_rate / their_rate, at_least=TARGET, note=note)


def mean_points(traces: list[Trace]) -> float:
    return mean(len(trace.points) for trace in traces)


def in_libraries(router: Router, map_file: Path, work: Path, traces: list[Trace]) -> None:
    def ours(trace: Trace) -> object:
        return [matching.geometry for matching in router.match(*trace, geometry="polyline6").matchings]

    by_osrm, by_valhalla = osrm.Library(osrm.prepare(map_file, work)[0]), Valhalla(map_file, work)
    options = {"overview": "full", "geometries": "polyline6", "generate_hints": False}
    peers = {
        "OSRM": lambda trace: by_osrm.match(trace.points, timestamps=trace.times, **options),
        "Valhalla": lambda trace: by_valhalla.match(*trace),
    }
    for peer, theirs in peers.items():
        our_s, their_s = side_by_side(ours, theirs, traces, ROUNDS)
        report_rates("library", mean_points(traces) / our_s, peer, mean_points(traces) / their_s)


def over_http(folder: Path, dataset: Path, traces: list[Trace]) -> None:
    with running(roadstar_command(folder)) as ours, running(partial(osrm.server_command, dataset)) as theirs:
        are_answered = []
        for name, server, target in ("Roadstar", ours, MATCHED_PERCENT), ("OSRM", theirs, None):
            replies = [requests.get(server.url + trace.osrm_target()).json() for trace in traces]
            matched = sum(bool(point) for reply in replies for point in reply.get("tracepoints", ()))
            split = sum(len(reply.get("matchings", ())) > 1 for reply in replies)
            percent, note = 100 * matched / len(traces) / mean_points(traces), f"{split} of {len(traces)} traces split"
            report(f"points that {name} matches, %", percent, at_least=target, note=note)
            are_answered.append([reply["code"] == "Ok" for reply in replies])

        traces = list(compress(traces, map(min, *are_answered)))
        in_dialect = [f"GET {trace.osrm_target()}" for trace in traces]
        bodies = (orjson.dumps(trace._asdict() | {"geometry": "polyline"}).decode() for trace in traces)
        contests = {
            "/match/v1": (in_dialect, in_dialect),
            "/v1/match, with speeds": ([f"POST /v1/match {body}" for body in bodies], in_dialect),
            "/match/v1, annotations": ([f"{request}&annotations=true" for request in in_dialect],) * 2,
            "/match/v1, steps": ([f"{request}&steps=true" for request in in_dialect],) * 2,
        }
        for subject, (our_requests, their_requests) in contests.items():
            sides = (ours.url, our_requests), (theirs.url, their_requests)
            rounds = [[wrk(*side, seconds=SECONDS).per_second for side in sides] for _ in range(ROUNDS)]
            our_rate, their_rate = np.median(rounds, axis=0) * mean_points(traces)
            report_rates(subject, our_rate, "OSRM", their_rate)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("traces", type=Path)
    parser.add_argument("--work", type=Path, default=Path("benchmarks/work"), help="where built data is kept")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    rides, graph = read_traces(given.traces), graph_of(given.map, given.work)
    over_http(graph, osrm.prepare(given.map, given.work)[0], rides)
    if sys.version_info >= (3, 12):  # The peers' bindings need it.
        in_libraries(Router.open(graph), given.map, given.work, [ride for ride in rides if len(ride.points) > 1])
