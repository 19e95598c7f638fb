"""Requests a second under wrk, beside osrm-routed (CH), with one core for each server.

Roadstar runs as in production: access log, metrics, CORS, API keys and the check for new traffic are all on.
"""

from functools import partial
from pathlib import Path
from statistics import median_low

from benchmarks.load import native_routes, osrm_routes, wrk
from benchmarks.peers import osrm
from benchmarks.reporting import report
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import each_map, graph_of, routable_trips

ROUNDS = 7
STEPS = "?steps=true&overview=full"


def production_variables(work: Path) -> dict[str, str]:
    return {"ROADSTAR_API_KEYS": "key", "ROADSTAR_ADMIN_TOKEN": "token", "ROADSTAR_STATE_DIR": str(work / "no-traffic")}


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder, dataset = graph_of(path, work), osrm.prepare(path, work)[0]
        peer = osrm.Library(dataset)
        trips = [trip for trip in routable_trips(folder, 1100) if peer.route(trip)][:1000]
        del peer
        contests = [
            ("default route", osrm_routes(trips), osrm_routes(trips), 2),
            ("steps and full overview", osrm_routes(trips, STEPS), osrm_routes(trips, STEPS), 1.2),
            ("POST /v1/route", native_routes(trips), osrm_routes(trips), 1.5),
        ]
        with (
            running(roadstar_command(folder), **production_variables(work)) as ours,
            running(partial(osrm.server_command, dataset)) as theirs,
        ):
            wrk(ours.url, contests[0][1], api_key="key")
            for name, our_requests, their_requests, target in contests:
                our_loads, their_loads = [], []
                for _ in range(ROUNDS):
                    our_loads.append(wrk(ours.url, our_requests, api_key="key"))
                    their_loads.append(wrk(theirs.url, their_requests))
                our_load, their_load = median_low(our_loads), median_low(their_loads)
                ratio, note = our_load.per_second / their_load.per_second, f"{our_load}; OSRM {their_load}"
                report(f"{name}, rate over OSRM's", ratio, at_least=target, note=note)
