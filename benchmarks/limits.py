"""The worst requests, one at a time: how long each makes /healthz wait, and how far the worker grows."""

import http.client
import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.hostile_requests import Hostile, hostile_queries, hostile_updates, send
from benchmarks.reporting import report
from benchmarks.servers import Server, megabytes, roadstar_command, running
from benchmarks.setting import each_map, graph_of

MAX_WAIT_MS, MAX_GROWTH_MB = 100, 1000
PROBE_EVERY_S = 0.002
SETTLING_S = 1.2  # A worker gives free memory back once a second.


class Harm(NamedTuple):
    wait_ms: float
    growth_mb: float
    is_failure: bool


def probe(url: str, longest_s: Synchronized) -> None:
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    while True:
        started = time.perf_counter()
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        with longest_s.get_lock():
            longest_s.value = max(longest_s.value, time.perf_counter() - started)
        time.sleep(PROBE_EVERY_S)


@contextmanager
def probing(url: str) -> Iterator[Synchronized]:
    """From a process of its own, so that the sender's work is not in the figure."""
    longest_s = multiprocessing.Value("d", 0)
    prober = multiprocessing.Process(target=probe, args=(url, longest_s), daemon=True)
    prober.start()
    try:
        yield longest_s
    finally:
        prober.kill()


def harm_of(request: Hostile, server: Server, longest_s: Synchronized) -> Harm:
    pid = server.process.pid
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # It resets the peak.
    before_mb = megabytes(pid, "VmRSS")
    longest_s.value = 0
    started = time.perf_counter()
    outcome = send(server.url, request)
    seconds = time.perf_counter() - started
    time.sleep(SETTLING_S)
    harm = Harm(longest_s.value * 1e3, megabytes(pid, "VmHWM") - before_mb, outcome.is_failure)
    answer = f"{outcome.status} {outcome.code or f'{outcome.size / 1e6:.1f} MB'}"
    print(
        f"      {request.name:<44}{answer:<22}{seconds:6.2f} s{harm.wait_ms:6.0f} ms{harm.growth_mb:6.0f} MB",
        flush=True,
    )
    return harm


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        command = roadstar_command(folder)
        with (
            tempfile.TemporaryDirectory(dir=work) as state,
            running(command, pinned=False, ROADSTAR_ADMIN_TOKEN="token", ROADSTAR_STATE_DIR=state) as server,
            probing(server.url) as longest_s,
        ):
            requests = chain(hostile_queries(folder), hostile_updates(folder))
            harms = [harm_of(request, server, longest_s) for request in requests]
        report("longest wait of /healthz, ms", max(harm.wait_ms for harm in harms), at_most=MAX_WAIT_MS)
        report("largest growth of the worker, MB", max(harm.growth_mb for harm in harms), at_most=MAX_GROWTH_MB)
        report("failures of the server", sum(harm.is_failure for harm in harms), at_most=0, note=f"of {len(harms)}")
