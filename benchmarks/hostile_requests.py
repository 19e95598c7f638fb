"""The worst requests that are known, legal or not, under the default limits."""

import gzip
import http.client
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import orjson

from benchmarks.setting import routable_trips
from roadstar import Router
from roadstar.storage.reading import open_graph

ADMIN = {"Authorization": "Bearer token"}
KEPT_BYTES = 1000

Points = list[tuple[float, float]]


class Hostile(NamedTuple):
    name: str
    method: str
    target: str
    body: bytes | None = None
    headers: dict[str, str] = ADMIN


class Outcome(NamedTuple):
    status: int
    code: str
    size: int

    @property
    def is_failure(self) -> bool:
        return self.status >= 500 and self.code.lower() != "overloaded"


def send(url: str, request: Hostile) -> Outcome:
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=300)
    try:
        connection.request(request.method, request.target, request.body, request.headers)
        reply = connection.getresponse()
        start = reply.read(KEPT_BYTES)
        size = len(start) + sum(map(len, iter(lambda: reply.read(1 << 20), b"")))
    finally:
        connection.close()
    return outcome_of(reply.status, start, size)


def outcome_of(status: int, start: bytes, size: int) -> Outcome:
    return Outcome(status, orjson.loads(start)["code"] if status >= 400 else "", size)


def hostile_queries(folder: Path) -> list[Hostile]:
    trips = routable_trips(folder, 500)
    far = max(trips, key=lambda trip: math.dist(*trip))
    spread = [trip[0] for trip in trips]
    return [
        *_wrong(far),
        *_routes(far),
        *_snapping(spread),
        *_areas(far),
        *_preferences(far),
        *_tables(spread),
        *_cut_off(spread),
        *_trips(far, spread),
        *_traces(Router.open(folder).route(far).coordinates, spread),
        *_others(far),
    ]


def hostile_updates(folder: Path) -> Iterator[Hostile]:
    """Every segment of the map is named, and after them others that it lacks."""
    nodes = open_graph(folder).roads.points.node_id.tolist()

    def table(count: int) -> bytes:
        ids = [*nodes, *nodes[::-1], *np.random.default_rng(0).integers(10**10, size=count).tolist()]
        return "".join(f"{ids[row]},{ids[row + 1]},{5 + row % 50}\n" for row in range(count)).encode()

    def update(name: str, body: bytes, method: str = "PUT") -> Hostile:
        return Hostile(name, method, "/v1/traffic?profile=*", body)

    yield update("500,000 speeds as text", orjson.dumps({"speeds": [{"way": 1, "kmh": "slow"}] * 500_000}))
    yield update("a million speeds in JSON", orjson.dumps({"speeds": [{"way": n, "kmh": 9} for n in range(10**6)]}))
    yield update("a million speeds in CSV", table(10**6))
    yield update("three million speeds in CSV", most := table(3 * 10**6))
    yield update("the same again, on top", most, "PATCH")
    yield Hostile("their state", "GET", "/v1/traffic")
    yield update("thirty million speeds", b"1,2,3\n" * 30_000_000)
    yield update("190 MB on one line", b"1," * 95_000_000)
    yield update("190 MB of blank lines", b"\n" * 190_000_000)
    yield update("190 MB of brackets", b'{"speeds": [' + b"[" * 190_000_000)
    bomb = update("a gigabyte of speeds in gzip", gzip.compress(b"1,2,3\n" * 10**7, 1) * 17)
    yield bomb._replace(headers=ADMIN | {"Content-Encoding": "gzip"})
    yield Hostile("clearing them", "DELETE", "/v1/traffic")


def _post(name: str, kind: str, **fields: Any) -> Hostile:
    return Hostile(name, "POST", f"/v1/{kind}", orjson.dumps(fields))


def _osrm(name: str, service: str, points: Points, query: str = "") -> Hostile:
    return Hostile(name, "GET", f"/{service}/v1/driving/{';'.join(f'{lon},{lat}' for lon, lat in points)}?{query}")


def _avoiding(name: str, trip: Points, *rings: Any) -> Hostile:
    areas = [{"type": "Polygon", "coordinates": [np.round(ring, 6).tolist()]} for ring in rings]
    return _post(name, "route", points=trip, avoid={"areas": areas})


def _circle(count: int, turns: int = 1) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi * turns / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _wrong(trip: Points) -> Iterator[Hostile]:
    yield _post("2 MB of wrong classes", "route", points=trip, avoid={"classes": ["x"] * 500_000})
    wrong_factors = {"classes": {f"{number}": 0 for number in range(300_000)}}
    yield _post("300,000 wrong factors", "route", points=trip, discourage=wrong_factors)
    yield _post("5 MB of empty lists", "route", points=[[]] * 990_000)
    yield _post("90,000 unknown fields", "route", **{f"f{number}": 0 for number in range(90_000)})
    yield _post("450,000 points", "table", sources=["1,2"] * 450_000)
    yield _avoiding("200,000 vertices in metres", trip, (_circle(200_000) * 900 + 4e6).round())
    yield _avoiding("200,000 vertices", trip, _circle(200_000) / 100 + trip[0])
    yield Hostile("5 MB of brackets", "POST", "/v1/route", b"[" * 4_900_000)
    yield Hostile("a number of 5 MB", "POST", "/v1/route", b'{"weight": %b}' % (b"1" * 4_900_000))
    yield Hostile(
        "a gigabyte in gzip", "POST", "/v1/route", gzip.compress(bytes(10**8)) * 10, {"Content-Encoding": "gzip"}
    )
    yield Hostile("2 MB of escapes in a URL", "GET", "/route/v1/driving/" + "%31" * 660_000)
    yield Hostile("2 MB of parameters", "GET", "/v1/route?" + "a=1&" * 490_000)
    yield Hostile("2 MB of polyline", "GET", f"/table/v1/driving/polyline({'?' * 1_900_000})")
    yield Hostile("OSRM, 5 MB of lists", "POST", "/route/v1/driving", orjson.dumps({"coordinates": [[1, 2]] * 300_000}))


def _routes(trip: Points) -> Iterator[Hostile]:
    described = {"steps": True, "annotations": True, "details": True}
    everything = "steps=true&annotations=true&overview=full&geometries=geojson"
    for count in (5000, 400, 250):
        points = trip * (count // 2)
        yield _post(f"{count:,} far points, described", "route", points=points, **described)
        yield _osrm(f"OSRM, {count:,} far points, described", "route", points, everything)
        yield _post("the same in one leg", "route", points=points, pass_through=[*range(1, count - 1)], **described)
    spoken = "voice_instructions=true&banner_instructions=true&annotations=maxspeed,congestion&geometries=geojson"
    yield _osrm("OSRM, 250 far points for navigation", "route", trip * 125, spoken)
    yield _post("4,000 far points as GPX", "route.gpx", points=trip * 2000)
    yield _post("5,000 far points", "route", points=trip * 2500)
    yield _post("4,000 far points", "route", points=trip * 2000)
    yield _post("the same as a polyline", "route", points=trip * 2000, geometry="polyline6")
    yield _osrm("OSRM, 1,500 far points in one leg", "route", trip * 750, "waypoints=0;1499")
    yield _post("5,000 far points by Dijkstra, traced", "route", points=trip * 2500, algorithm="dijkstra", trace=True)
    yield _post("5,000 far points by the clock", "route", points=trip * 2500, depart_at="2027-03-01T08:00")
    yield _post("the same by Dijkstra, backwards", "route", points=trip * 2500, arrive_by="now", algorithm="dijkstra")
    yield _post("50 far points by Dijkstra, traced", "route", points=trip * 25, algorithm="dijkstra", trace=True)


def _snapping(points: Points) -> Iterator[Hostile]:
    for kind, field, count in (("route", "points", 6), ("route", "points", 5000), ("table", "sources", 3000)):
        fields = {field: (points * 10)[:count], "bearings": [[33.3333, 0]] * count, "radius_m": None}
        yield _post(f"a {kind} of {count:,} points with no spread", kind, **fields)
    yield _post(
        "3,000 points at the antipode",
        "table",
        sources=[(lon % 360 - 180, -lat) for lon, lat in points] * 6,
        radius_m=None,
    )
    yield _osrm("OSRM, 100 nearest with no spread", "nearest", points[:1], "number=100&bearings=33.3333,0")


def _preferences(trip: Points) -> Iterator[Hostile]:
    def zones(count: int, radius: float) -> dict[str, Any]:
        rings = [(_circle(3) * radius * (1 + number / count) + trip[1]).round(6).tolist() for number in range(count)]
        return {"areas": [{"area": {"type": "Polygon", "coordinates": [ring]}, "factor": 1.01} for ring in rings]}

    yield _post("12,000 small zones, one in another", "route", points=trip, discourage=zones(12_000, 0.001))
    yield _post("12,000 large ones", "route", points=trip, discourage=zones(12_000, 0.1))
    yield _post("20 large ones, by the clock", "route", points=trip, discourage=zones(20, 0.1), depart_at="now")
    ways = [{"way": way, "factor": 1e300} for way in range(120_000)]
    yield _post("120,000 discouraged ways", "route", points=trip, discourage={"ways": ways})
    yield _post("5,000 far points at a crawl", "route", points=trip * 2500, vehicle={"top_speed_kmh": 0.5})


def _areas(trip: Points) -> Iterator[Hostile]:
    middle, radius = np.mean(trip, axis=0), math.dist(*trip) / 4
    for count in (90, 5000, 50_000):
        yield _avoiding(f"a star of {count:,} vertices", trip, _circle(count, count // 2 - 1) * radius + middle)
    yield _avoiding("a circle of 50,000 vertices", trip, _circle(50_000) * radius + middle)
    yield _avoiding("16,000 large triangles", trip, *[_circle(3) * radius + middle] * 16_000)
    yield _avoiding(
        "16,000 small triangles", trip, *(_circle(3) / 1e4 + at for at in _circle(16_000) * radius + middle)
    )
    yield _post("600,000 avoided ways", "route", points=trip, avoid={"ways": [*range(600_000)]})


def _tables(points: Points) -> Iterator[Hostile]:
    many = points * 200
    yield _post("ten million cells", "table", sources=many[:3162])
    yield _post("100 x 99,900 cells", "table", sources=many[:100], destinations=many[:99_900])
    at_sea = [(0.0, 0.0)] * 99_900
    yield _post("99,900 points with no road", "table", sources=many[:100], destinations=at_sea, strict=False)
    yield _osrm("OSRM, ten million cells", "table", many[:3162], "annotations=duration,distance&fallback_speed=9")
    yield _osrm("OSRM, 1 x 90,000 cells", "table", many[:90_000], "sources=0")


def _cut_off(points: Points) -> Iterator[Hostile]:
    middle = np.median(points, axis=0)
    zone = {"type": "Polygon", "coordinates": [(_circle(64) / 20 + middle).tolist()]}
    stripes = [
        {"type": "Polygon", "coordinates": [(_circle(4) * (1e-4, 1) + middle + (east, 0)).tolist()]}
        for east in np.arange(-50, 50) / 250
    ]
    many = points * 200
    table = {"sources": many[:10], "destinations": many[:99_000], "radius_m": None}
    yield _post("99,000 points, many in an area", "table", **table, avoid={"areas": [zone]})
    yield _post("the same, served", "table", **table, avoid={"areas": [zone], "except_for_stops": True})
    yield _post("99,000 points in a map cut to strips", "table", **table, avoid={"areas": stripes})
    yield _post("5,000 stops in it", "route", points=many[:5000], radius_m=None, avoid={"areas": stripes})


def _trips(trip: Points, points: Points) -> Iterator[Hostile]:
    yield _post("2,000 stops to order", "trip", points=(points * 4)[:2000], steps=True)
    yield _post("2,000 stops in two places", "trip", points=trip * 1000)
    yield _post("12 stops that keep their direction", "trip", points=points[:12], start="any", continue_straight=True)
    yield _osrm("OSRM, 5,000 stops to order", "trip", points * 10)


def _traces(line: np.ndarray, points: Points) -> Iterator[Hostile]:
    count, random = 100_000, np.random.default_rng(0)
    to_and_fro = np.resize(np.vstack([line, line[::-1]]), (count, 2)).round(6).tolist()
    scattered = (line[len(line) // 2] + random.normal(0, 0.004, (count, 2))).round(6).tolist()
    described = {"steps": True, "annotations": True, "details": True}
    yield _post("a trace of 100,000 points", "match", points=to_and_fro, times=[*range(0, 5 * count, 5)], simplify=True)
    yield _post("the same with a leg each, described", "match", points=to_and_fro, stops=[*range(count)], **described)
    body = orjson.dumps({"coordinates": to_and_fro, "steps": True, "annotations": True})
    yield Hostile("OSRM, the same", "POST", "/match/v1/driving", body)
    yield _post("100,000 points scattered over a district", "match", points=scattered, accuracy_m=50)
    yield _post("250 of them", "match", points=scattered[:250], accuracy_m=100)
    yield _post("100,000 points all over the map", "match", points=points * 200)
    gaps = [1000 * (point // 2) + point for point in range(count)]
    yield _post("50,000 matchings", "match", points=to_and_fro, times=gaps, max_gap_s=10, **described)
    yield _post("a million points to match", "match", points=["1,2"] * 10**6)


def _others(trip: Points) -> Iterator[Hostile]:
    yield _post("twenty isochrones", "isochrone", point=trip[0], limits_s=[*range(300, 6300, 300)])
    yield Hostile("all roads", "GET", "/v1/roads?bbox=-180,-90,180,90&width_px=20000")
    (west, south), (east, north) = np.min(trip, axis=0), np.max(trip, axis=0)
    yield Hostile("a city's roads", "GET", f"/v1/roads?bbox={west},{south},{east},{north}&width_px=20000")
    yield Hostile("the API's description", "GET", "/openapi.json")
