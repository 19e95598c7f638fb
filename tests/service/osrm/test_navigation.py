"""What navigation apps ask of the dialect."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

from tests.support.directions import MOTORWAY, RAMP
from tests.support.drawn_map import DrawnMap
from tests.support.generators import GENERATORS, needs_generators
from tests.support.live_server import live_server

PICTURE = """
    a-----------b-----------c
                      d
                      |
                      e
                    f   h
                      g
                      |
                      i
"""
WAYS = {
    "ab": MOTORWAY | {"ref": "M1", "maxspeed": "70 mph", "turn:lanes": "none|slight_right"},
    "bc": MOTORWAY | {"ref": "M1"},
    "bde": RAMP | {"destination": "York;Leeds", "destination:ref": "A64", "maxspeed": "60"},
    "efghe": {"junction": "roundabout", "name": "Queen's Circus"},
    "gi": {"name": "Fish & <Chips> Lane"},
}
NAVIGATING = {
    "geometries": "polyline6",
    "overview": "full",
    "steps": "true",
    "annotations": "maxspeed,congestion",
    "voice_instructions": "true",
    "banner_instructions": "true",
    "voice_units": "metric",
    "roundabout_exits": "true",
    "language": "en-US",
    "access_token": "sesame",
}


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    nodes = {"b": {"highway": "motorway_junction", "ref": "14"}}
    return DrawnMap(tmp_path_factory.mktemp("navigation") / "map", PICTURE, WAYS, nodes=nodes, scale=2)


@pytest.fixture(scope="module")
def served(drawn):
    with live_server(drawn.directory, api_keys="sesame") as client:
        yield client


@pytest.fixture(scope="module")
def coordinates(drawn):
    return ";".join("{},{}".format(*drawn[name]) for name in "ai")


@pytest.fixture
def route(served, coordinates):
    def route(path="/route/v1/driving", **options):
        reply = served.get(f"{path}/{coordinates}", params={"steps": "true", "api_key": "sesame"} | options)
        return reply.raise_for_status().json()["routes"][0]

    return route


def steps_of(route):
    return route["legs"][0]["steps"]


def types_of(route):
    return [step["maneuver"]["type"] for step in steps_of(route)]


def test_roundabouts_keep_their_second_step_unless_it_is_declined(route):
    assert types_of(route()) == ["depart", "off ramp", "roundabout", "exit roundabout", "arrive"]
    assert types_of(route(roundabout_exits="false")) == ["depart", "off ramp", "roundabout", "arrive"]


def test_signs_and_lanes_are_in_osrm_s_shape_and_there_are_no_words_unless_asked(route):
    plain = route()
    _, leave, enter, *_ = steps_of(plain)
    assert (leave["exits"], leave["destinations"], enter["rotary_name"]) == ("14", "A64: York, Leeds", "Queen's Circus")
    assert leave["intersections"][0]["lanes"] == [
        {"indications": ["none"], "valid": False},
        {"indications": ["slight right"], "valid": True},
    ]
    assert not any(key in json.dumps(plain) for key in ("nstruction", "voiceLocale"))


def test_maplibre_s_request_by_get_and_as_a_form(served, coordinates):
    path = "/directions/v5/someone/driving-traffic"
    options = NAVIGATING | {"waypoint_names": ";Fish & Chips"}
    reply = served.get(f"{path}/{coordinates}", params=options).json()
    form = {name: value for name, value in options.items() if name != "access_token"} | {"coordinates": coordinates}
    assert served.post(f"{path}?access_token=sesame", data=form).json() == reply

    (route,) = reply["routes"]
    limits = route["legs"][0]["annotation"]
    assert route["voiceLocale"] == "en-US"
    assert limits["maxspeed"][:2] == [{"speed": 70, "unit": "mph"}, {"speed": 60, "unit": "km/h"}]
    assert limits["maxspeed"][-1] == {"unknown": True}
    assert len(limits["distance"]) == len(limits["congestion"]) == len(limits["maxspeed"])
    for said in (each for step in steps_of(route) for each in step["voiceInstructions"]):
        assert ElementTree.fromstring(said["ssmlAnnouncement"]).text == said["announcement"]


def test_an_access_token_is_a_key_that_yields_to_any_other(served, coordinates):
    target = f"/directions/v5/someone/driving/{coordinates}?access_token=pk.0"
    keys = [{}, {"X-API-Key": "sesame"}, {"Authorization": "Bearer sesame"}]
    assert [served.get(target, headers=headers).status_code for headers in keys] == [401, 200, 200]
    assert "sesame" not in json.dumps(served.log())


def test_a_phone_in_another_language_gets_english(route):
    german, swedish = route(language="de-DE"), route(language="sv-SE")
    assert (german["voiceLocale"], swedish["voiceLocale"]) == ("de-DE", "en")
    assert steps_of(german)[0]["maneuver"]["instruction"] == "Auf M1 Richtung Osten starten."
    assert steps_of(swedish)[0]["maneuver"]["instruction"] == "Head east on M1."


@needs_generators
@pytest.mark.parametrize("annotations", ["maxspeed,congestion", "true"])
def test_ferrostar_follows_a_route(served, coordinates, route, tmp_path, annotations):
    options = NAVIGATING | {"annotations": annotations}
    (tmp_path / "node_modules").symlink_to(GENERATORS / "node_modules")
    program = shutil.copy(Path(__file__).with_name("navigate.mjs"), tmp_path)
    url = f"{served.url}/route/v1/driving/{coordinates}?{urlencode(options)}"
    heard = json.loads(subprocess.check_output(["node", "--experimental-wasm-modules", program, url]))

    steps = steps_of(route(**options))
    assert heard["said"] == [each["announcement"] for step in steps for each in step["voiceInstructions"]]
    assert heard["shown"] == ["A64", "Fish & <Chips> Lane", "Arrive at your destination"]
    banner = heard["steps"][0]["visualInstructions"][-1]
    assert (banner["primaryContent"]["exitNumbers"], banner["secondaryContent"]["text"]) == (["14"], "York and Leeds")
    lanes = [(lane["directions"], lane["active"]) for lane in banner["subContent"]["laneInfo"]]
    assert lanes == [(["straight"], False), (["slight right"], True)]
    for step in heard["steps"][:-1]:  # It deals the annotations out by counting points.
        assert sum(json.loads(each)["distance"] for each in step["annotations"]) == pytest.approx(step["distance"])
