import pytest

from tests.support.directions import CROSS, EXIT, MOTORWAY, RAMP, named, said, steps


def exit_step(draw, ramp=(), junction=(), **options):
    ways = {"abc": MOTORWAY | {"ref": "M1"}, "bde": RAMP | dict(ramp), "ef": {"name": "Mill Road"}}
    town = draw(EXIT, ways, nodes={"b": {"highway": "motorway_junction"} | dict(junction)})
    return steps(town, "a", "f", **options)[1]


@pytest.mark.parametrize(
    ("ramp", "junction", "words"),
    [
        ({}, {"ref": "14"}, "exit 14 on the right towards Mill Road"),
        ({"junction:ref": "14B"}, {}, "exit 14B on the right towards Mill Road"),
        ({}, {"ref:left": "7A", "ref:right": "7B"}, "exit 7B on the right towards Mill Road"),
        ({}, {"name": "Hilltop", "exit_to": "York; Leeds"}, "the exit (Hilltop) on the right towards York and Leeds"),
        ({"destination": "York"}, {"name": "York", "exit_to": "Old"}, "the exit on the right towards York"),
        ({"destination": "York", "destination:ref": "A64"}, {}, "the exit on the right onto A64 towards York"),
        ({"destination:ref:to": "I 5", "destination": "York"}, {}, "the exit on the right towards I 5 and York"),
        ({"destination": "MA-Nord;-Süd"}, {}, "the exit on the right towards MA-Nord and Süd"),
        ({"destination": "Frankfurt a. M."}, {}, "the exit on the right towards Frankfurt a. M"),
        ({"destination": "A;B;C;D"}, {}, "the exit on the right towards A, B, and C"),
    ],
)
def test_an_exit_is_told_as_it_is_signed(draw, ramp, junction, words):
    assert exit_step(draw, ramp, junction).instruction == f"Take {words}."


def test_a_step_has_each_part_of_the_sign(draw):
    ramp = {"destination": "York;Leeds", "destination:ref": "A64;A1"}
    step = exit_step(draw, ramp, {"ref": "14", "name": "Hilltop"})
    parts = step.exit_number, step.exit_name, step.destination, step.destination_ref
    assert parts == ("14", "Hilltop", "York, Leeds", "A64;A1")


def test_those_who_stay_on_the_motorway_hear_nothing_of_an_exit(draw):
    town = draw(EXIT, {"abc": MOTORWAY, "bde": RAMP}, nodes={"b": {"highway": "motorway_junction", "ref": "14"}})
    assert said(town, "a", "c") == []


def test_a_destination_holds_in_its_own_direction(draw):
    signed = {"destination:forward": "South End", "destination:backward": "North End"}
    town = draw(CROSS, {"wx": {}, "nxs": signed})
    assert [steps(town, "w", end)[1].destination for end in "sn"] == ["South End", "North End"]
    town = draw(CROSS, {"wx": {}, "nxs": {"destination": "South End"}})
    assert [steps(town, "w", end)[1].destination for end in "sn"] == ["South End", ""]


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ({"ref": "IC 1;IC 23"}, "IC 1 and IC 23"),
        ({"ref": "I 83; US 322;PA 230"}, "I 83 and US 322"),
        ({"ref": "127"}, "route 127"),
        ({"ref": "B 37", "name": "River Road"}, "River Road"),
        ({"name": " Mill\n Lane "}, "Mill Lane"),
        ({"name": "{0} $road {"}, "{0} $road {"),
    ],
)
def test_a_road_is_called_as_a_person_would(draw, tags, words):
    assert said(draw(CROSS, {"wxe": {}, "xs": tags}), "w", "s") == [f"Turn right onto {words}."]


def test_stops_are_numbered_and_have_a_side(draw):
    town = draw("a-----b-----c-----d", named(abcd="Long"))
    legs = town.trip("a", town.at("b", north=15), town.at("c", north=-15), "d", steps=True).legs
    assert [(leg.steps[-1].instruction, leg.steps[-1].maneuver.modifier) for leg in legs] == [
        ("Arrive at stop 1, on the left.", "left"),
        ("Arrive at stop 2, on the right.", "right"),
        ("Arrive at your destination.", None),
    ]


def test_turning_round_at_a_stop_is_told(draw):
    legs = draw("a--P--Q--b", named(ab="Long")).trip("a", "P", "Q", "a", steps=True).legs
    assert [leg.steps[0].instruction for leg in legs] == [
        "Head east on Long.",
        "Head east on Long.",
        "Turn round and head west on Long.",
    ]
