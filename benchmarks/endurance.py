"""Mixed load on two workers beside hostile and careless clients, through map swaps, traffic and a killed worker.

Each map and each state of traffic gives its own answers. A reply is wrong unless it is that of a state
which was in force at some time between the request and the reply.
"""

import logging
import os
import random
import re
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, product
from pathlib import Path
from typing import Any

import requests

from benchmarks.careless_clients import CARELESS_CLIENTS
from benchmarks.hostile_requests import ADMIN, Hostile, Outcome, Points, hostile_queries, send
from benchmarks.reporting import report
from benchmarks.servers import Server, megabytes, private_megabytes, roadstar_command, running, workers_of
from benchmarks.setting import each_map, routable_trips
from roadstar import RoadstarError, Router
from roadstar.storage.reading import open_graph
from roadstar_preprocessing import build

WORKERS, CLIENTS = 2, 4
SWAPS, KILL_AFTER_SWAP = 10, 5
HOSTILE_S = 20  # after each swap
SETTLING_S = 3

Client = Callable[[str, Points], list[Outcome]]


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


def send_as_client(request: Hostile, url: str, points: Points) -> list[Outcome]:
    return [send(url, request)]


def swaps_done(url: str) -> float:
    counted = re.search(r'graph_swaps_total{result="done"} (.+)', requests.get(f"{url}/metrics").text)
    return float(counted[1]) if counted else 0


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
        self.hostile = [partial(send_as_client, request) for request in hostile_queries(folder)]
        self.points = [trip[0] for trip in routable_trips(folder, 120)]
        self.outcomes: list[Outcome] = []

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
            answer = essence(kind, reply.json())
            tally["right" if answer in allowed else "overloaded" if answer == "overloaded" else "wrong"] += 1
        return tally

    def update_traffic(self, url: str, number: int) -> None:
        sides, traffics = self.in_force[-1]
        self.in_force.append((sides, traffics | {number}))
        requests.put(f"{url}/v1/traffic", json={"speeds": self.updates[number]}, headers=ADMIN).raise_for_status()
        self.in_force.append((sides, {number}))

    def swap_map(self, url: str) -> None:
        (side,), traffics = self.in_force[-1]
        self.in_force.append(({False, True}, traffics))
        before = swaps_done(url)
        build(self.map_file, self.folder, left_hand_traffic=not side)
        while swaps_done(url) < before + WORKERS:
            time.sleep(0.5)
        self.in_force.append(({not side}, traffics))

    def misbehave(self, url: str, clients: Iterator[Client], is_over: threading.Event) -> None:
        while not is_over.is_set():
            self.outcomes += next(clients)(url, self.points)

    def disturb(self, server: Server, pool: ThreadPoolExecutor) -> Iterator[float]:
        """After each swap, once only the usual load is left, yields the private memory of a worker that lives on."""
        victim, survivor = workers_of(server.process.pid)
        crowds = cycle(self.hostile), cycle(CARELESS_CLIENTS)
        for number in range(1, SWAPS + 1):
            is_over = threading.Event()
            misbehaving = [pool.submit(self.misbehave, server.url, clients, is_over) for clients in crowds]
            try:
                self.swap_map(server.url)
                self.update_traffic(server.url, 2 * number % len(self.updates))
                time.sleep(HOSTILE_S)
            finally:
                is_over.set()
            for client in misbehaving:
                client.result()
            self.update_traffic(server.url, (2 * number + 1) % len(self.updates))
            time.sleep(SETTLING_S)
            yield private_megabytes(survivor)
            if number == KILL_AFTER_SWAP:
                os.kill(victim, signal.SIGKILL)
                time.sleep(HOSTILE_S)  # Its successor must be there to count the next swap.


def run(map_file: Path, scratch: Path) -> None:
    trial = Trial(map_file, scratch / "graph")
    command = roadstar_command(trial.folder, "--workers", str(WORKERS))
    variables = {"ADMIN_TOKEN": "token", "STATE_DIR": str(scratch / "state"), "CLIENT_TIMEOUT_S": "5"}
    variables = {f"ROADSTAR_{name}": value for name, value in variables.items()}
    with running(command, pinned=False, **variables) as server, ThreadPoolExecutor(2 * CLIENTS) as pool:
        trial.update_traffic(server.url, 0)
        clients = [pool.submit(trial.keep_asking, server.url, seed) for seed in range(CLIENTS)]
        try:
            memory = list(trial.disturb(server, pool))
        finally:
            trial.is_done.set()
        tally = sum((client.result() for client in clients), Counter())
        peak = max(megabytes(worker, "VmHWM") for worker in workers_of(server.process.pid))

    note = f"of {tally['right'] + tally['wrong']:,}; {tally['overloaded']:,} more were refused as overloaded"
    report("wrong answers", tally["wrong"], at_most=0, note=note)
    report("broken connections", tally["broken"], at_most=CLIENTS, note="each client may have one to the killed worker")
    failures = sum(outcome.is_failure for outcome in trial.outcomes)
    report("5xx but overloaded, to the other clients", failures, at_most=0, note=f"of {len(trial.outcomes):,}")
    print("      they were told:", dict(Counter(outcome.code or "200" for outcome in trial.outcomes)))
    print("      private MB of a worker, after each swap:", *(f"{size:.0f}" for size in memory), f"(peak {peak:.0f})")
    report("memory after the last three swaps, over the first three", max(memory[-3:]) / max(memory[:3]), at_most=1.15)


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # Each build would warn that the driving side changes.
    for path, work in each_map(__doc__):
        with tempfile.TemporaryDirectory(dir=work) as temporary:
            run(path, Path(temporary))
