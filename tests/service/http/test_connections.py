"""Clients that are slow, silent or gone."""

import http.client
import json
import socket
import time
from contextlib import ExitStack

import pytest

from tests.support.live_server import ADMIN, eventually, last_words, live_server, raw_post
from tests.support.trips import ACROSS_TOWN, LONG_ROUTE, town_points

pytestmark = pytest.mark.slow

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


def test_a_slow_reader_that_makes_progress_is_served(impatient):
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 20_000)  # So that each read shows at the server.
        connection.connect((impatient.base_url.host, impatient.base_url.port))
        connection.sendall(raw_post("/v1/table", LARGE_TABLE).encode())
        reply = http.client.HTTPResponse(connection)
        reply.begin()
        start = b"".join(time.sleep(0.1) or reply.read(20_000) for _ in range(30))
        assert len(json.loads(start + reply.read())["sources"]) == len(LARGE_TABLE["sources"])


def test_a_client_that_sends_all_before_it_reads_hears_of_the_limit(impatient):
    head = "POST /v1/route HTTP/1.1\r\nConnection: close\r\nContent-Length: 30000000\r\n\r\n"
    assert b"5,000,000 bytes" in impatient.raw(head + " " * 30_000_000)[1]


def test_work_stops_when_its_client_has_gone(impatient):
    """The one thread would need minutes for these, and so could not answer the table in time."""
    with ExitStack() as clients:
        for _ in range(60):
            clients.enter_context(impatient.connect(raw_post("/v1/route", LONG_ROUTE)))
        eventually(lambda: impatient.metric("roadstar_queue_depth", pool="queries") > 50)
    eventually(lambda: impatient.metric("roadstar_queue_depth") == 0)
    assert impatient.post("/v1/table", json={"sources": ACROSS_TOWN}).status_code == 200
    assert impatient.metric("roadstar_requests_total", endpoint="/v1/route", status="499") > 50


def test_unread_replies_fill_a_limit_that_spares_small_requests_and_traffic(town_directory):
    with live_server(town_directory, max_held_bytes=1_000_000, admin_token="sesame") as server:
        with server.connect(raw_post("/v1/table", LARGE_TABLE)) as stalled:
            stalled.recv(1)
            problem = server.post("/v1/table", json=LARGE_TABLE).json()
            assert problem["code"] == "overloaded" and "1,000,000 bytes" in problem["detail"]
            assert server.route(ACROSS_TOWN)["distance_m"] > 0
            assert server.put("/v1/traffic", content="1,2,3\n" * 50_000, headers=ADMIN).status_code == 200
        eventually(lambda: server.post("/v1/table", json=LARGE_TABLE).status_code == 200)


def test_idle_connections_make_room_for_others(town_directory):
    with live_server(town_directory, max_connections=5) as server, ExitStack() as idlers:
        connections = []

        def upload_among_idlers():
            for _ in range(20):
                yield b" " * 20_000
                time.sleep(0.05)
                connections.append(idlers.enter_context(server.connect()))
            yield json.dumps({"points": ACROSS_TOWN}).encode()

        assert server.post("/v1/route", content=upload_among_idlers()).status_code == 200
        assert server.raw("GET /healthz HTTP/1.0\r\n\r\n")[0].startswith("HTTP/1.1 200")
        oldest = connections[0]
        oldest.settimeout(5)
        assert oldest.recv(1) == b""
