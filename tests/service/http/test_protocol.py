"""Replies on the wire, from the fast lane and from FastAPI in turn."""

import http.client
import json
from urllib.parse import urljoin

import pytest

from tests.support.live_server import last_words
from tests.support.trips import ACROSS_TOWN, town_points

ROUTE = "/v1/route?from=-30.02,40.012&to=-29.985,39.984"


def test_one_connection_carries_every_kind_of_reply(server):
    connection = http.client.HTTPConnection(server.base_url.host, server.base_url.port, timeout=20)
    asks = [("GET", ROUTE), ("HEAD", ROUTE), ("OPTIONS", ROUTE), ("GET", "/page/leaflet/leaflet.js"), ("GET", "/no")]
    replies, sockets = [], set()
    for method, target in [*asks, ("GET", "/docs/"), ("GET", ROUTE)]:
        connection.request(method, target)
        sockets.add(connection.sock)
        reply = connection.getresponse()
        replies.append((reply.status, reply.getheader("content-length"), reply.read()))
    connection.close()

    assert len(sockets) == 1
    assert [status for status, _, _ in replies] == [200, 200, 204, 200, 404, 307, 200]
    assert replies[0] == replies[-1] and replies[1] == (200, replies[0][1], b"")


def test_pipelined_requests_are_answered_in_order(server):
    first, last = (
        "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n",
        "GET /readyz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n",
    )
    _, rest = server.raw(first + last)
    assert rest.startswith(b'{"status":"ok"}HTTP/1.1 200') and rest.endswith(b'{"status":"ready"}')


def test_a_body_needs_no_content_type(server):
    for kind in ("application/x-www-form-urlencoded", "text/plain"):
        body = f'{{"point": {ACROSS_TOWN[0]}, "limits_s": [10]}}'
        assert server.post("/v1/isochrone", content=body, headers={"Content-Type": kind}).status_code == 200


H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
LAST = "GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n"


@pytest.mark.parametrize("count", [2, 1000], ids=["a short body", "a long body"])
@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("body_is_late", [False, True])
def test_an_offer_of_http_2_is_declined_and_the_body_is_kept(server, count, is_chunked, body_is_late):
    body = json.dumps({"points": town_points(count), "geometry": "none"})
    framing = "Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {len(body)}"
    head = f"POST /v1/route HTTP/1.1\r\nHost: x\r\n{H2C}{framing}\r\n\r\n"
    rest = (f"{len(body):x}\r\n{body}\r\n0\r\n\r\n" if is_chunked else body) + LAST
    connection = server.connect(head if body_is_late else head + rest)
    if body_is_late:
        server.get("/healthz")  # By its reply, the head has been read.
        connection.sendall(rest.encode())
    head, replies = last_words(connection)
    assert head.startswith("HTTP/1.1 200") and replies.endswith(b'{"status":"ok"}')
    assert len(json.loads(replies.partition(b"HTTP/1.1")[0])["legs"]) == count - 1


@pytest.mark.parametrize("headers", ["", H2C], ids=["plain", "with an offer"])
def test_a_url_of_100_kb_is_answered(server, headers):
    points = ";".join(f"{lon},{lat}" for lon, lat in town_points(5000))
    head, body = server.raw(f"GET /table/v1/car/{points}?sources=0 HTTP/1.1\r\nHost: x\r\n{headers}\r\n{LAST}")
    assert head.startswith("HTTP/1.1 200") and body.count(b'"hint"') == 5001


@pytest.mark.parametrize(
    "request_text",
    [
        "GET /healthz HTTP/1.1\r\nCookie: " + "x" * 5_000_000,
        "GET /healthz HTTP/1.1\r\n" + "a: b\r\n" * 5000 + "\r\n",
        "POST /v1/route HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nTrailer: " + "x" * 200_000,
    ],
    ids=["one long header", "many headers", "a trailer"],
)
def test_endless_headers_are_refused(server, request_text):
    head, body = server.raw(request_text)
    assert head.startswith("HTTP/1.1 431") and "65,536 bytes" in json.loads(body)["detail"]


def test_a_long_cookie_is_no_fault(server):
    assert server.get("/healthz", headers={"Cookie": "x" * 60_000}).status_code == 200


@pytest.mark.parametrize(
    ("text", "status"), [("\x16\x03\x01 hello\r\n\r\n", 400), ("CONNECT x:1 HTTP/1.1\r\n\r\n", 405)]
)
def test_what_is_not_a_request_to_this_server_gets_a_problem(server, text, status):
    assert json.loads(server.raw(text)[1])["status"] == status


def test_thousands_of_pipelined_requests_are_all_answered(server):
    _, replies = server.raw("GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 3000 + LAST)
    assert replies.count(b'{"status":"ok"}') == 3001


def test_allow_names_head_and_a_redirect_keeps_a_prefix(server):
    assert server.delete("/v1/route").headers["allow"] == "GET, HEAD, POST"
    location = server.get("/docs/?a=b").headers["location"]
    assert urljoin("https://proxy.example/maps/docs/?a=b", location) == "https://proxy.example/maps/docs?a=b"
