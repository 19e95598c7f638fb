import pytest

TOWN = "-30.05,39.96,-29.95,40.04"


def point_count(features):
    return sum(len(line) for feature in features for line in feature["geometry"]["coordinates"])


def test_a_smaller_picture_has_fewer_points(town_server):
    small, large = (town_server.get("/v1/roads", params={"bbox": TOWN, "width_px": px}).json() for px in (50, 5000))
    assert 0 < point_count(small["features"]) < point_count(large["features"]) / 2


def test_traffic_shows_without_the_admin_token_and_follows_each_change(town_server, set_traffic):
    def conditions(**options):
        reply = town_server.get("/v1/roads", params={"bbox": TOWN, "traffic_only": True, **options}).json()
        return [feature["properties"]["traffic"] for feature in reply["features"]]

    trip = {"points": town_server.get("/v1/info").json()["example"], "details": True}
    stretch = max(town_server.post("/v1/route", json=trip).json()["legs"][0]["details"], key=lambda s: s["distance_m"])
    usual_kmh = 3.6 * stretch["distance_m"] / stretch["duration_s"]
    assert conditions() == []
    for share, expected in (0, ["closed"]), (0.2, ["jammed"]), (0.65, ["slow"]), (2, []):
        set_traffic({"way": stretch["way_id"], "direction": stretch["direction"], "kmh": share * usual_kmh})
        assert conditions() == expected
        assert conditions(profile="bike") == []


@pytest.mark.parametrize(
    ("bbox", "count"),
    [("179.99,-16.01,-179.99,-15.99", 1), ("179.9995,-16.001,179.9999,-15.999", 1), ("179.99,10,-179.99,11", 0)],
)
def test_a_road_across_the_antimeridian_is_found(awkward_server, bbox, count):
    reply = awkward_server.get("/v1/roads", params={"bbox": bbox, "api_key": "sesame"})
    assert len(reply.json()["features"]) == count


def test_roads_need_the_api_key_and_the_page_does_not(awkward_server):
    assert awkward_server.get("/v1/roads", params={"bbox": TOWN}).status_code == 401
    assert awkward_server.get("/").status_code == 200


@pytest.mark.parametrize("bbox", ["-180,-90,180,90", "-30,40,-30,40", "180,90,-180,90", "0,0,1e-300,0"])
def test_any_box_on_earth_is_answered(town_server, bbox):
    assert town_server.get("/v1/roads", params={"bbox": bbox}).json()["complete"]


@pytest.mark.parametrize("bbox", ["", "1,2,3", "a,b,c,d", "nan,0,1,1", "0,5,1,4", "0,0,181,1"])
def test_a_bad_box_is_refused_by_name(town_server, bbox):
    reply = town_server.get("/v1/roads", params={"bbox": bbox})
    assert (reply.status_code, reply.json()["detail"][:5]) == (422, "bbox:")


def test_the_endpoint_is_documented(town_server):
    parameters = town_server.get("/openapi.json").json()["paths"]["/v1/roads"]["get"]["parameters"]
    assert {each["name"] for each in parameters} == {"profile", "bbox", "width_px", "traffic_only"}


def test_roads_and_info_tell_the_version_of_the_traffic_and_of_the_graph(town_server, set_traffic):
    def versions():
        replies = town_server.get("/v1/roads", params={"bbox": "0,0,1,1"}), town_server.get("/v1/info")
        return {(reply.json()["build"], reply.json()["traffic_version"]) for reply in replies}

    ((build, before),) = versions()
    version = set_traffic({"way": 1, "kmh": 5}).json()["version"]
    assert version > before
    assert versions() == {(build, version)}
