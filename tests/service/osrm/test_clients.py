"""What real clients send, and what they need back."""

import json

import numpy as np
import pytest
import routingpy

from roadstar.graph.shapes import SHAPE, polyline_of
from tests.support.trips import ACROSS_TOWN, town_points


def written(points):
    return ";".join(f"{lon:.9f},{lat:.9f}" for lon, lat in points)


def test_routingpy(server, town):
    client, points = routingpy.OSRM(base_url=server.url), town_points(3)
    options = {"radiuses": [500, 500], "bearings": [[0, 180], [0, 180]], "overview": "full", "steps": True}
    directions = client.directions(ACROSS_TOWN, profile="driving", geometries="polyline6", **options)
    assert np.allclose(directions.geometry, town.route(ACROSS_TOWN).coordinates, atol=1e-6)
    assert len(client.directions(ACROSS_TOWN, profile="cycling", alternatives=2)) > 1
    assert (
        client.matrix(points, profile="walking", sources=[0, 1]).distances
        == town.table(points[:2], points, profile="foot").distances_m.tolist()
    )
    assert client.directions([[5e-05, 13], ACROSS_TOWN[1]], profile="driving").distance > 0
    with pytest.raises(routingpy.exceptions.RouterApiError):
        client.directions([[0, 0], [1, 1]], profile="driving", radiuses=[1, 1])


def test_leaflet_routing_machine(server):
    points = written([[-30.02, 40.0165], [329.999, 40.022], [-29.97, 39.999]])
    reply = server.get(f"/route/v1/driving/{points}?&overview=false&alternatives=true&steps=true&hints=;;").json()
    legs = reply["routes"][0]["legs"]
    steps = [step for leg in legs for step in leg["steps"]]
    assert len(legs) == 2 and all(leg["summary"] for leg in legs)
    assert all(step["geometry"] for step in steps)
    assert all("modifier" in step["maneuver"] for leg in legs for step in leg["steps"][1:-1])
    assert {"exit" in step["maneuver"] for step in steps if step["maneuver"]["type"] == "roundabout"} == {True}


def as_vroom_asks(server, target):
    head, body = server.raw(f"GET {target} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: */*\r\nConnection: close\r\n\r\n")
    assert "{" not in head and "}" not in head and "chunked" not in head
    assert f"content-length: {len(body)}" in head
    return json.loads(body)


def test_vroom_gets_a_leg_for_each_pair_of_stops_in_a_url_past_64_kb(server):
    stops = [point for point in town_points(1400) for _ in "12"]
    reply = as_vroom_asks(
        server, f"/route/v1/car/{written(stops)}?alternatives=false&steps=false&overview=full&continue_straight=false"
    )
    assert len(reply["routes"][0]["legs"]) == len(stops) - 1


def test_vroom_reads_which_stop_has_no_road(server):
    stops = [*town_points(3), [0, 0]]
    reply = as_vroom_asks(
        server,
        f"/table/v1/car/{written(stops)}?annotations=duration,distance&sources=3;0&radiuses=" + ";".join(["35000"] * 4),
    )
    assert reply == {"code": "NoSegment", "message": "Could not find a matching segment for coordinate 3"}


def test_pyvroom_solves_a_delivery_problem(server, town):
    vroom = pytest.importorskip("vroom")
    depot, *stops = town_points(7)
    problem = vroom.Input(
        servers={"car": f"{server.base_url.host}:{server.base_url.port}"}, router=vroom._vroom.ROUTER.OSRM
    )
    problem.add_vehicle(vroom.Vehicle(1, start=tuple(depot), end=tuple(depot)))
    problem.add_job([vroom.Job(number, location=tuple(stop)) for number, stop in enumerate(stops)])
    problem.set_geometry()
    solution = problem.solve(exploration_level=2, nb_threads=1)
    tour = [depot, *(stops[int(number)] for number in solution.routes.query("type == 'job'")["id"]), depot]
    assert solution.summary.unassigned == 0
    assert solution.summary.duration == pytest.approx(town.route(tour).duration_s, abs=4)


def test_r_sends_a_raw_question_mark_and_points_far_off_the_map(server):
    points = np.array([[-30, 40], [-30, 40.01], *([-30 + step / 50, 40.01] for step in range(1, 450))])
    shape = np.zeros(len(points), SHAPE)
    shape["lon"], shape["lat"] = np.rint(points.T * 1e7)
    for precision in ("polyline", "polyline6"):
        text = polyline_of(shape, precision)
        assert "?" in text
        reply = as_vroom_asks(
            server, f"/table/v1/driving/{precision}({text})?sources=0&destinations=" + ";".join(map(str, range(1, 451)))
        )
        assert len(reply["durations"][0]) == 450 and None not in reply["durations"][0]
