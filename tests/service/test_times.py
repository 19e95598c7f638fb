"""Both dialects take a time, and give the library's answer."""

import pytest

from roadstar_service.native.schema import RouteReply
from tests.support.trips import ACROSS_TOWN, town_points

RUSH, NIGHT = "2027-03-01T08:00", "2027-03-01T03:00"
COORDINATES = ";".join(f"{lon},{lat}" for lon, lat in ACROSS_TOWN)
PAST_THE_SCHOOL = [[-29.9930, 40.0038], [-29.9810, 40.0036]]


def times_of(document):
    return document["departure"], document["arrival"]


@pytest.mark.parametrize("option", ["depart_at", "arrive_by"])
def test_a_route(server, town, option):
    route = town.route(ACROSS_TOWN, **{option: RUSH})
    expected = route.departure.isoformat(), route.arrival.isoformat()
    posted = server.post("/v1/route", json={"points": ACROSS_TOWN, option: RUSH}).json()
    RouteReply.model_validate(posted)
    start, end = COORDINATES.split(";")
    got = server.get(f"/v1/route?from={start}&to={end}&{option}=2027-03-01T11:00+01:00").json()
    (osrm,) = server.get(f"/route/v1/driving/{COORDINATES}?{option}={RUSH}").json()["routes"]
    for reply in (posted, got, osrm):
        assert times_of(reply) == times_of(reply["legs"][0]) == expected


def test_replies_without_a_time_have_none(server):
    posted = server.post("/v1/route", json={"points": ACROSS_TOWN}).json()
    (osrm,) = server.get(f"/route/v1/driving/{COORDINATES}").json()["routes"]
    assert not any("departure" in reply or "departure" in reply["legs"][0] for reply in (posted, osrm))


def test_tables_isochrones_and_trips(server, town):
    expected = town.table(ACROSS_TOWN, depart_at=RUSH).durations_s.tolist()
    assert server.post("/v1/table", json={"sources": ACROSS_TOWN, "depart_at": RUSH}).json()["durations_s"] == expected
    assert server.get(f"/table/v1/driving/{COORDINATES}?depart_at={RUSH}").json()["durations"] == expected
    assert expected != town.table(ACROSS_TOWN).durations_s.tolist()

    query = {"point": ACROSS_TOWN[0], "limits_s": [200]}
    areas = [server.post("/v1/isochrone", json=query | {"depart_at": time}).json() for time in (RUSH, NIGHT, None)]
    assert areas[0] != areas[1] == areas[2]

    trip = server.post("/v1/trip", json={"points": town_points(5), "depart_at": RUSH}).json()
    assert trip["arrival"] == town.trip(town_points(5), depart_at=RUSH).arrival.isoformat()
    (osrm,) = server.get(f"/trip/v1/driving/{COORDINATES}?depart_at={RUSH}").json()["trips"]
    assert osrm["departure"].startswith(RUSH)


def test_a_bad_time_is_named(server):
    native = server.post("/v1/route", json={"points": ACROSS_TOWN, "depart_at": "soon"})
    osrm = server.get(f"/route/v1/driving/{COORDINATES}?depart_at=soon")
    assert (native.status_code, osrm.status_code) == (422, 400)
    assert "depart_at" in native.json()["detail"] and "depart_at" in osrm.json()["message"]


def test_the_demo_town_has_a_rush_hour_and_a_school_street(town):
    rush, night = (town.route(ACROSS_TOWN, depart_at=time).duration_s for time in (RUSH, NIGHT))
    assert rush > 1.25 * night and night == town.route(ACROSS_TOWN).duration_s

    def passes_the_school(time):
        return "School Street" in [
            stretch.name for stretch in town.route(PAST_THE_SCHOOL, depart_at=time, details=True).legs[0].details
        ]

    assert (passes_the_school(NIGHT), passes_the_school(RUSH)) == (True, False)
