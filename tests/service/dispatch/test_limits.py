from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.live_server import eventually, live_server
from tests.support.trips import ACROSS_TOWN, town_points

CIRCLE = {"type": "Polygon", "coordinates": [[[step / 100, step % 2] for step in range(30)]]}
STAR = {"type": "Polygon", "coordinates": [town_points(20)]}
NO_SPREAD = {"bearings": [[33.3333, 0]] * 10, "radius_m": None}


@pytest.fixture(scope="module")
def strict(town_directory):
    limits = {
        "max_body_bytes": 5000,
        "max_points": 10,
        "max_table_cells": 100,
        "max_table_points": 50,
        "max_polygon_vertices": 20,
        "max_settled": 1000,
        "max_line_points": 500,
    }
    with live_server(town_directory, **limits) as running:
        yield running


@pytest.mark.parametrize(
    ("path", "body", "code", "words"),
    [
        ("/v1/route", {"points": town_points(300)}, "too_large", "5,000 bytes"),
        ("/v1/route", {"points": town_points(11)}, "too_large", "11 points"),
        ("/v1/table", {"sources": town_points(11)}, "too_large", "121 table cells"),
        ("/v1/table", {"sources": town_points(1), "destinations": town_points(60)}, "too_large", "61 table points"),
        ("/v1/route", {"points": ACROSS_TOWN, "avoid": {"areas": [CIRCLE]}}, "too_large", "30 polygon vertices"),
        ("/v1/route", {"points": ACROSS_TOWN, "algorithm": "dijkstra"}, "search_limit", "1,000 vertices"),
        ("/v1/route", {"points": ACROSS_TOWN * 2, "steps": True}, "too_large", "or 50 with steps"),
        ("/v1/route", {"points": ACROSS_TOWN, "avoid": {"areas": [STAR]}}, "search_limit", "avoid.areas"),
        ("/v1/table", {"sources": ACROSS_TOWN * 5, **NO_SPREAD}, "search_limit", "wider bearings"),
        ("/v1/isochrone", {"point": ACROSS_TOWN[0], "limits_s": [900]}, "search_limit", "1,000 vertices"),
    ],
)
def test_past_a_limit_the_refusal_is_coded(strict, path, body, code, words):
    problem = strict.post(path, json=body).json()
    assert (problem["code"], problem["status"]) == (code, 413 if code == "too_large" else 422)
    assert words in problem["detail"]
    assert strict.route(ACROSS_TOWN)["distance_m"] > 0


def test_a_large_body_is_refused_however_it_is_sent(strict):
    head, _ = strict.raw("POST /v1/route HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\nConnection: close\r\n\r\n")
    assert head.startswith("HTTP/1.1 413")
    assert strict.post("/v1/route", content=iter([b" " * 3000] * 3)).status_code == 413


def test_the_osrm_dialect_has_the_same_limits(strict):
    assert strict.get("/table/v1/car/" + ";".join(["-30,40"] * 11)).json()["code"] == "TooBig"
    _, body = strict.raw(f"GET /table/v1/car/{'-30,40;' * 400_000} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n")
    assert b"TooBig" in body


def test_overload_refuses_long_work_and_spares_short(town_directory):
    with live_server(town_directory, pool_threads=1, queue_depth=0) as server, ThreadPoolExecutor() as pool:

        def table():
            return server.post("/v1/table", json={"sources": town_points(30)})

        def long_route():
            while "legs" not in server.route(town_points(3000), algorithm="dijkstra", geometry="none"):
                pass

        busy = pool.submit(long_route)
        refusal = eventually(lambda: (reply := table()).status_code == 503 and [reply])[0]
        assert (refusal.json()["code"], refusal.headers["retry-after"]) == ("overloaded", "1")
        assert server.route(ACROSS_TOWN)["distance_m"] > 0
        assert server.get("/healthz").status_code == 200
        busy.result()
        assert table().status_code == 200
