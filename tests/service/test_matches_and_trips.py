"""Both dialects give what the library does, each in its own shape."""

import re
from dataclasses import asdict
from pathlib import Path

import pytest
from pytest import approx

from roadstar_service.native.schema import MatchReply, TripReply
from tests.support.live_server import ADMIN, live_server
from tests.support.traces import every, sampled
from tests.support.trips import ACROSS_TOWN, town_points


@pytest.fixture(scope="module")
def trace(town):
    return [[round(lon, 6), round(lat, 6)] for lon, lat in sampled(town.route(ACROSS_TOWN).coordinates, 150, noise_m=5)]


def ask(server, service, points, query=""):
    return server.get(f"/{service}/v1/driving/{';'.join(f'{lon},{lat}' for lon, lat in points)}?{query}").json()


def listed(values):
    return ";".join(map(str, values))


def test_a_native_match_is_the_library_s_and_its_speeds_are_traffic(town_server, set_traffic, town, trace):
    query = {"points": [*trace, [0, 0]], "times": every(30, [*trace, 0]), "steps": True, "stops": [10]}
    reply, match = town_server.post("/v1/match", json=query).json(), town.match(**query)
    MatchReply.model_validate(reply)
    (ours,), (expected,) = reply["matchings"], match.matchings
    for field in ("confidence", "distance_m", "geometry", "class_distances_m", "speeds"):
        assert ours[field] == getattr(expected, field)
    assert len(ours["legs"]) == 2 and reply["tracepoints"][-1] is None
    assert reply["warnings"] == list(map(asdict, match.warnings))

    update = town_server.put("/v1/traffic", json={"speeds": ours["speeds"]}, headers=ADMIN).json()
    assert (update["applied"], update["unmatched_count"]) == (len(ours["speeds"]), 0)
    again = town_server.post("/v1/match", json=query).json()["matchings"][0]
    assert again["duration_s"] == approx(query["times"][-2], rel=0.02)


def test_the_longest_trace_fits_with_all_its_digits_and_one_more_point_is_refused(server, town):
    lap = sampled(town.route([*ACROSS_TOWN, ACROSS_TOWN[0]], continue_straight=True).coordinates, 20, noise_m=3)
    points = (lap * 200)[:100_001]
    times = [
        f"2026-07-{1 + at // 86400:02}T{at // 3600 % 24:02}:{at // 60 % 60:02}:{at % 60:02}Z" for at in every(2, points)
    ]
    reply = server.post("/v1/match", json={"points": points[:-1], "times": times[:-1], "geometry": "polyline"}).json()
    assert len(reply["tracepoints"]) == 100_000
    assert sum(matching["distance_m"] for matching in reply["matchings"]) == approx(2e6, rel=0.01)
    refusal = server.post("/v1/match", json={"points": points})
    assert refusal.status_code == 413 and "100,001 points to match" in refusal.json()["detail"]
    assert server.post("/match/v1/driving", json={"coordinates": points}).json()["code"] == "TooBig"


def test_native_refusals(server, town_directory):
    assert server.post("/v1/match", json={"points": [[-30, 40], [0, 0]], "accuracy_m": 50}).json()["code"] == "no_match"
    with live_server(town_directory, max_trip_points=5) as strict:
        assert "6 stops to order" in strict.post("/v1/trip", json={"points": town_points(6)}).json()["detail"]


@pytest.mark.parametrize("count", [4, 40])
def test_a_native_trip_is_the_library_s(server, town, count):
    query = {"points": town_points(count), "roundtrip": False, "end": "last", "approaches": "curb"}
    reply, trip = TripReply.model_validate(server.post("/v1/trip", json=query).json()), town.trip(**query)
    assert (reply.order, reply.duration_s, reply.waypoints) == (trip.order, trip.duration_s, trip.waypoints)


def test_an_osrm_match_has_a_leg_between_each_two_points(server, town, trace):
    points = [*trace[:5], [0, 0], *trace[5:]]
    reply = ask(server, "match", points, "steps=true&annotations=true&overview=full&geometries=geojson&tidy=true")
    (matching,), tracepoints = reply["matchings"], reply["tracepoints"]
    assert tracepoints.pop(5) is None
    assert [(each["matchings_index"], each["waypoint_index"]) for each in tracepoints] == [
        (0, n) for n in range(len(trace))
    ]
    assert [leg["steps"][0]["maneuver"]["location"] for leg in matching["legs"]] == [
        each["location"] for each in tracepoints[:-1]
    ]
    assert sum(leg["distance"] for leg in matching["legs"]) == approx(town.match(points).matchings[0].distance_m)
    assert matching["confidence"] > 0.9


def test_osrm_s_waypoints_choose_the_legs(server, trace):
    last = len(trace) - 1
    reply = ask(server, "match", trace, f"waypoints=0;3;{last}&radiuses={listed([8] * len(trace))}")
    assert len(reply["matchings"][0]["legs"]) == 2
    assert [each["waypoint_index"] for each in reply["tracepoints"]] == [0, None, None, 1, *[None] * (last - 4), 2]
    assert ask(server, "match", [[0, 0], *trace], f"waypoints=0;{last + 1}")["code"] == "NoMatch"


def test_osrm_s_gaps_split_unless_ignored(server, trace):
    times = listed(time + 200 * (time > 100) for time in every(15, trace))
    split = ask(server, "match", trace, f"timestamps={times}")
    assert [each["waypoint_index"] for each in split["tracepoints"][6:8]] == [6, 0]
    assert len(split["matchings"]) == 2
    assert len(ask(server, "match", trace, f"timestamps={times}&gaps=ignore")["matchings"]) == 1
    assert ask(server, "match", trace, f"timestamps={times}&waypoints=0;{len(trace) - 1}")["code"] == "NoMatch"


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("", 0, None),
        ("destination=last", 6, None),
        ("source=first&destination=last", 0, 6),
        ("roundtrip=false&source=first", 0, None),
        ("roundtrip=false&destination=last&approaches=curb", None, 6),
        ("roundtrip=false", None, None),
    ],
)
def test_an_osrm_trip_has_its_waypoints_in_the_order_given(server, query, first, last):
    points = town_points(7)
    reply = ask(server, "trip", points, query + "&geometries=geojson")
    (trip,), waypoints = reply["trips"], reply["waypoints"]
    order = sorted(range(7), key=lambda stop: waypoints[stop]["waypoint_index"])
    assert first in (None, order[0]) and last in (None, order[-1])
    sequence = order if "roundtrip=false" in query else [*order, order[0]]
    approaches = f"&approaches={listed(['curb'] * len(sequence))}" * ("curb" in query)
    route = ask(server, "route", [points[stop] for stop in sequence], "continue_straight=false" + approaches)
    assert trip["legs"] == route["routes"][0]["legs"]

    # R's package takes the fields by position, and cuts the simplified line where it meets a waypoint exactly.
    assert list(waypoints[0])[:5] == ["waypoint_index", "trips_index", "location", "name", "distance"]
    assert all(waypoint["location"] in trip["geometry"]["coordinates"] for waypoint in waypoints)


def test_an_osrm_trip_names_the_coordinate_without_a_road(server):
    reply = ask(server, "trip", [*town_points(2), [0, 0]], "destination=last&radiuses=;;50")
    assert reply == {"code": "NoSegment", "message": "Could not find a matching segment for coordinate 2"}


def test_the_manual_s_fleet_is_planned_by_vroom(server, capsys):
    pytest.importorskip("vroom")
    manual = Path(__file__).parents[2].joinpath("docs", "trips.md").read_text()
    program, output = re.search(r"```python\n(import vroom.*?)```\s+```text\n(.*?)```", manual, re.DOTALL).groups()
    exec(program.replace("127.0.0.1:8000", server.url.removeprefix("http://")), {})
    assert capsys.readouterr().out == output
