"""Clients that are slow, silent or gone."""

import json
import time
from contextlib import ExitStack

import pytest

from tests.support.live_server import eventually, last_words, live_server, raw_post
from tests.support.trips import ACROSS_TOWN, LONG_ROUTE, town_points

LARGE_TABLE = {"sources": town_points(1500)}  # Its reply is far larger than a socket's buffers.


@pytest.fixture(scope="module")
def impatient(town_directory):
    settings = {"client_timeout_s": 1, "keep_alive_s": 2, "max_settled": 10**12, "pool_threads": 1}
    with live_server(town_directory, **settings) as running:
        yield running


def test_silence_ends_a_connection_at_every_stage(impatient):
    whole = raw_post("/v1/route", {"points": ACROSS_TOWN})
    unused, half_a_head, half_a_body, idle = map(impatient.connect, ("", whole[:30], whole[:-10], whole))
    assert last_words(unused) == ("", b"")
    for connection in (half_a_head, half_a_body):
        problem = json.loads(last_words(connection)[1])
        assert (problem["status"], problem["code"]) == (408, "timeout")
    assert json.loads(last_words(idle)[1])["distance_m"] > 0


def test_a_trickle_of_headers_does_not_keep_a_connection(impatient):
    with impatient.connect("GET /healthz HTTP/1.1\r\n") as connection, pytest.raises(ConnectionError):
        for _ in range(200):
            connection.sendall(b"a: b\r\n")
            time.sleep(0.1)


def test_a_slow_upload_that_makes_progress_is_answered(impatient):
    def blocks():
        for _ in range(12):
            yield b" " * 20_000
            time.sleep(0.2)
        yield json.dumps({"points": ACROSS_TOWN}).encode()

    assert impatient.post("/v1/route", content=blocks()).status_code == 200


def test_a_client_that_stops_reading_is_dropped(impatient):
    before = impatient.metric("roadstar_errors_total", code="timeout")
    with impatient.connect(raw_post("/v1/table", LARGE_TABLE)):
        eventually(lambda: impatient.metric("roadstar_errors_total", code="timeout") == before + 1)


def test_work_stops_when_its_client_has_gone(impatient):
    """The one thread would need minutes for these, and so could not answer the table in time."""
    with ExitStack() as clients:
        for _ in range(60):
            clients.enter_context(impatient.connect(raw_post("/v1/route", LONG_ROUTE)))
        eventually(lambda: impatient.metric("roadstar_queue_depth", pool="queries") > 50)
    eventually(lambda: impatient.metric("roadstar_queue_depth") == 0)
    assert impatient.post("/v1/table", json={"sources": ACROSS_TOWN}).status_code == 200
    assert impatient.metric("roadstar_requests_total", endpoint="/v1/route", status="499") > 50


def test_unread_replies_fill_a_limit_that_spares_small_requests(town_directory):
    with live_server(town_directory, max_held_bytes=1_000_000) as server:
        with server.connect(raw_post("/v1/table", LARGE_TABLE)) as stalled:
            stalled.recv(1)
            problem = server.post("/v1/table", json=LARGE_TABLE).json()
            assert problem["code"] == "overloaded" and "1,000,000 bytes" in problem["detail"]
            assert server.route(ACROSS_TOWN)["distance_m"] > 0
        eventually(lambda: server.post("/v1/table", json=LARGE_TABLE).status_code == 200)


def test_idle_connections_cannot_keep_a_client_out(town_directory):
    with live_server(town_directory, max_connections=5) as server, ExitStack() as idlers:
        oldest, *_ = [idlers.enter_context(server.connect()) for _ in range(20)]
        assert server.route(ACROSS_TOWN)["distance_m"] > 0
        oldest.settimeout(5)
        assert oldest.recv(1) == b""
