"""The dialect writes its steps from arrays. They must be the library's."""

import json
from itertools import pairwise
from urllib.parse import urlencode

import pytest

from roadstar.query.budget import UNLIMITED
from roadstar_service.osrm.documents import match_document, routes_document, trip_document
from roadstar_service.osrm.translation import translate_match, translate_route, translate_trip
from roadstar_service.osrm.wire import read_call
from roadstar_service.rendering.json_text import to_json
from roadstar_service.settings import Settings
from tests.support.directions import CROSS, named
from tests.support.trips import town_points


def call(service, profile, points, query):
    path = f"/{service}/v1/{profile}/" + ";".join(f"{lon},{lat}" for lon, lat in points)
    return read_call({"method": "GET", "raw_path": path.encode(), "query_string": query.encode()}, b"", Settings())


def written_legs(router, points, query="", profile="car"):
    asked = translate_route(router._engine, call("route", profile, points, f"steps=true&{query}"))
    return json.loads(to_json(routes_document(router._engine.route(asked.query, UNLIMITED), asked.options)))["routes"][
        0
    ]["legs"]


def in_osrm_s_shape(step, *, has_words):
    turn = step.maneuver
    maneuver = {name: getattr(turn, name) for name in ("type", "location", "bearing_before", "bearing_after")}
    maneuver |= given(modifier=turn.modifier, exit=turn.exit, instruction=has_words and step.instruction)
    document = {name: getattr(step, name) for name in ("name", "mode", "driving_side", "geometry", "intersections")}
    document |= {"maneuver": maneuver, "duration": step.duration_s, "distance": step.distance_m}
    destinations = ": ".join(filter(None, [step.destination_ref.replace(";", ", "), step.destination]))
    return document | given(
        ref=step.ref, destinations=destinations, exits=step.exit_number, rotary_name=step.roundabout_name
    )


def given(**values):
    return {name: value for name, value in values.items() if value}


def assert_alike(written, legs, *, has_words=False):
    for ours, leg in zip(written, legs, strict=True):
        assert sum(step.pop("weight") for step in ours["steps"]) == pytest.approx(leg.cost, abs=0.01 * len(leg.steps))
        assert ours["steps"] == [in_osrm_s_shape(step, has_words=has_words) for step in leg.steps]


@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
@pytest.mark.parametrize("form", ["polyline", "polyline6", "geojson"])
@pytest.mark.parametrize("words", ["", "&language=en"])
def test_routes_through_the_town(town, profile, form, words):
    for start, end in pairwise(town_points(8)):
        points = [start, end, end, start]
        written = written_legs(town, points, f"geometries={form}&continue_straight=false{words}", profile)
        route = town.route(points, profile=profile, steps=True, roundabout_exits=True, geometry=form)
        assert_alike(written, route.legs, has_words=bool(words))


@pytest.mark.parametrize("name", ['"Quoted" \\ back', "Tab\tand\nline", "Straße 東 🚲", '"' * 250])
def test_any_text_stays_text(draw, name):
    town = draw(
        CROSS, named(wxe=name) | {"xs": dict.fromkeys(["name", "ref", "destination", "destination:ref"], f"{name};2")}
    )
    route = town.trip("w", "s", steps=True, geometry="polyline")
    assert route.legs[0].steps[1].destination.endswith(", 2")
    assert_alike(written_legs(town.router, [town["w"], town["s"]]), route.legs)


@pytest.mark.parametrize("time", [{}, {"depart_at": "2026-03-02T08:00"}])
def test_a_trip(town, time):
    points = town_points(5)
    asked = translate_trip(town._engine, call("trip", "car", points, urlencode({"steps": "true", **time})))
    (written,) = json.loads(to_json(trip_document(town._engine.trip(asked.query), asked)))["trips"]
    trip = town.trip(points, steps=True, roundabout_exits=True, geometry="polyline", **time)
    assert_alike(written["legs"], trip.legs)
    assert [leg.get("arrival") for leg in written["legs"]] == [
        leg.arrival and leg.arrival.isoformat() for leg in trip.legs
    ]


def test_a_matching_that_turns_round_in_mid_street(draw):
    town = draw("a-1-2-3-4-5-6-7-b", named(ab="Long"))
    points, engine = [town[name] for name in "1234565432"], town.router._engine
    asked = translate_match(engine, call("match", "car", points, "steps=true&waypoints=0;9"))
    (written,) = json.loads(to_json(match_document(engine.match(asked.query, UNLIMITED), asked.options)))["matchings"]
    (matching,) = town.router.match(points, steps=True, geometry="polyline").matchings
    assert [step.instruction for step in matching.legs[0].steps[1:-1]] == ["Make a U-turn to stay on Long."]
    assert_alike(written["legs"], matching.legs)
