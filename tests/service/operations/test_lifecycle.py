import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from roadstar import Router
from roadstar.engine import Engine
from roadstar.storage.manifest import read_manifest
from roadstar.updates.reading import read_document
from roadstar_preprocessing import build
from roadstar_service.errors import StateError
from roadstar_service.operations import live
from roadstar_service.operations.metrics import Metrics
from roadstar_service.traffic.schema import ReportLists
from roadstar_service.traffic.store import TrafficStore
from tests.support.live_server import eventually, live_server, raw_post
from tests.support.trips import LONG_ROUTE, town_points

pytestmark = pytest.mark.slow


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
            eventually(lambda: server.metric("roadstar_graph_swaps_total", result="refused"))
        finally:
            is_done.set()
        asking.result()
        assert seen == sorted(seen) and set(seen) == {400, 600}
        assert server.get("/readyz").status_code == 200
        eventually(lambda: server.has_logged("head.npy does not match"))
        if (maps := Path(f"/proc/{server.process.pid}/maps")).exists():
            eventually(lambda: town.manifest.folder not in maps.read_text())


def test_a_file_that_is_written_to_while_it_is_served_stops_the_answers_until_it_is_restored(two_roads):
    path = two_roads.directory / two_roads.manifest.folder / "base/networks/car/turns/head.npy"
    with live_server(two_roads.directory) as server, path.open("r+b", buffering=0) as file:
        for first_byte, status in ((b"x", 503), (path.read_bytes()[:1], 200)):
            os.pwrite(file.fileno(), first_byte, 0)
            eventually(lambda status=status: server.get("/readyz").status_code == status)
        assert server.has_logged("head.npy does not match")


def test_nothing_that_was_worked_out_from_a_damaged_file_is_kept(two_roads, tmp_path):
    store = TrafficStore(tmp_path / "traffic")
    served = live.LiveEngine(two_roads.directory, Engine.open(two_roads.directory), store, Metrics())
    trip, options = [two_roads["s"], two_roads["t"]], {"avoid": {"ways": [two_roads.way_ids["ab"]]}}
    expected = two_roads.router.table(trip, **options).durations_s[0, 1]

    path = two_roads.directory / two_roads.manifest.folder / "base/networks/car/vertices/duration.npy"
    contents = path.read_bytes()
    np.save(path, np.load(path) // 2)
    assert Router(served.engine()).table(trip, **options).durations_s[0, 1] < expected
    reports = ReportLists(posted=read_document(b"1,2,5", now=0).reports)
    with pytest.raises(StateError, match="have been written to"):
        store.update(served.engine().graph, ["car"], lambda _: reports)

    path.write_bytes(contents)
    served.check_files()
    assert Router(served.engine()).table(trip, **options).durations_s[0, 1] == expected


def test_a_swap_that_ran_out_of_memory_is_tried_again(two_roads, monkeypatch, caplog):
    served = live.LiveEngine(two_roads.directory, Engine.open(two_roads.directory), None, Metrics())
    monkeypatch.setattr(live, "RETRY_REFUSED_S", 0)
    monkeypatch.setattr(live, "warm_up", Mock(side_effect=[MemoryError, None]))
    build(two_roads.file, two_roads.directory, profile="foot")
    served.follow_graph()
    assert list(served.engine().graph.profiles) == ["car", "foot"] and "MemoryError" in caplog.text
    served.follow_graph()
    assert list(served.engine().graph.profiles) == ["foot"]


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


def test_sigterm_gives_up_what_outlasts_the_drain(town_directory):
    with live_server(town_directory, drain_timeout_s=1, max_settled=10**12) as server, ExitStack() as clients:
        for _ in range(60):
            clients.enter_context(server.connect(raw_post("/v1/route", LONG_ROUTE)))
        eventually(lambda: server.metric("roadstar_queue_depth") > 50)
        server.process.terminate()
        assert server.process.wait(20) == 0
        statuses = [line["status"] for line in server.log() if line.get("endpoint") == "/v1/route"]
        assert statuses.count(200) < 10
