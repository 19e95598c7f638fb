import os
import signal
import socket
from multiprocessing import Pipe
from pathlib import Path
from types import SimpleNamespace

import pytest

from roadstar_service import supervisor
from tests.support.live_server import eventually, live_server
from tests.support.trips import ACROSS_TOWN

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="finds the workers through /proc"),
]


def test_a_killed_worker_is_logged_and_replaced_and_metrics_add_up_across_workers(town_directory):
    with live_server(town_directory, workers=2) as server:

        def ask(count):
            replies = server.on_new_connections(count, "POST", "/v1/route", json={"points": ACROSS_TOWN})
            assert {reply.status_code for reply in replies} == {200}

        def routes_counted():
            return server.metric("roadstar_requests_total", endpoint="/v1/route", status="200")

        ask(40)
        eventually(lambda: routes_counted() == 40)  # A worker shares its counts four times a second.
        os.kill(victim := min(server.workers()), signal.SIGKILL)
        eventually(lambda: len(server.workers() - {victim}) == 2)
        assert server.has_logged(f"Worker {victim} died, and is being replaced: it was killed by SIGKILL")
        ask(40)
        server.on_new_connections(5, "GET", "/some/new/path")
        eventually(lambda: routes_counted() == 80)
        eventually(lambda: server.metric("roadstar_request_seconds_count", endpoint="other") == 5)
        assert server.metric("roadstar_errors_total", code="not_found") == 5


def test_workers_give_up_the_port_when_their_supervisor_is_killed(town_directory):
    with live_server(town_directory, workers=2) as server:
        server.get("/readyz")
        server.process.kill()

        def is_closed():
            with socket.socket() as probe:
                return probe.connect_ex((server.base_url.host, server.base_url.port)) != 0

        eventually(is_closed, seconds=60)
        assert server.has_logged("The supervisor has died")


def test_silence_is_a_hang_only_once_a_worker_has_started(monkeypatch):
    monkeypatch.setattr(supervisor, "HUNG_AFTER_S", -1)
    parent_end, worker_end = Pipe()
    worker, pulse = SimpleNamespace(parent_conn=parent_end), supervisor._Pulse()
    assert not pulse.has_stopped(worker)
    worker_end.send(False)
    assert not pulse.has_stopped(worker)
    worker_end.send(True)
    assert pulse.has_stopped(worker)
