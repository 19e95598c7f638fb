"""Requests a second under wrk, beside osrm-routed (CH), with one core for each server.

Roadstar runs as in production: access log, metrics, CORS, API keys and the check for new traffic are all on.
"""

from functools import partial
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import requests

from benchmarks.load import Trips, native_routes, osrm_routes, wrk
from benchmarks.peers import osrm
from benchmarks.reporting import report
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import each_map, graph_of, routable_trips

ROUNDS = 3
STEPS = "?steps=true&overview=full"
ALTERNATIVES = "?alternatives=true"


class Contest(NamedTuple):
    name: str
    target: float
    theirs: list[str]
    ours: list[str] | None = None  # by default the same


def production_variables(work: Path) -> dict[str, str]:
    return {"ROADSTAR_API_KEYS": "key", "ROADSTAR_ADMIN_TOKEN": "token", "ROADSTAR_STATE_DIR": str(work / "no-traffic")}


def route_counts(url: str, trips: Trips, query: str = "") -> list[int]:
    with requests.Session() as session:
        targets = (request.removeprefix("GET ") for request in osrm_routes(trips, query))
        replies = (session.get(url + target, headers={"X-API-Key": "key"}).json() for target in targets)
        return [len(reply.get("routes", ())) for reply in replies]


def contests(trips: Trips) -> list[Contest]:
    points = [f"{lon},{lat}" for trip in trips for lon, lat in trip]
    tens = [";".join(points[first : first + 10]) for first in range(0, len(points) - 9, 10)]
    return [
        Contest("default route", 3, osrm_routes(trips)),
        Contest("steps and full overview", 2, osrm_routes(trips, STEPS)),
        Contest("alternatives", 2, osrm_routes(trips, ALTERNATIVES)),
        Contest("nearest", 1, [f"GET /nearest/v1/driving/{point}" for point in points]),
        Contest("table 10 x 10", 4, [f"GET /table/v1/driving/{ten}?annotations=duration,distance" for ten in tens]),
        Contest("POST /v1/route", 1.5, osrm_routes(trips), ours=native_routes(trips)),
    ]


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder, dataset = graph_of(path, work), osrm.prepare(path, work)[0]
        with (
            running(roadstar_command(folder), **production_variables(work)) as ours,
            running(partial(osrm.server_command, dataset)) as theirs,
        ):
            trips = routable_trips(folder, 1100)
            trips = [trip for trip, count in zip(trips, route_counts(theirs.url, trips), strict=True) if count][:1000]
            our_finds, their_finds = (
                sum(count > 1 for count in route_counts(server.url, trips, ALTERNATIVES)) for server in (ours, theirs)
            )
            report("trips with an alternative", our_finds, at_least=their_finds, note=f"of {len(trips):,}")
            for contest in contests(trips):
                our_loads, their_loads = [], []
                for _ in range(ROUNDS):
                    our_loads.append(wrk(ours.url, contest.ours or contest.theirs, api_key="key"))
                    their_loads.append(wrk(theirs.url, contest.theirs))
                our_load, their_load = median_low(our_loads), median_low(their_loads)
                ratio, note = our_load.per_second / their_load.per_second, f"{our_load}; OSRM {their_load}"
                report(f"{contest.name}, rate over OSRM's", ratio, at_least=contest.target, note=note)
