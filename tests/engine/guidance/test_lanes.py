import pytest

from roadstar import Lane
from tests.support.directions import CROSS, EXIT, MOTORWAY, RAMP, steps
from tests.support.drawn_map import ONEWAY


def valid_lanes(town, *trip, **options):
    """At the first intersection that has any, as in "-xx"."""
    passed = (each for step in steps(town, *trip, **options) for each in step.intersections)
    lanes = next((each["lanes"] for each in passed if "lanes" in each), [])
    return "".join("x" if lane["valid"] else "-" for lane in lanes)


def crossroads(draw, approach, **options):
    return draw(CROSS, {"wx": approach, "xe": {}, "nxs": {}}, **options)


@pytest.mark.parametrize(
    ("marking", "left", "ahead", "right"),
    [
        ("left|through|right", "x--", "-x-", "--x"),
        ("left|left;through|through;right", "xx-", "-xx", "--x"),
        ("left||", "x--", "-xx", "--x"),
        ("left|none|right", "x--", "-x-", "--x"),
        ("Left | through; right", "x-", "-x", "-x"),
        ("merge_to_right|through|right", "", "-x-", "--x"),
        ("through|through", "", "xx", ""),
        ("right|through|left", "", "", ""),
    ],
)
def test_the_lanes_that_lead_each_way(draw, marking, left, ahead, right):
    town = crossroads(draw, ONEWAY | {"turn:lanes": marking})
    assert [valid_lanes(town, "w", end) for end in "nes"] == [left, ahead, right]


def test_a_step_has_the_lanes_before_it(draw):
    _, turn, arrive = steps(crossroads(draw, ONEWAY | {"turn:lanes": "left;through|"}), "w", "n")
    assert turn.lanes == [Lane(["left", "straight"], True), Lane(["none"], False)]
    assert arrive.lanes is None


def test_each_direction_of_a_road_has_its_own(draw):
    both = {"turn:lanes:forward": "left|through", "turn:lanes:backward": "through|through|right"}
    town = draw(CROSS, {"wxe": both, "nxs": {}})
    assert (valid_lanes(town, "w", "n"), valid_lanes(town, "e", "n")) == ("x-", "--x")
    against = draw(CROSS, {"xw": {"oneway": "-1", "turn:lanes": "left|through"}, "xe": {}, "nxs": {}})
    assert valid_lanes(against, "w", "n") == "x-"


def test_lanes_that_do_not_say_whose_they_are_are_left_out(draw):
    assert valid_lanes(crossroads(draw, {"turn:lanes": "left|through"}), "w", "n") == ""


def test_a_bus_lane_is_not_valid(draw):
    town = crossroads(draw, ONEWAY | {"turn:lanes": "left|through|through", "bus:lanes": "||designated"})
    assert valid_lanes(town, "w", "e") == "-x-"


def test_only_drivers_get_lanes(draw):
    town = crossroads(draw, ONEWAY | {"turn:lanes": "left|through"}, profile="car,foot")
    assert [valid_lanes(town, "w", "n", profile=profile) for profile in ("car", "foot")] == ["x-", ""]


def test_an_exit_lane_and_its_destination(draw):
    approach = {"turn:lanes": "none|through;slight_right|slight_right", "destination:lanes": "York|York;Leeds|Leeds"}
    town = draw(EXIT, {"ab": MOTORWAY | approach, "bc": MOTORWAY, "bde": RAMP})
    assert (valid_lanes(town, "a", "e"), valid_lanes(town, "a", "c")) == ("-xx", "xx-")
    assert steps(town, "a", "e")[1].destination == "Leeds"
