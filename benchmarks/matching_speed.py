"""Points a second on one core, for a CSV file of real traces, in each router's library and over HTTP."""

import argparse
import http.client
import sys
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import orjson

from benchmarks.measure import side_by_side
from benchmarks.peers import osrm
from benchmarks.peers.valhalla import Valhalla
from benchmarks.reporting import report
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import graph_of
from benchmarks.traces import Trace, read_traces
from roadstar import Router

TARGET, MATCHED_PERCENT = 5, 97
ROUNDS = 5


def race(subject: str, ours: object, peer: str, theirs: object, items: list, points: int) -> None:
    our_rate, their_rate = (points / len(items) / seconds for seconds in side_by_side(ours, theirs, items, ROUNDS))
    note = f"{our_rate:,.0f} points a second, {peer} {their_rate:,.0f}"
    report(f"{subject}, times as fast as {peer}", our_rate / their_rate, at_least=TARGET, note=note)


def fetch(connection: http.client.HTTPConnection, target: str, body: bytes | None = None) -> bytes:
    """OSRM closes a connection after a pause."""
    try:
        connection.request("POST" if body else "GET", target, body)
        return connection.getresponse().read()
    except ConnectionError:
        connection.close()
        connection.request("POST" if body else "GET", target, body)
        return connection.getresponse().read()


def in_libraries(router: Router, map_file: Path, work: Path, traces: list[Trace], points: int) -> None:
    def ours(trace: Trace) -> object:
        return [matching.geometry for matching in router.match(*trace, geometry="polyline6").matchings]

    by_osrm, by_valhalla = osrm.Library(osrm.prepare(map_file, work)[0]), Valhalla(map_file, work)
    options = {"overview": "full", "geometries": "polyline6", "generate_hints": False}
    race("library", ours, "OSRM", lambda it: by_osrm.match(it.points, timestamps=it.times, **options), traces, points)
    race("library", ours, "Valhalla", lambda trace: by_valhalla.match(*trace), traces, points)


def over_http(folder: Path, dataset: Path, traces: list[Trace], points: int) -> None:
    with running(roadstar_command(folder)) as ours, running(partial(osrm.server_command, dataset)) as theirs:
        ask_us, ask_them = (
            partial(fetch, http.client.HTTPConnection(urlsplit(it.url).netloc)) for it in (ours, theirs)
        )
        targets = [trace.osrm_target() for trace in traces]
        for name, ask, target in ("Roadstar", ask_us, MATCHED_PERCENT), ("OSRM", ask_them, None):
            matched = sum(bool(each) for it in targets for each in orjson.loads(ask(it)).get("tracepoints", ()))
            report(f"points that {name} matches, %", 100 * matched / points, at_least=target)
        race("/match/v1", ask_us, "OSRM", ask_them, targets, points)

        bodies = [orjson.dumps(trace._asdict() | {"geometry": "polyline"}) for trace in traces]
        pairs = list(zip(bodies, targets, strict=True))
        race(
            "/v1/match, with speeds",
            lambda it: ask_us("/v1/match", it[0]),
            "OSRM",
            lambda it: ask_them(it[1]),
            pairs,
            points,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("traces", type=Path)
    parser.add_argument("--work", type=Path, default=Path("benchmarks/work"), help="where built data is kept")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    all_traces, graph = read_traces(given.traces), graph_of(given.map, given.work)
    point_count = sum(len(trace.points) for trace in all_traces)
    rides = [trace for trace in all_traces if len(trace.points) > 1]
    over_http(graph, osrm.prepare(given.map, given.work)[0], rides, point_count)
    if sys.version_info >= (3, 12):  # The peers' bindings need it.
        in_libraries(Router.open(graph), given.map, given.work, rides, point_count)
