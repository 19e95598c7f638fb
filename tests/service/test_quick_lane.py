"""A request gets the same reply from the quick lane as by the usual way, and only the plainest take it."""

import http.client

import pytest

from roadstar.engine import Engine
from roadstar_service.app import create_app
from roadstar_service.http.quick_protocol import plain_headers
from roadstar_service.quick_lane import QuickLane
from roadstar_service.settings import Settings
from tests.support.live_server import ADMIN, last_words, live_server

TWO, OTHERS = "-30.02,40.012;-29.985,39.984", "-30.01,40.002;-29.995,39.994"
QUICK = [
    f"/route/v1/driving/{TWO}",
    f"/route/v1/driving/{OTHERS}",
    f"/route/v1/foot/{TWO};{OTHERS}?steps=true&annotations=true&geometries=geojson",
    f"/route/v1/driving/{TWO}?alternatives=true&bearings=90,90%3B&overview=full",
    f"/table/v1/driving/{TWO};{OTHERS}?annotations=duration,distance&scale_factor=1.5",
    f"/table/v1/driving/{OTHERS};{TWO}?sources=2&destinations=3;0&fallback_speed=5",
    "/nearest/v1/driving/-30,40",
    "/nearest/v1/driving/330.01,40?number=3",
]
DECLINED = [
    f"/route/v1/driving/{TWO}?steps=maybe",
    f"/route/v1/driving/{TWO}?alternatives=3",
    f"/route/v1/driving/{TWO}?radiuses=0;0",
    "/route/v1/driving/0,100;0,0",
    "/route/v1/driving/-30,40",
    f"/nearest/v1/driving/{TWO}",
    f"/trip/v1/driving/{TWO}",
]
KEY = {"X-API-Key": "key"}


@pytest.fixture(scope="module")
def server(town_directory):
    with live_server(town_directory, api_keys="key", cors_origins="https://app.example", keep_alive_s=1) as server:
        yield server


def test_it_takes_only_what_is_quick_and_succeeds(town_directory):
    app = create_app(town_directory, Engine.open(town_directory), Settings(api_keys="key"))
    lane = QuickLane(app.service, app.framework, app.recorder)

    def is_answered(target, lines=b"X-API-Key: key\r\n"):
        path, _, query = target.encode().partition(b"?")
        folder, _, coordinates = path.rpartition(b"/")
        return lane.answer(folder + b"/", coordinates, query, lines) is not None

    assert [target for target in QUICK + DECLINED if is_answered(target)] == QUICK
    assert not is_answered(QUICK[0], b"") and not is_answered(QUICK[0], b"X-API-Key: kez\r\n")
    assert is_answered(f"{QUICK[0]}?api_key=key", b"")


@pytest.mark.parametrize("headers", [{}, KEY, KEY | {"Origin": "https://app.example", "X-Request-ID": "a b"}])
def test_replies_are_the_same_either_way(server, headers):
    connection = http.client.HTTPConnection(server.base_url.host, server.base_url.port)

    def ask(target, more):
        connection.request("GET", target, headers=headers | more)
        reply = connection.getresponse()
        return reply.status, sorted(each for each in reply.getheaders() if each[0] != "date"), reply.read()

    for target in QUICK + DECLINED:
        assert ask(target, {}) == ask(target, {"Content-Length": "0"}), target
    connection.close()


@pytest.mark.parametrize(
    "lines",
    [
        b"Content-Length: 5\r\n",
        b"Connection: close\r\n",
        b"A : b\r\n",
        b"A: b\r\n c\r\n",
        b"A: b\r\n\r\nGET / HTTP/1.1\r\n",
    ],
)
def test_unusual_headers_are_left_to_the_parser(lines):
    assert plain_headers(b"Host: x\r\n") == [(b"host", b"x")]
    assert plain_headers(b"Host: x\r\n" + lines) is None


def test_spaces_round_a_value_are_dropped_however_many():
    spaces = b" " * 2000
    assert plain_headers(b"A:%bb c%b\r\nD:%b\r\n" % (spaces, spaces, spaces)) == [(b"a", b"b c"), (b"d", b"")]
    assert plain_headers(b"A:%b\0\r\n" % spaces) is None


def test_a_body_that_looks_like_a_request_is_not_one_and_an_idle_connection_closes(server):
    inner = f"GET {QUICK[0]} HTTP/1.1\r\nX-API-Key: key\r\n\r\n"
    connection = server.connect(f"GET /healthz HTTP/1.1\r\nContent-Length: {len(inner)}\r\n\r\n")
    received = connection.recv(1000)
    connection.sendall(inner.encode())
    assert b"routes" not in received + b"".join(iter(lambda: connection.recv(1 << 16), b""))
    assert b'"routes"' in last_words(server.connect(inner))[1]


def test_its_requests_are_counted_and_follow_the_traffic(two_roads):
    town = two_roads
    target = "/route/v1/car/" + ";".join("{},{}".format(*town[name]) for name in "st")
    with live_server(town.directory, admin_token="sesame") as server:
        before = server.get(target).json()
        server.put("/v1/traffic", headers=ADMIN, json={"speeds": [{"way": town.way_ids["ab"], "kmh": 0}]})
        assert [round(reply["routes"][0]["distance"]) for reply in (before, server.get(target).json())] == [400, 600]
        assert server.metric("roadstar_requests_total", endpoint="/route/v1") == 2
