"""With the fast lane or without it, a request gets the same reply."""

import asyncio
import json
from urllib.parse import urlsplit

import httpx
import pytest
from fastapi import FastAPI

from roadstar.engine import Engine
from roadstar_service import fast_lane
from roadstar_service.app import create_app
from roadstar_service.osrm.wire import endpoint_name
from roadstar_service.settings import Settings
from tests.support.trips import ACROSS_TOWN, town_points

TRIP = "from=-30.02,40.012&to=-29.985,39.984"
TWO = "-30.02,40.012;-29.985,39.984"
GETS = [
    f"/v1/route?{TRIP}",
    f"/v1/route?{TRIP}&steps=true&alternatives=2&profile=bike&geometry=polyline",
    f"/v1/route?{TRIP}&weight=1",
    f"/v1/route?{TRIP}&api_key=s%2Bsame",
    f"/v1/route?{TRIP}&to=1,2",
    f"/v1/route?{TRIP}&algorithm=ch&weight=2",
    f"/v1/route?{TRIP}&radius_m=&colour=%ff",
    "/v1/route?from=1&metric=fun&start=2",
    "/v1/route?from=0,0&to=1,1",
    "/v1/route",
    "/v1/nearest?point=-30,40&count=3",
    "/v1/nearest?point=-30,140&count=0",
    f"/route/v1/driving/{TWO}?steps=true&annotations=true",
    f"/route/v1/driving/{TWO}?api_key=s+same&overview=false",
    f"/route/v1/driving/{TWO}?steps=maybe",
    f"/route/v2/driving/{TWO}%0A",
    f"/table/v1/foot/{TWO}?annotations=distance",
    "/table/v1/car/0,0;1,1?radiuses=5;5",
    "/nearest/v1/driving/-30,40?number=2",
    f"/trip/v1/driving/{TWO}?roundtrip=false",
    f"/match/v1/driving/{TWO}?radiuses=50;50",
]
POSTS = [
    ("/v1/match", {"points": ACROSS_TOWN, "times": [0, 600], "accuracy_m": 50}),
    ("/v1/route", {"points": ACROSS_TOWN, "steps": True, "avoid": {"classes": ["toll"]}}),
    ("/v1/route", {"points": town_points(800), "geometry": "none"}),
    ("/v1/route", {"points": town_points(2000)}),
    ("/v1/route", {"points": [[1]], "speed": 3}),
    ("/v1/route", []),
    ("/v1/table", {"sources": town_points(200)}),
    ("/v1/table", {}),
    ("/route/v1/driving", {"coordinates": ACROSS_TOWN}),
    ("/trip/v1/driving", {"coordinates": ACROSS_TOWN}),
    ("/match/v1/driving", {"coordinates": ACROSS_TOWN, "timestamps": [0, 600], "radiuses": [50, None]}),
    ("/table/v1/driving", {"coordinates": ACROSS_TOWN}),
    ("/nearest/v1/driving", {"coordinates": ACROSS_TOWN}),
]
REQUESTS = [("GET", target, None) for target in GETS] + [("POST", path, json.dumps(body)) for path, body in POSTS]
HEADERS = [{}, {"X-API-Key": "s+same", "Origin": "https://app.example"}, {"Authorization": "Bearer wrong"}]


@pytest.fixture
def both_ways(town_directory, monkeypatch):
    """Gives the replies to some requests through the lane, and then through FastAPI."""
    reached_fastapi, call_fastapi = [], FastAPI.__call__
    monkeypatch.setattr(FastAPI, "__call__", lambda *arguments: reached_fastapi.append(1) or call_fastapi(*arguments))

    def ask(requests, headers, **settings):
        settings = Settings(access_log=False, max_body_bytes=40_000, **settings)
        app = create_app(town_directory, Engine.open(town_directory), settings)
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app, raise_app_exceptions=False), base_url="http://x")

        async def replies():
            sent = [await client.request(method, url, content=body, headers=headers) for method, url, body in requests]
            return [(reply.status_code, reply.headers.raw, reply.content) for reply in sent]

        by_lane = asyncio.run(replies())
        assert not reached_fastapi
        monkeypatch.setattr(fast_lane, "ENDPOINTS", {})
        by_fastapi = asyncio.run(replies())
        assert len(reached_fastapi) == len(requests)
        return by_lane, by_fastapi

    return ask


def test_every_endpoint_of_the_lane_is_tried():
    paths = [(method, urlsplit(target).path) for method, target, _ in REQUESTS]
    assert {(method, endpoint_name(path) or path) for method, path in paths} == set(fast_lane.ENDPOINTS)


def test_answers_and_refusals_are_the_same(both_ways):
    by_lane, by_fastapi = both_ways(REQUESTS, {})
    assert by_lane == by_fastapi
    assert {status for status, _, _ in by_lane} == {200, 400, 413, 422}


@pytest.mark.parametrize("headers", HEADERS, ids=["no key", "a key and an origin", "a wrong key"])
def test_keys_and_origins_are_judged_alike(both_ways, headers):
    by_lane, by_fastapi = both_ways(REQUESTS, headers, api_keys="s+same", cors_origins="https://app.example")
    assert by_lane == by_fastapi
    refused = sum(status == 401 for status, _, _ in by_lane)
    assert refused == (0 if "X-API-Key" in headers else len(REQUESTS) - 2)  # Two have the key in their URL.


def test_a_failure_of_the_server_reads_alike(both_ways, monkeypatch):
    monkeypatch.setattr(Engine, "route", lambda *_: 1 / 0)
    by_lane, by_fastapi = both_ways([("GET", f"/v1/route?{TRIP}", None), ("GET", f"/route/v1/car/{TWO}", None)], {})
    assert by_lane == by_fastapi
    assert [(status, json.loads(body)["code"]) for status, _, body in by_lane] == [
        (500, "error"),
        (500, "InternalError"),
    ]
