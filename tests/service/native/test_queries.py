import json
import re

import numpy as np
import pytest

from roadstar_service.native import schema
from tests.support.live_server import ADMIN
from tests.support.trips import ACROSS_TOWN, town_points

TRIP = "from=-30.02,40.012&to=-29.985,39.984"


def test_the_printed_curl_line_works(server):
    assert server.get(re.search(r"curl '(.*)'", server.banner)[1]).json()["distance_m"] > 500


def test_preferences_and_hills(server, town):
    up_the_hill = [(-30.0, 40.0), (-29.9865, 40.0135)]
    zone = {"type": "Polygon", "coordinates": [[[-29.996, 40.002], [-29.99, 40.002], [-29.993, 40.01]]]}
    options = {"profile": "bike", "elevation": True, "discourage": {"areas": [{"area": zone, "factor": 4}]}}
    reply, route = server.route(up_the_hill, **options), town.route(up_the_hill, **options)
    schema.RouteReply.model_validate(reply)
    assert (reply["cost"], reply["elevations_m"]) == (route.cost, route.elevations_m.tolist())
    assert len(reply["elevations_m"]) == len(reply["geometry"]["coordinates"])
    assert reply["ascent_m"] - reply["descent_m"] == pytest.approx(80, abs=4)
    assert "<ele>" in server.get(f"/v1/route.gpx?{TRIP}").text


def test_post_get_and_router_agree(server, town):
    posted = server.route(ACROSS_TOWN, heuristic="landmarks", profile="bike", steps=True)
    assert server.get(f"/v1/route?{TRIP}&heuristic=landmarks&profile=bike&steps=true").json() == posted
    route = town.route(ACROSS_TOWN, heuristic="landmarks", profile="bike")
    assert [posted[key] for key in ("duration_s", "distance_m", "cost", "geometry")] == [
        route.duration_s,
        route.distance_m,
        route.cost,
        route.geometry,
    ]
    assert posted["search"] == {
        "algorithm": "astar",
        "heuristic": "landmarks",
        "settled": route.search.settled,
        "bound": 1,
    }


def test_a_search_too_long_for_the_event_loop_still_answers(server):
    trip = [[-30.02, 40.016], [-29.98, 39.984]] * 3
    assert server.route(trip, algorithm="dijkstra")["cost"] == server.route(trip)["cost"]


def test_replies_match_their_schemas(server):
    everything = {"steps": True, "details": True, "annotations": True, "trace": True, "alternatives": 2}
    schema.RouteReply.model_validate(server.route(ACROSS_TOWN, **everything))
    schema.NearestReply.model_validate(server.get("/v1/nearest?point=-30,40&count=3").json())
    schema.InfoReply.model_validate(server.get("/v1/info").json())
    schema.TableReply.model_validate(server.post("/v1/table", json={"sources": ACROSS_TOWN}).json())
    schema.IsochroneReply.model_validate(
        server.post("/v1/isochrone", json={"point": [-30, 40], "limits_m": [300]}).json()
    )


def test_a_table_that_is_not_strict_has_null_for_a_point_with_no_road(server, town):
    query = {"sources": [ACROSS_TOWN[0], [0, 0]], "destinations": ACROSS_TOWN[1:], "walk_kmh": 4}
    assert server.post("/v1/table", json=query).json()["code"] == "no_road_nearby"
    reply = server.post("/v1/table", json=query | {"strict": False}).json()
    schema.TableReply.model_validate(reply)
    driven = town.route(ACROSS_TOWN)
    walked_s = sum(waypoint.distance_m for waypoint in driven.waypoints) / (4 / 3.6)
    assert reply["durations_s"] == [[pytest.approx(driven.duration_s + walked_s, abs=0.1)], [None]]
    assert reply["sources"][1] is None
    assert [(each["code"], each["index"]) for each in reply["warnings"]] == [("no_road_nearby", 1)]


def test_a_large_table_arrives_whole_with_null_where_there_is_no_route(server, town):
    query = {"sources": town_points(260), "destinations": town_points(250, 1), "avoid": {"classes": ["ferry"]}}
    query["avoid"]["areas"] = [
        {"type": "Polygon", "coordinates": [[[-30.1, 40.0], [-29.9, 40.0], [-29.9, 40.0005], [-30.1, 40.0005]]]}
    ]
    reply, table = server.post("/v1/table", json=query).json(), town.table(**query)
    assert None in reply["durations_s"][0]
    np.testing.assert_array_equal(np.array(reply["durations_s"], float), table.durations_s)
    np.testing.assert_array_equal(np.array(reply["distances_m"], float), table.distances_m)


def test_the_examples_in_the_openapi_document_work(town_server):
    tried = 0
    for path, operations in town_server.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            parameters = {
                each["name"]: each["example"] for each in operation.get("parameters", []) if "example" in each
            }
            contents = operation.get("requestBody", {}).get("content", {})
            for body in [content["example"] for content in contents.values()] or [""]:
                text = body if isinstance(body, str) else json.dumps(body)
                reply = town_server.request(method, path, content=text, params=parameters, headers=ADMIN)
                assert reply.status_code == 200, (path, reply.text)
                assert path != "/v1/traffic" or not body or reply.json()["applied"] == 1
                tried += 1
    assert tried >= 16
    town_server.delete("/v1/traffic", headers=ADMIN)


@pytest.mark.parametrize(
    ("method", "target", "body", "status", "code", "words"),
    [
        (
            "POST",
            "/v1/route",
            b'{"points": [[-30, 40], [-30, 40]], "speed": 1}',
            422,
            "invalid_request",
            "speed: unknown field",
        ),
        (
            "POST",
            "/v1/route",
            b'{"points": [[-30, 40]]}',
            422,
            "invalid_request",
            "points: List should have at least 2",
        ),
        ("POST", "/v1/route", b'{"points": [[-30, 40], [NaN, 40]]}', 422, "invalid_request", "points[1]"),
        ("POST", "/v1/route", b'{"points": [[-30, 40], [0, 0]]}', 422, "no_road_nearby", "points[1]"),
        ("POST", "/v1/route", b"{", 422, "invalid_request", "Invalid JSON"),
        ("POST", "/v1/route", b"\xff", 422, "invalid_request", "Invalid JSON"),
        ("POST", "/v1/route", b"", 422, "invalid_request", "Invalid JSON"),
        ("GET", "/v1/route?from=-30,40", None, 422, "invalid_request", "to: Field required"),
        ("GET", f"/v1/route?{TRIP}&to=1,2", None, 422, "invalid_request", "to: given more than once"),
        ("GET", f"/v1/route?{TRIP}&metric=%ff", None, 422, "invalid_request", "metric"),
        ("GET", "/v1/nearest?point=-30,40&count=0", None, 422, "invalid_request", "count"),
        ("POST", "/v1/isochrone", b'{"point": [-30, 40]}', 422, "invalid_request", "limits_s"),
        ("GET", "/v1/traffic", None, 401, "unauthorized", "ROADSTAR_ADMIN_TOKEN"),
        ("GET", "/v1/table", None, 405, "method_not_allowed", "GET /v1/table"),
        ("DELETE", "/route/v1/car/0,0;1,1", None, 405, "method_not_allowed", "DELETE /route/v1"),
        ("GET", "/v2", None, 404, "not_found", "GET /v2"),
    ],
)
def test_errors_are_problem_documents(server, method, target, body, status, code, words):
    reply = server.request(method, target, content=body)
    assert (reply.status_code, reply.headers["content-type"]) == (status, "application/problem+json")
    problem = schema.Problem.model_validate(reply.json())
    assert (problem.status, problem.code) == (status, code)
    assert words in problem.detail


def test_get_takes_a_heading_and_the_options_of_directions(server, town):
    options = {"language": "fr", "voice_instructions": True, "roundabout_exits": True}
    start, end = (f"{lon},{lat}" for lon, lat in ACROSS_TOWN)
    said = []
    for heading in (0, 90, 180, 270):
        reply = server.get("/v1/route", params={"from": start, "to": end, "heading": heading} | options).json()
        said.append([step["instruction"] for step in reply["legs"][0]["steps"]])
        expected = town.route(ACROSS_TOWN, heading=heading, **options)
        assert said[-1] == [step.instruction for step in expected.legs[0].steps]
    assert len({instructions[0] for instructions in said}) > 1


def test_a_route_and_a_trip_as_gpx(server, town):
    start, end = (f"{lon},{lat}" for lon, lat in ACROSS_TOWN)
    reply = server.get("/v1/route.gpx", params={"from": start, "to": end, "steps": True})
    assert reply.headers["content-type"] == "application/gpx+xml"
    assert reply.text == town.route(ACROSS_TOWN, steps=True).to_gpx()
    assert server.post("/v1/route.gpx", json={"points": ACROSS_TOWN, "steps": True}).text == reply.text
    assert server.post("/v1/trip.gpx", json={"points": ACROSS_TOWN}).text == town.trip(ACROSS_TOWN).to_gpx()
    refused = server.post("/v1/route.gpx", json={"points": ACROSS_TOWN, "geometry": "none"})
    assert (refused.status_code, refused.json()["code"]) == (422, "invalid_request")
