"""Five minutes of mixed load on two workers, through two map swaps, twenty traffic updates and a killed worker.

Each map and each state of traffic gives its own answers. A reply is wrong unless it is that of a state
which was in force at some time between the request and the reply.
"""

import os
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import requests

from benchmarks.reporting import report
from benchmarks.servers import Server, private_megabytes, roadstar_command, running, workers_of
from benchmarks.setting import each_map, routable_trips
from roadstar import RoadstarError, Router
from roadstar.storage.reading import open_graph
from roadstar_preprocessing import build

SECONDS, UPDATES, CLIENTS = 300, 20, 4
SWAP_BEFORE_UPDATES, KILL_BEFORE_UPDATE = (6, 14), 10
ADMIN = {"Authorization": "Bearer token"}


def make_requests(trips: list[Any]) -> list[tuple[str, dict[str, Any]]]:
    variants: list[dict[str, Any]] = [
        {},
        {},
        {"steps": True},
        {"heuristic": "landmarks"},
        {"avoid": {"classes": ["toll"]}},
        {"alternatives": 1},
    ]
    routes = [("route", {"points": trip} | variants[number % len(variants)]) for number, trip in enumerate(trips)]
    tables = [("table", {"sources": [trip[0] for trip in trips[first : first + 30]]}) for first in range(0, 50, 10)]
    return [*routes, *tables, *(("isochrone", {"point": trip[0], "limits_s": [300]}) for trip in trips[:5])]


def essence(kind: str, answer: Any) -> Any:
    if not isinstance(answer, dict):
        answer = {"cost": answer.cost} if kind == "route" else {"durations_s": answer.durations_s.tolist()}
    if "code" in answer:
        return answer["code"]
    if kind == "table":
        return round(sum(cell for row in answer["durations_s"] for cell in row if cell and cell > 0))
    return answer["cost"] if kind == "route" else len(str(answer["features"][0]["geometry"]["coordinates"]))


def expected(router: Router, kind: str, body: dict[str, Any]) -> Any:
    try:
        return essence(kind, getattr(router, kind)(**body))
    except RoadstarError as error:
        return error.code


class Trial:
    """Clients that check every answer, and the changes that are made beneath them."""

    def __init__(self, map_file: Path, folder: Path) -> None:
        self.map_file, self.folder, self.answers = map_file, folder, {}
        for side in (True, False):  # Turns cost otherwise on the left, which makes a second map of the first.
            build(map_file, folder, left_hand_traffic=side)
            router, ways = Router.open(folder), open_graph(folder).roads.ways.id.tolist()
            self.asks = make_requests(routable_trips(folder, 120))
            self.updates = [[{"way": way, "kmh": 8} for way in ways[number::10]] for number in range(3)]
            for number, speeds in enumerate(self.updates):
                under_traffic = router.with_traffic(speeds)
                self.answers[side, number] = [expected(under_traffic, *ask) for ask in self.asks]
        self.in_force = [({False}, {0})]  # Over time: the sides and the updates that may be seen.
        self.is_done = threading.Event()

    def keep_asking(self, url: str, seed: int) -> Counter[str]:
        tally, session, chance = Counter[str](), requests.Session(), random.Random(seed)
        while not self.is_done.is_set():
            number, since = chance.randrange(len(self.asks)), len(self.in_force) - 1
            kind, body = self.asks[number]
            try:
                reply = session.post(f"{url}/v1/{kind}", json=body, timeout=30)
            except requests.RequestException:
                tally["broken"] += 1
                continue
            states = (state for possible in self.in_force[since:] for state in product(*possible))
            allowed = [self.answers[state][number] for state in states]
            tally["right" if essence(kind, reply.json()) in allowed else "wrong"] += 1
        return tally

    def update_traffic(self, url: str, number: int) -> None:
        sides, traffics = self.in_force[-1]
        self.in_force.append((sides, traffics | {number}))
        requests.put(f"{url}/v1/traffic", json={"speeds": self.updates[number]}, headers=ADMIN).raise_for_status()
        self.in_force.append((sides, {number}))

    def swap_map(self) -> None:
        (side,), traffics = self.in_force[-1]
        self.in_force.append(({False, True}, traffics))
        build(self.map_file, self.folder, left_hand_traffic=not side)
        time.sleep(6)  # Workers look each second, then check the graph and give it the traffic.
        self.in_force.append(({not side}, traffics))

    def disturb(self, server: Server) -> Iterator[float]:
        """Makes each change at its time, and yields the larger worker's private memory after each update."""
        started = time.monotonic()
        for number in range(1, UPDATES + 1):
            if number in SWAP_BEFORE_UPDATES:
                self.swap_map()
            if number == KILL_BEFORE_UPDATE:
                os.kill(workers_of(server.process.pid)[0], signal.SIGKILL)
            self.update_traffic(server.url, number % len(self.updates))
            time.sleep(max(0, started + SECONDS * number / UPDATES - time.monotonic()))
            yield max(map(private_megabytes, workers_of(server.process.pid)))


def run(map_file: Path, scratch: Path) -> None:
    trial = Trial(map_file, scratch / "graph")
    command = roadstar_command(trial.folder, "--workers", "2")
    variables = {"ROADSTAR_ADMIN_TOKEN": "token", "ROADSTAR_STATE_DIR": str(scratch / "state")}
    with running(command, pinned=False, **variables) as server, ThreadPoolExecutor() as pool:
        trial.update_traffic(server.url, 0)
        clients = [pool.submit(trial.keep_asking, server.url, seed) for seed in range(CLIENTS)]
        try:
            memory = list(trial.disturb(server))
        finally:
            trial.is_done.set()
        tally = sum((client.result() for client in clients), Counter())
    report("wrong answers", tally["wrong"], at_most=0, note=f"of {tally['right'] + tally['wrong']:,}")
    report("broken connections", tally["broken"], at_most=CLIENTS, note="each client may have one to the killed worker")
    print("      private MB of the larger worker, after each update:", *(f"{size:.0f}" for size in memory))
    report("memory in the last quarter, over the second", max(memory[15:]) / max(memory[5:10]), at_most=1.15)


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        with tempfile.TemporaryDirectory(dir=work) as temporary:
            run(path, Path(temporary))
