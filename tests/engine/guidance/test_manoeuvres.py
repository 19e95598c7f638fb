import pytest

from tests.support.directions import CROSS, MOTORWAY, RAMP, named, said, steps
from tests.support.drawn_map import ONEWAY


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


def test_only_a_long_road_s_new_name_is_worth_a_step(draw):
    ways = named(ab="First", bc="Brief", cd="Long")
    assert said(draw("a---b---c-------------------d", ways), "a", "d") == []
    assert said(draw("a-b-c-------------------d", ways, scale=4), "a", "d") == ["Continue onto Long."]


def test_a_ring_road_is_not_announced_under_each_of_its_numbers(draw):
    refs = {"ab": "A 28", "bc": "A 20", "cd": "IC 1;IC 23", "de": "IC 23"}
    town = draw("a---b---c---d---e", {nodes: MOTORWAY | {"ref": ref} for nodes, ref in refs.items()}, scale=30)
    assert said(town, "a", "e") == []


def test_one_is_not_told_to_stay_on_a_road_of_which_one_has_not_heard(draw):
    town = draw("a---b---c---d\n        |\n        e", named(ab="Told", bce="Untold", cd="Other"))
    assert said(town, "a", "e") == ["Turn right onto Untold."]


@pytest.mark.parametrize("ahead", [{}, {"highway": "service"}, {"name": "Other"}])
@pytest.mark.parametrize("own", [{}, {"name": "Main", "highway": "primary"}])
def test_a_right_angle_is_a_step_while_the_way_ahead_is_open(draw, own, ahead):
    (turn,) = steps(draw(CROSS, {"wxs": own, "xe": ahead}), "w", "s")[1:-1]
    assert turn.maneuver.modifier == "right"


def test_a_drive_on_the_outside_of_a_gentle_bend_needs_no_step(draw):
    picture = "a-------b-------d\n                c"
    main = {"highway": "secondary", "name": "Main"}
    town = draw(picture, {"abc": main, "bd": {"highway": "service"}})
    assert said(town, "a", "c") == []
    assert len(said(town, "a", "d")) == 1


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


RAMPS = """
    a-----------b-----------c-----------d

    e---f                           g
        |
        h
"""


def test_ramps_and_a_merge(draw):
    ways = {"abcd": MOTORWAY | {"ref": "M1"}, "efh": {}, "fb": RAMP, "cg": RAMP | {"destination": "Docks;Airport"}}
    assert said(draw(RAMPS, ways), "e", "g") == [
        "Take the ramp on the left towards M1.",
        "Merge onto M1.",
        "Take the exit on the right towards Docks and Airport.",
    ]


def test_a_merge_is_no_news_after_a_sign_with_the_motorway_s_number(draw):
    ways = {"abcd": MOTORWAY | {"ref": "M1"}, "efh": {}, "fb": RAMP | {"destination:ref": "M 1", "destination": "York"}}
    assert said(draw(RAMPS, ways), "e", "d") == ["Take the ramp on the left onto M1 towards York."]


def test_a_slip_road_round_a_corner_is_one_turn(draw):
    picture = """
        a-------b---x---c
                   d|
                    e
                    |
                    f
    """
    ways = {"abxc": {}, "xef": {"name": "Mill Lane"} | ONEWAY, "bde": {"highway": "primary_link"} | ONEWAY}
    town = draw(picture, ways, scale=0.4)
    assert town.route("a", "f") == "abdef"
    assert said(town, "a", "f") == ["Turn right onto Mill Lane."]


WIDE = {"name": "Wide"} | ONEWAY


def test_turning_round_is_a_step_at_a_dead_end_and_one_step_across_a_reservation(draw):
    u_turn = ["Make a U-turn to stay on Wide."]
    assert said(draw("a-P-b", named(ab="Wide")), "a", "P", "a", pass_through=[1]) == u_turn
    ways = {"abx": WIDE, "ycd": WIDE, "bc": {}}
    assert said(draw("d-------c---y\na-------b---x", ways, scale=0.3), "a", "d") == u_turn


@pytest.mark.parametrize("lane", [WIDE, ONEWAY, {"highway": "primary_link"} | ONEWAY])
def test_a_lane_that_curves_into_the_other_carriageway_is_a_u_turn(draw, lane):
    picture = """
        d-----------c-------y
                        g
                         f
                        e
        a-----------b-------x
    """
    town = draw(picture, {"abx": WIDE, "ycd": WIDE, "befgc": lane}, scale=0.15)
    assert said(town, "a", "d") == ["Make a U-turn to stay on Wide."]


@pytest.mark.parametrize("profile", ["bike", "foot"])
def test_two_corners_from_one_pavement_to_the_other_are_no_u_turn(draw, profile):
    path = {"highway": "cycleway", "foot": "yes"}
    town = draw("d-------c---y\na-------b---x", {"abx": path, "ycd": path, "bc": path}, scale=0.2, profile=profile)
    assert [step.maneuver.modifier for step in steps(town, "a", "d")[1:-1]] == ["left", "left"]


def test_a_staggered_crossroads_is_one_step_to_a_driver_and_none_to_a_walker(draw):
    picture = """
                n
        a-------b
                c-------d
                s
    """
    town = draw(picture, named(ab="West", nbcs="Main", cd="East"), scale=0.15, profile="car,foot")
    assert said(town, "a", "d") == ["Go straight onto East."]
    assert said(town, "a", "d", profile="foot") == []


def test_the_summary_names_the_longest_roads_even_within_one_step(draw):
    town = draw("a-b-------c---d-----e", named(ab="Short", bc="Longest", cd="Middling", de="Long"))
    assert town.trip("a", "e", steps=True).legs[0].summary == "Longest, Long"


def test_a_road_that_is_mapped_twice_offers_no_choice(draw):
    town = draw("a---b---c---d---e", named(abcde="Twice", dcb="Twice", bc="Thrice"))
    assert said(town, "a", "e") == []


def test_a_loop_is_no_sharp_turn(draw):
    picture = """
              x
              h
        a-------b-------c
              g   d
                f e
    """
    ways = {"abc": {}, "bdefgh": {"highway": "primary_link"} | ONEWAY, "hx": {"name": "Over"} | ONEWAY}
    assert steps(draw(picture, ways, scale=0.2), "a", "x")[1].maneuver.modifier == "right"


def test_a_new_name_after_a_jog_has_no_side(draw):
    picture = "        n\na-------b\n        c" + "-" * 150 + "d\n        s"
    town = draw(picture, named(ab="West", nbcs="Main", cd="East"), scale=0.15, profile="foot")
    (step,) = steps(town, "a", "d")[1:-1]
    assert (step.instruction, step.maneuver.modifier) == ("Continue onto East.", "straight")


def test_a_driver_hears_a_new_name_where_the_road_bends_at_a_junction(draw):
    picture = """
        a-------b
                |

                |
                s           c
    """
    main = {"highway": "primary"}
    ways = {"ab": main | {"name": "Old"}, "bc": main | {"name": "New"}, "bs": {"highway": "service"}}
    assert said(draw(picture, ways), "a", "c") == ["Continue onto New."]
    assert said(draw(picture, {"ab": ways["ab"], "bc": ways["bc"]}), "a", "c") == []
