"""Requests a second under wrk, beside osrm-routed, with one core for each server. The targets are against CH.

Roadstar runs as in production: access log, metrics, CORS, API keys and the check for new traffic are all on.
"""

from functools import partial
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import requests

from benchmarks.load import Load, Trips, native_routes, osrm_routes, wrk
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


def race(contest: Contest, our_url: str, ch_url: str, mld_url: str) -> None:
    def one_round() -> tuple[Load, Load, Load]:
        ours = wrk(our_url, contest.ours or contest.theirs, api_key="key")
        return ours, wrk(ch_url, contest.theirs), wrk(mld_url, contest.theirs)

    ours, ch, mld = map(median_low, zip(*(one_round() for _ in range(ROUNDS)), strict=True))
    name = f"{contest.name}, rate over OSRM's"
    report(name, ours.per_second / ch.per_second, at_least=contest.target, note=f"{ours}; OSRM {ch}")
    report("  over that of its MLD", ours.per_second / mld.per_second, note=str(mld))


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder, dataset = graph_of(path, work), osrm.prepare(path, work)[0]
        mld_dataset = osrm.prepare(path, work, algorithm="MLD")[0]
        with (
            running(roadstar_command(folder), **production_variables(work)) as ours,
            running(partial(osrm.server_command, dataset)) as theirs,
            running(partial(osrm.server_command, mld_dataset, algorithm="MLD")) as mld,
        ):
            trips = routable_trips(folder, 1100)
            trips = [trip for trip, count in zip(trips, route_counts(theirs.url, trips), strict=True) if count][:1000]
            our_finds, their_finds = (
                sum(count > 1 for count in route_counts(server.url, trips, ALTERNATIVES)) for server in (ours, theirs)
            )
            report("trips with an alternative", our_finds, at_least=their_finds, note=f"of {len(trips):,}")
            for contest in contests(trips):
                race(contest, ours.url, theirs.url, mld.url)
