"""Clients that stall, leave or send nonsense. Each gives what it was told, if it waits for that."""

import http.client
import socket
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import orjson

from benchmarks.hostile_requests import KEPT_BYTES, Outcome, Points, outcome_of

CROWD = 20
PATIENCE_S = 60


def offers_http_2(url: str, points: Points) -> list[Outcome]:
    offer = b"Connection: Upgrade\r\nUpgrade: h2c\r\n"
    return _outcomes(_connect(url, _post(b"/v1/route", {"points": points[:2]}, offer)))


def sends_half_a_request(url: str, points: Points) -> list[Outcome]:
    return _outcomes(_connect(url, _post(b"/v1/route", {"points": points})[:-10]))


def sends_endless_headers(url: str, points: Points) -> list[Outcome]:
    connection = _connect(url, b"GET /healthz HTTP/1.1\r\nCookie: ")
    with suppress(ConnectionError):
        for _ in range(300):
            connection.sendall(b"x" * 1_000_000)
    return _outcomes(connection)


def sends_an_error_for_traffic(url: str, points: Points) -> list[Outcome]:
    text = b"Invalid response from upstream server"
    head = b"PUT /v1/traffic HTTP/1.1\r\nAuthorization: Bearer token\r\nContent-Length: %d\r\n\r\n" % len(text)
    return _outcomes(_connect(url, head + text))


def never_read_their_tables(url: str, points: Points) -> list[Outcome]:
    with ExitStack() as crowd:
        request = _post(b"/v1/table", {"sources": (points * 20)[:1500]})
        connections = [crowd.enter_context(_connect(url, request)) for _ in range(CROWD)]
        return [outcome for connection in connections for outcome in _outcomes(connection)]


def leave_at_once(url: str, points: Points) -> list[Outcome]:
    request = _post(b"/v1/route", {"points": points * 10, "algorithm": "dijkstra"})
    for connection in [_connect(url, request) for _ in range(CROWD)]:
        connection.close()
    return []


def say_nothing(url: str, points: Points) -> list[Outcome]:
    with ExitStack() as crowd:
        connections = [crowd.enter_context(_connect(url, b"")) for _ in range(20 * CROWD)]
        return _outcomes(connections[-1])


CARELESS_CLIENTS: list[Callable[[str, Points], list[Outcome]]] = [
    offers_http_2,
    sends_half_a_request,
    sends_endless_headers,
    sends_an_error_for_traffic,
    never_read_their_tables,
    leave_at_once,
    say_nothing,
]


def _post(path: bytes, document: object, headers: bytes = b"") -> bytes:
    body = orjson.dumps(document)
    return b"POST %b HTTP/1.1\r\n%bContent-Length: %d\r\n\r\n%b" % (path, headers, len(body), body)


def _connect(url: str, sent: bytes) -> socket.socket:
    address = urlsplit(url)
    connection = socket.create_connection((address.hostname, address.port), PATIENCE_S)
    connection.sendall(sent)
    return connection


def _outcomes(connection: socket.socket) -> list[Outcome]:
    """None or one. It reads no more of a reply than a refusal takes."""
    reply = http.client.HTTPResponse(connection)
    with suppress(ConnectionError), closing(reply):
        reply.begin()
        return [outcome_of(reply.status, reply.read(KEPT_BYTES), int(reply.headers["Content-Length"]))]
    return []
