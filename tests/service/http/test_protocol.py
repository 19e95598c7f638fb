"""Replies on the wire, from the fast lane and from FastAPI in turn."""

import http.client

from tests.support.trips import ACROSS_TOWN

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
