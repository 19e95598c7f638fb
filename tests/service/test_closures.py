"""What both dialects say of closures."""

import pytest
from pytest import approx

from roadstar_service.native import schema
from tests.support.drawn_map import DrawnMap
from tests.support.live_server import ADMIN, live_server


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    picture = """
        a---b---c---d---e---f---g
        |               |
        h---------------i
    """
    ways = {"abcde": {}, "ahie": {}, "ef": {"toll": "yes"}, "fg": {}}
    return DrawnMap(tmp_path_factory.mktemp("closures") / "map", picture, ways)


@pytest.fixture(scope="module")
def server(town):
    with live_server(town.directory, admin_token="sesame") as client:
        yield client


def coordinates(town, names):
    return ";".join("{},{}".format(*town[name]) for name in names)


def test_native_replies_carry_warnings_and_class_distances(server, town):
    avoid = {"classes": ["toll"]}
    plain = server.route([town["a"], town["g"]])
    assert (plain["warnings"], plain["class_distances_m"]["toll"]) == ([], approx(100, abs=0.1))
    replies = {
        schema.RouteReply: server.route([town["g"], town["a"]], avoid=avoid),
        schema.TableReply: server.post("/v1/table", json={"sources": [town["g"], town["a"]], "avoid": avoid}).json(),
        schema.IsochroneReply: server.post(
            "/v1/isochrone", json={"point": town["g"], "limits_s": [9], "avoid": avoid}
        ).json(),
    }
    for model, reply in replies.items():
        (warning,) = model.model_validate(reply).warnings
        assert (warning.code, warning.index) == ("cut_off", 0)
        assert "the avoided class toll" in warning.detail


def test_osrm_replies_gain_warnings_only_when_there_are_some(server, town):
    assert "warnings" not in server.get(f"/route/v1/driving/{coordinates(town, 'ag')}").json()
    route = server.get(f"/route/v1/driving/{coordinates(town, 'ag')}?exclude=toll").json()
    table = server.get(f"/table/v1/driving/{coordinates(town, 'gab')}?exclude=toll&sources=1;2&destinations=0").json()
    nearest = server.get(f"/nearest/v1/driving/{coordinates(town, 'g')}?exclude=toll").json()
    assert [[warning["index"] for warning in reply["warnings"]] for reply in (route, table, nearest)] == [[1], [0], [0]]


def test_segments_are_closed_timed_and_drawn_by_themselves(server, town):
    server.put("/v1/traffic", json={"speeds": town.speeds(bc=0, cb=0, de=5)}, headers=ADMIN).raise_for_status()
    try:
        route = server.get(f"/route/v1/driving/{coordinates(town, 'ce')}?annotations=speed").json()["routes"][0]
        drawn = server.get("/v1/roads?bbox=9.99,49.99,10.01,50.01&traffic_only=true&width_px=20000").json()["features"]
        nearest = server.get("/v1/nearest?point={},{}".format(*town.at("b", east=70))).json()
    finally:
        server.delete("/v1/traffic", headers=ADMIN).raise_for_status()
    assert route["legs"][0]["annotation"]["speed"] == [6.9, 1.4]
    lines = {feature["properties"]["traffic"]: feature["geometry"]["coordinates"] for feature in drawn}
    assert lines == {"closed": [[list(town["b"]), list(town["c"])]], "jammed": [[list(town["d"]), list(town["e"])]]}
    assert nearest["waypoints"][0]["location"] == list(town["c"])
    assert "a traffic closure" in nearest["warnings"][0]["detail"]
