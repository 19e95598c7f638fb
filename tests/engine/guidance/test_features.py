"""What walkers and cyclists hear of."""

import pytest

from tests.support.directions import CROSS, PATH, named, said, steps

LINE = "a---b-c---d"


@pytest.mark.parametrize(
    ("tags", "there", "back"),
    [
        ({"highway": "steps"}, "Take the stairs.", "Take the stairs."),
        ({"highway": "steps", "incline": "up"}, "Go up the stairs.", "Go down the stairs."),
        ({"highway": "steps", "incline": "-30%"}, "Go down the stairs.", "Go up the stairs."),
        ({"highway": "steps", "conveying": "yes"}, "Take the escalator.", "Take the escalator."),
        (PATH | {"footway": "crossing"}, "Cross the road.", "Cross the road."),
    ],
)
def test_a_feature_is_told_even_where_there_is_no_choice(draw, tags, there, back):
    town = draw(LINE, {"ab": PATH, "bc": tags, "cd": PATH}, profile="foot")
    assert said(town, "a", "d") + said(town, "d", "a") == [there, back]


def test_a_lift_in_the_middle_of_a_way(draw):
    town = draw(LINE, {"abcd": PATH}, nodes={"b": {"highway": "elevator"}}, profile="foot")
    _, lift, _ = steps(town, "a", "d")
    assert (lift.instruction, lift.feature, lift.maneuver.location) == ("Take the lift.", "lift", list(town["b"]))


def test_flights_with_a_landing_between_them_are_one_stair(draw):
    stairs = {"highway": "steps"}
    ways = {"ab": PATH, "bc": stairs, "cd": PATH, "de": stairs, "ef": PATH}
    assert said(draw("a---bcde---f", ways, scale=0.4, profile="foot"), "a", "f") == ["Take the stairs."]


@pytest.mark.parametrize("tags", [PATH, PATH | {"footway": "crossing"}])
def test_a_crossing_names_its_street(draw, tags):
    picture = """
             n
        a---bxc---d
             s
    """
    ways = {"ab": PATH, "bxc": tags, "cd": PATH} | named(nxs="High Street")
    assert said(draw(picture, ways, scale=0.3, profile="foot"), "a", "d") == ["Cross High Street."]


def test_a_turn_onto_stairs_is_one_step(draw):
    town = draw(CROSS, {"wxe": {}, "xs": {"highway": "steps", "incline": "down"}}, profile="foot")
    assert said(town, "w", "s") == ["Turn right and go down the stairs."]


def test_a_path_s_kinks_need_no_words(draw):
    town = draw("a---b   e---f\n    c---d", {"ab": PATH, "bcd": PATH, "def": PATH}, profile="foot")
    assert said(town, "a", "f") == []


def test_a_cyclist_hears_when_to_push_and_when_to_ride_again(draw):
    town = draw(LINE, {"ab": {}, "bc": PATH} | named(cd="Quay"), profile="bike")
    assert said(town, "a", "d") == [
        "Get off and push your bike on the path.",
        "Get back on your bike and continue on Quay.",
    ]
    town = draw(CROSS, {"wxe": {}, "xs": PATH}, profile="bike")
    assert said(town, "w", "s") == ["Turn right onto the path, and push your bike."]
    assert steps(town, "s", "w")[0].instruction == "Head north on the path, and push your bike."


def test_a_ferry_and_pushing_change_the_mode(draw):
    ways = {"ab": {}, "bc": {"route": "ferry", "name": "Crossing"}, "cd": {"name": "Quay"}, "de": PATH}
    trip = steps(draw("a---b---c---d---e", ways, profile="bike"), "a", "e")
    assert [step.mode for step in trip] == ["cycling", "ferry", "cycling", "pushing bike", "pushing bike"]
    assert [step.instruction for step in trip[1:3]] == [
        "Take the ferry (Crossing).",
        "Leave the ferry and head east on Quay.",
    ]
