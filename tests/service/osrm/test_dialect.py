import pytest
from pytest import approx

from tests.support.live_server import live_server
from tests.support.trips import ACROSS_TOWN

TWO = "-30.02,40.012;-29.985,39.984"
THREE = "-30.02,40.012;-30.0003,40.0051;-29.985,39.984"


def route(server, query="", coordinates=TWO, profile="driving"):
    return server.get(f"/route/v1/{profile}/{coordinates}?{query}").json()["routes"][0]


def test_a_route_is_the_native_one(server):
    native, reply = (
        server.route(ACROSS_TOWN),
        server.get(f"/route/v1/driving/{TWO}.json?overview=full&geometries=geojson"),
    )
    ours = reply.json()["routes"][0]
    assert (ours["duration"], ours["distance"], ours["weight"], ours["geometry"]) == tuple(
        native[key] for key in ("duration_s", "distance_m", "cost", "geometry")
    )
    assert [waypoint["location"] for waypoint in reply.json()["waypoints"]] == [
        waypoint["location"] for waypoint in native["waypoints"]
    ]
    assert (reply.headers["content-type"], reply.headers["access-control-allow-origin"]) == ("application/json", "*")


@pytest.mark.parametrize(
    ("word", "profile"),
    [("car", "car"), ("cycling", "bike"), ("bicycle", "bike"), ("walk", "foot"), ("truck", "truck")],
)
def test_profile_words_find_their_profiles(server, word, profile):
    assert route(server, profile=word)["duration"] == server.route(ACROSS_TOWN, profile=profile)["duration_s"]


def test_every_way_of_writing_coordinates_reads_alike(server):
    expected = route(server)
    encoded = ["-30.02%2C40.012%3B-29.985%2C39.984", "-3002e-2,40.012;330.015,39.984", "polyline(_zesF~gfvD~mDwyE)"]
    assert [route(server, coordinates=text) for text in encoded] == [expected] * 3
    for coordinates in (ACROSS_TOWN, encoded[2]):
        body = {
            "coordinates": coordinates,
            "bearings": [None, [0, 180]],
            "radiuses": [None, "unlimited"],
            "steps": False,
            "format": "json",
        }
        assert server.post("/route/v1/driving", json=body).json()["routes"][0] == expected


def test_a_method_that_osrm_lacks_is_refused(server):
    reply = server.delete("/route/v1/driving/-30.02,40.012;-29.985,39.984")
    assert (reply.status_code, reply.headers["allow"]) == (405, "GET, HEAD, POST")


def test_overviews(server):
    lengths = [
        len(route(server, f"geometries=geojson&overview={kind}")["geometry"]["coordinates"])
        for kind in ("simplified", "full")
    ]
    assert lengths[0] < lengths[1]
    assert "geometry" not in route(server, "overview=false&steps=true")
    assert all(isinstance(leg["geometry"], str) for leg in route(server, "overview=by_legs", THREE)["legs"])


def test_annotations_cover_each_segment(server):
    best = route(server, "annotations=true&overview=full&geometries=geojson")
    annotation = best["legs"][0]["annotation"]
    segments = len(best["geometry"]["coordinates"]) - 1
    assert {len(annotation[name]) for name in ("duration", "distance", "speed", "weight", "datasources")} == {segments}
    assert len(annotation["nodes"]) == segments + 1
    turns_s = sum(server.route(ACROSS_TOWN, annotations=True)["legs"][0]["annotations"]["turn_durations_s"])
    assert sum(annotation["distance"]) == approx(best["distance"])
    assert sum(annotation["duration"]) + turns_s == approx(best["duration"])
    assert set(route(server, "annotations=speed,nodes")["legs"][0]["annotation"]) == {"speed", "nodes"}


def test_via_options(server):
    back_again = "-30.02,40.012;-30.0003,40.0051;-30.02,40.012"
    straight, turning = (
        route(server, f"continue_straight={value}", back_again)["distance"] for value in ("true", "false")
    )
    assert route(server, "", back_again)["distance"] == straight > turning
    assert [leg["distance"] for leg in route(server, "waypoints=0;2", back_again)["legs"]] == [straight]


def test_exclude_is_avoid(server):
    trip = [[-30.0369, 40.0], [-29.9631, 40.0]]
    avoiding = server.route(trip, avoid={"classes": ["toll", "ferry"]})["distance_m"]
    assert (
        route(server, "exclude=toll,ferry", "-30.0369,40;-29.9631,40")["distance"]
        == avoiding
        != server.route(trip)["distance_m"]
    )


def test_table_options(server):
    whole = server.get(f"/table/v1/driving/{THREE}?annotations=duration,distance").json()
    part = server.get(f"/table/v1/driving/{THREE}?sources=2;0&destinations=1&scale_factor=2&skip_waypoints=true").json()
    assert part == {"code": "Ok", "durations": [[2 * whole["durations"][row][1]] for row in (2, 0)]}
    assert whole["distances"][0][2] == route(server)["distance"]
    assert len(whole["sources"]) == len(whole["destinations"]) == 3


def test_nearest_gives_roads_with_their_nodes(server):
    waypoints = server.get("/nearest/v1/driving/-30,40?number=3").json()["waypoints"]
    assert [len(waypoint["nodes"]) for waypoint in waypoints] == [2, 2, 2]


def test_islands_and_a_single_profile(draw):
    town = draw("a---b               c---d", ["ab", "cd"], profile="foot")
    coordinates = ";".join(f"{lon},{lat}" for lon, lat in (town["a"], town.at("d", north=300)))
    with live_server(town.directory) as server:
        assert server.get(f"/route/v1/anything/{coordinates}").json()["code"] == "NoRoute"
        assert server.get(f"/trip/v1/anything/{coordinates}").json()["code"] == "NoTrips"
        assert server.get(f"/table/v1/driving/{coordinates}").json()["durations"] == [[0, None], [None, 0]]
        for kind, metres in (("input", 670.8), ("snapped", 600)):
            table = server.get(f"/table/v1/driving/{coordinates}?fallback_speed=10&fallback_coordinate={kind}").json()
            assert table["fallback_speed_cells"] == [[0, 1], [1, 0]]
            assert table["durations"][0][1] == approx(metres / 10, abs=0.1)


@pytest.mark.parametrize(
    ("target", "code"),
    [
        ("/route/v1/driving", "InvalidUrl"),
        (f"/drive/v1/driving/{TWO}", "InvalidService"),
        (f"/route/v2/driving/{TWO}", "InvalidVersion"),
        ("/route/v1/driving/-30,40", "InvalidOptions"),
        (f"/route/v1/driving/{TWO}?radiuses=5", "InvalidOptions"),
        (f"/route/v1/driving/{TWO}?bearings=400,5;", "InvalidOptions"),
        (f"/table/v1/driving/{TWO}?sources=2", "InvalidOptions"),
        (f"/table/v1/driving/{TWO}?fallback_speed=0", "InvalidOptions"),
        ("/route/v1/driving/here;there", "InvalidQuery"),
        ("/route/v1/driving/polyline(_)", "InvalidQuery"),
        (f"/route/v1/driving/{TWO}?steps=yes", "InvalidQuery"),
        (f"/table/v1/driving/{TWO}?steps=true", "InvalidQuery"),
        ("/route/v1/driving/-30,95;-30,40", "InvalidValue"),
        (f"/route/v1/driving/{TWO}?exclude=hills", "InvalidValue"),
        (f"/route/v1/driving/{THREE}?waypoints=0;1", "InvalidValue"),
        (f"/route/v1/sailing/{TWO}", "InvalidValue"),
        ("/route/v1/driving/0,0;-30,40?radiuses=10;10", "NoSegment"),
        (f"/route/v1/driving/{TWO}?alternatives=4", "TooBig"),
        ("/nearest/v1/driving/-30,40?number=101", "TooBig"),
        ("/match/v1/driving/-30,40", "InvalidOptions"),
        (f"/match/v1/driving/{TWO}?timestamps=1", "InvalidOptions"),
        (f"/match/v1/driving/{TWO}?timestamps=1.5;2", "InvalidQuery"),
        (f"/match/v1/driving/{TWO}?timestamps=2;1", "InvalidValue"),
        (f"/match/v1/driving/{TWO}?gaps=mind", "InvalidQuery"),
        (f"/match/v1/driving/{THREE}?waypoints=0;1", "InvalidValue"),
        ("/match/v1/driving/0,0;0,1", "NoSegment"),
        ("/match/v1/driving/0,0;-30,40?radiuses=5;50", "NoMatch"),
        ("/trip/v1/driving/-30,40", "InvalidOptions"),
        (f"/trip/v1/driving/{TWO}?source=last", "InvalidQuery"),
        (f"/trip/v1/driving/{TWO}?alternatives=true", "InvalidQuery"),
        ("/tile/v1/driving/tile(1,2,13).mvt", "NotImplemented"),
    ],
)
def test_errors(server, target, code):
    reply = server.get(target)
    assert (reply.status_code, reply.json()["code"], reply.headers["access-control-allow-origin"]) == (400, code, "*")
    assert reply.json()["message"]
