"""The memory that each further worker adds, and the latency of short routes while large tables run."""

import threading
from concurrent.futures import ThreadPoolExecutor

from benchmarks.load import native_routes, wrk
from benchmarks.reporting import report
from benchmarks.servers import private_megabytes, roadstar_command, running, workers_of
from benchmarks.setting import each_map, graph_of, random_points, routable_trips
from benchmarks.tables import fetch, native_request


def keep_asking(url: str, request: tuple[str, bytes], is_done: threading.Event) -> int:
    count = 0
    while not is_done.is_set():
        fetch(url, request)
        count += 1
    return count


if __name__ == "__main__":
    for path, work in each_map(__doc__):
        folder = graph_of(path, work)
        routes, table = native_routes(routable_trips(folder, 1000)), native_request(random_points(folder, 2000), 1000)
        with running(roadstar_command(folder, "--workers", "2"), pinned=False) as server:
            wrk(server.url, routes, seconds=5, connections=32)
            largest = max(map(private_megabytes, workers_of(server.process.pid)))
            report("private MB of a worker, after 5 s of routes", largest)
        with running(roadstar_command(folder), pinned=False) as server, ThreadPoolExecutor() as pool:
            alone, is_done = wrk(server.url, routes, connections=1), threading.Event()
            tables = pool.submit(keep_asking, server.url, table, is_done)
            try:
                beside = wrk(server.url, routes, seconds=8, connections=1)
            finally:
                is_done.set()
            note = f"p50 {beside.p50_ms:.1f} ms, beside {tables.result()} tables; alone {alone.p99_ms:.1f} ms"
            report("p99 of a route during 1,000 x 1,000 tables, ms", beside.p99_ms, note=note)
