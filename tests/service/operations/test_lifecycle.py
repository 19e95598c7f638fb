import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from roadstar.engine import Engine
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_service.operations import live
from roadstar_service.operations.metrics import Metrics
from tests.support.live_server import eventually, live_server
from tests.support.trips import ACROSS_TOWN, town_points


def counted(server, name, **labels):
    samples = (
        sample for family in text_string_to_metric_families(server.get("/metrics").text) for sample in family.samples
    )
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def flip_last_byte(path):
    contents = path.read_bytes()
    path.with_suffix(".new").write_bytes(contents[:-1] + bytes([contents[-1] ^ 1]))
    path.with_suffix(".new").replace(path)


def test_a_rebuilt_graph_takes_over_with_no_failed_request_and_a_damaged_one_is_refused(two_roads, draw, tmp_path):
    town, is_done, seen = two_roads, threading.Event(), []
    longer = draw("s---a-------b---t\n    |       |\n    c-------d", ["sa", "bt", "acdb"])
    with live_server(town.directory) as server, ThreadPoolExecutor() as pool:

        def keep_asking():
            while not is_done.is_set():
                seen.append(round(server.route([town["s"], town["t"]])["distance_m"]))

        asking = pool.submit(keep_asking)
        try:
            eventually(lambda: seen)
            build(longer.file, town.directory)
            eventually(lambda: seen[-1] == 600)

            damaged = read_manifest(build(town.file, tmp_path / "damaged"))
            flip_last_byte(tmp_path / "damaged" / damaged.folder / "base/networks/car/turns/head.npy")
            for name in (damaged.folder, "manifest.json"):
                (tmp_path / "damaged" / name).replace(town.directory / name)
            eventually(lambda: counted(server, "roadstar_graph_swaps_total", result="refused"))
        finally:
            is_done.set()
        asking.result()
        assert seen == sorted(seen) and set(seen) == {400, 600}
        assert server.get("/readyz").status_code == 200
        eventually(lambda: any("head.npy does not match" in line.get("message", "") for line in server.log()))
        if (maps := Path(f"/proc/{server.process.pid}/maps")).exists():
            eventually(lambda: town.manifest.folder not in maps.read_text())


def test_a_large_graph_is_checked_after_the_start(two_roads, monkeypatch):
    monkeypatch.setattr(live, "CHECKED_ON_OPEN_BYTES", 0)
    served = live.LiveEngine(two_roads.directory, Engine.open(two_roads.directory), None, Metrics())
    flip_last_byte(two_roads.directory / two_roads.manifest.folder / "base/networks/car/turns/head.npy")
    served.follow_graph()
    assert "checksum" in served.damage


def test_sigterm_lets_requests_finish(town_directory):
    with live_server(town_directory) as server, ThreadPoolExecutor() as pool:
        server.get("/readyz")
        slow = pool.submit(server.route, town_points(2000), algorithm="dijkstra", geometry="none")
        threading.Event().wait(0.2)
        assert not slow.done()
        server.process.terminate()
        assert len(slow.result()["legs"]) == 1999
        assert server.process.wait(20) == 0
        assert server.log()[-1]["endpoint"] == "/v1/route"


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds the workers through /proc")
def test_metrics_add_up_across_workers_and_a_killed_worker_is_replaced(town_directory):
    with live_server(town_directory, workers=2) as server:

        def workers():
            children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children").read_text().split()
            return {int(pid) for pid in children if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()}

        def ask(count):
            replies = server.on_new_connections(count, "POST", "/v1/route", json={"points": ACROSS_TOWN})
            assert {reply.status_code for reply in replies} == {200}

        ask(40)
        os.kill(victim := min(workers()), signal.SIGKILL)
        eventually(lambda: len(workers() - {victim}) == 2)
        ask(40)
        server.on_new_connections(5, "GET", "/some/new/path")
        assert counted(server, "roadstar_requests_total", endpoint="/v1/route", status="200") == 80
        assert counted(server, "roadstar_request_seconds_count", endpoint="other") == 5
