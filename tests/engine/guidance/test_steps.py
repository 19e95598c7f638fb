import pytest
from pytest import approx

from tests.support.drawn_map import ONEWAY
from tests.support.trips import town_points


def named(**names):
    return {nodes: {"name": name} for nodes, name in names.items()}


def said(town, *trip, **options):
    return [step.instruction for step in town.trip(*trip, steps=True, **options).legs[0].steps[1:-1]]


CROSS = """
        n
        |
    w---x---e
        |
        s
"""


def test_turns_at_a_crossroads(draw):
    town = draw(CROSS, named(wx="High Street", xe="High Street", nxs="Mill Lane"))
    depart, turn, arrive = town.trip("w", "n", steps=True).legs[0].steps
    assert [step.instruction for step in (depart, turn, arrive)] == [
        "Head east on High Street.",
        "Turn left onto Mill Lane.",
        "Arrive at your destination.",
    ]
    assert (turn.maneuver.type, turn.maneuver.modifier, turn.maneuver.bearing_before, turn.maneuver.bearing_after) == (
        "turn",
        "left",
        90,
        0,
    )
    assert turn.intersections == [
        {
            "location": list(town["x"]),
            "bearings": [0, 90, 180, 270],
            "entry": [True, True, True, False],
            "in": 3,
            "out": 0,
        }
    ]
    assert said(town, "w", "s") == ["Turn right onto Mill Lane."]
    assert said(town, "w", "e") == []


def test_a_bend_with_no_choice_is_not_a_turn(draw):
    picture = "a---b\n    |\n    c---d"
    assert said(draw(picture, named(ab="Zigzag", bc="Zigzag", cd="Zigzag")), "a", "d") == []
    assert said(draw(picture, named(ab="Zig", bcd="Zag")), "a", "d") == ["Continue onto Zag."]


def test_a_road_that_keeps_its_name_is_one_step_unless_it_turns_off_itself(draw):
    town = draw(
        "a---b---c---d\n    |   |\n    e   f",
        {"ab": {"name": "Long"}, "bc": {"name": "Long", "bridge": "yes"}, "cf": {"name": "Long"}}
        | named(be="Side", cd="Other"),
    )
    assert said(town, "a", "f") == ["Turn right to stay on Long."]


def test_the_end_of_a_road(draw):
    assert said(draw(CROSS, named(wx="Stem", nxs="Top")), "w", "s") == ["Turn right at the end of the road onto Top."]


def test_a_fork(draw):
    town = draw("                c\na-------b\n                d", named(ab="Stem", bc="North", bd="South"))
    assert said(town, "a", "c") + said(town, "a", "d") == [
        "Keep left at the fork onto North.",
        "Keep right at the fork onto South.",
    ]


@pytest.mark.parametrize(("end", "number", "word"), [("s", 1, "first"), ("e", 2, "second"), ("n", 3, "third")])
def test_roundabout_exits_are_counted_without_entries(draw, end, number, word):
    picture = """
              n
              |
              d
        w---a   c---e
             f b
            g  |
               s
    """
    ways = {"afbcda": {"junction": "roundabout"}, "gf": ONEWAY, "wa": {}} | named(bs="s", ce="e", dn="n")
    _, enter, leave, _ = draw(picture, ways).trip("w", end, steps=True).legs[0].steps
    assert (enter.maneuver.type, enter.maneuver.exit, leave.maneuver.type) == ("roundabout", number, "exit roundabout")
    assert enter.instruction == f"At the roundabout, take the {word} exit onto {end}."


def test_ramps_and_a_merge(draw):
    picture = """
        a-----------b-----------c-----------d

        e---f                           g
            |
            h
    """
    link = {"highway": "motorway_link"} | ONEWAY
    ways = {
        "abcd": {"highway": "motorway", "ref": "M1"},
        "efh": {},
        "fb": link,
        "cg": link | {"destination": "Docks;Airport"},
    }
    assert said(draw(picture, ways), "e", "g") == [
        "Take the ramp on the left.",
        "Merge onto M1.",
        "Take the exit on the right towards Docks, Airport.",
    ]


def test_a_ferry_and_pushing_change_the_mode(draw):
    ways = {
        "ab": {},
        "bc": {"route": "ferry", "name": "Crossing"},
        "cd": {"name": "Quay"},
        "de": {"highway": "footway"},
    }
    steps = draw("a---b---c---d---e", ways, profile="bike").trip("a", "e", steps=True).legs[0].steps
    assert [step.mode for step in steps] == ["cycling", "ferry", "cycling", "pushing bike", "pushing bike"]
    assert steps[1].instruction == "Take the ferry (Crossing)."


def test_turning_round_is_a_step_at_a_dead_end_and_one_step_across_a_reservation(draw):
    assert said(draw("a-P-b", named(ab="Close")), "a", "P", "a", pass_through=[1]) == [
        "Make a U-turn to stay on Close."
    ]
    ways = {"abx": {"name": "Wide"} | ONEWAY, "ycd": {"name": "Wide"} | ONEWAY, "bc": {}}
    assert said(draw("d-------c---y\na-------b---x", ways, scale=0.3), "a", "d") == ["Make a U-turn to stay on Wide."]


@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
def test_steps_details_and_annotations_each_add_up_to_the_route(town, profile):
    stops = town_points(30)
    route = town.route(
        [stops[0], *stops], steps=True, details=True, annotations=True, profile=profile, continue_straight=True
    )
    line = route.geometry["coordinates"]
    for leg in route.legs:
        for parts in (leg.steps, leg.details):
            assert (sum(part.distance_m for part in parts), sum(part.duration_s for part in parts)) == approx(
                (leg.distance_m, leg.duration_s)
            )
        assert sum(leg.annotations.distances_m) == approx(leg.distance_m)
        assert all(step.geometry["coordinates"][0] == step.maneuver.location for step in leg.steps)
        assert line[leg.details[-1].to_index] == leg.steps[-1].maneuver.location
        for crossing in (each for step in leg.steps[1:-1] for each in step.intersections):
            assert crossing["entry"][crossing["out"]] and crossing["bearings"] == sorted(crossing["bearings"])


def test_details_name_each_way(draw):
    town = draw("a---b---c---d", {"abc": {"maxspeed": "30 mph", "toll": "yes"}, "dc": {"highway": "primary_link"}})
    first, second = town.trip("a", "d", details=True).legs[0].details
    assert (first.way_id, first.classes, first.to_index) == (1, ["toll"], 2)
    assert (first.road_class, first.speed_limit_kmh) == ("residential", 48.3)
    assert (second.way_id, second.direction) == (2, "backward")
    assert (second.road_class, second.speed_limit_kmh) == ("primary", None)
