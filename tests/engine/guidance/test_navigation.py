from itertools import pairwise

import pytest

from roadstar import InvalidRequestError
from tests.support.directions import CROSS, EXIT, MOTORWAY, RAMP, RING, named, steps
from tests.support.drawn_map import ONEWAY
from tests.support.trips import town_points

TURN = named(wxe="High Street", nxs="Mill Lane")


def spoken(town, *trip, **options):
    return [step.voice_instructions for step in steps(town, *trip, voice_instructions=True, **options)]


def test_a_turn_is_announced_ahead_and_again_when_it_is_time(draw):
    towards_it, after_it, on_arrival = spoken(draw(CROSS, TURN, scale=12), "w", "n")
    assert [each.text for each in towards_it + after_it] == [
        "Head east on High Street.",
        "In 200 metres, turn left onto Mill Lane.",
        "Turn left onto Mill Lane.",
        "Continue on Mill Lane for 1 kilometre.",
        "In 200 metres, you will arrive at your destination.",
        "You have arrived at your destination.",
    ]
    assert towards_it[1].distance_m == 200
    assert on_arrival == []


def test_the_faster_one_goes_the_earlier_one_is_told(draw):
    town = draw(CROSS, TURN, scale=12, profile="car,bike,foot")
    car, bike, foot = (spoken(town, "w", "n", profile=name)[0][-1].distance_m for name in town.router.profiles)
    assert car > bike > foot > 5

    motorway = draw(EXIT, {"abc": MOTORWAY, "bde": RAMP}, scale=15)
    _, first, second, last = spoken(motorway, "a", "e")[0]
    assert (first.distance_m, first.text) == (2000, "In 2 kilometres, take the exit on the right.")
    assert 1000 > second.distance_m > 2 * last.distance_m > 400


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"voice_units": "imperial"}, "In 600 feet"),
        ({"language": "en-US"}, "In 600 feet"),
        ({"language": "en-GB"}, "In 200 yards"),
        ({"language": "en-US", "voice_units": "metric"}, "In 200 meters"),
        ({"language": "de"}, "In 200 Metern"),
    ],
)
def test_units_follow_the_language_unless_they_are_given(draw, options, words):
    assert spoken(draw(CROSS, TURN, scale=12), "w", "n", **options)[0][1].text.startswith(words)


def test_a_turn_just_after_another_is_announced_with_it(draw):
    picture = "a-------------------b---x\n                    c-------------------d\n                    y"
    town = draw(picture, named(abx="First", bcy="Second", cd="Third"))
    depart = steps(town, "a", "d", voice_instructions=True, banner_instructions=True)[0]
    assert depart.voice_instructions[-1].text == "Turn right onto Second, then turn left onto Third."
    assert [(banner.text, banner.then) for banner in depart.banner_instructions] == [
        ("Second", ""),
        ("Second", "Third"),
    ]


def test_a_banner_shows_lanes_once_it_is_time_to_choose_one(draw):
    town = draw(CROSS, TURN | {"wxe": ONEWAY | {"turn:lanes": "left|through"}}, scale=12)
    far, near = steps(town, "w", "n", banner_instructions=True)[0].banner_instructions
    assert (far.text, far.modifier, far.lanes) == ("Mill Lane", "left", None)
    assert [lane.valid for lane in near.lanes] == [True, False]
    assert 100 < near.distance_m < 400


def test_a_roundabout_s_banner_points_to_its_exit(draw):
    town = draw(RING, {"afbcda": {"junction": "roundabout"}, "wa": {}, "bs": {}, "ce": {}, "dn": {}})
    banners = [steps(town, "w", end, banner_instructions=True)[0].banner_instructions[0] for end in "sen"]
    assert [(banner.modifier, banner.degrees) for banner in banners] == [
        ("right", 90),
        ("straight", 180),
        ("left", 270),
    ]


@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
@pytest.mark.parametrize("roundabout_exits", [False, True])
def test_each_step_has_its_instructions_in_order_and_within_its_length(town, profile, roundabout_exits):
    options = {"voice_instructions": True, "banner_instructions": True, "roundabout_exits": roundabout_exits}
    for leg in town.route(town_points(40), profile=profile, **options).legs:
        for step in leg.steps[:-1]:
            assert step.banner_instructions[0].distance_m == step.distance_m
            for instructions in (step.voice_instructions, step.banner_instructions):
                distances = [each.distance_m for each in instructions]
                assert distances[0] <= step.distance_m and all(far > near for far, near in pairwise(distances))
                assert all(each.text for each in instructions)


def test_a_heading_starts_the_route_the_way_one_is_going(draw):
    town = draw("a---P---b\n|       |\nc-------d", ["ab", "bd", "dc", "ca"])
    assert [town.route("P", "a", heading=heading) for heading in (None, 80, 300)] == ["a", "bdca", "a"]
    assert town.spell(town.router.trip([town["P"], town["a"]], heading=80, roundtrip=False)) == "bdca"
    with pytest.raises(InvalidRequestError, match="heading, bearings"):
        town.trip("P", "a", heading=80, bearings=[(80, 10), None])


def test_a_heading_across_the_road_does_not_move_the_start_to_another(draw):
    town = draw("a---P---b\n|       |\nc-------d", ["ab", "bd", "dc", "ca"])
    assert town.trip("P", "a", heading=0).waypoints[0].distance_m < 1
    assert draw("a---P---b", ["ab"]).route("P", "a", heading=0) == "a"


@pytest.mark.parametrize(("side_road", "waits"), [("bs", True), ("bn", False)])
def test_a_turn_is_not_called_before_an_earlier_road_on_its_side(draw, side_road, waits):
    picture = """
                                      n
        a-----------------------------bc---d
                                      st
    """
    town = draw(picture, ["abcd", "ct", side_road], scale=1.2)
    assert (spoken(town, "a", "t")[0][-1].distance_m <= 30.1) == waits


def test_a_leg_of_no_length_heads_nowhere(draw):
    depart, arrive = steps(draw("a-P-b", named(ab="Long")), "P", "P", voice_instructions=True)
    assert depart.instruction == arrive.instruction == "Arrive at your destination."
    assert [each.text for each in depart.voice_instructions] == ["You have arrived at your destination."]


def test_one_has_arrived_only_when_near(draw):
    assert spoken(draw("a---b", {"ab": MOTORWAY}, scale=20), "a", "b")[0][-1].distance_m <= 30
