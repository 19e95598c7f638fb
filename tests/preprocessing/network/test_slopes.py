import random

import numpy as np
import pytest
from pytest import approx

from roadstar import ProfileError
from roadstar.verification.checks import verify
from tests.support.terrain import ridge, rising_east

ROAD = "a-------b-------c"
OVER_OR_ROUND = """
    a---b---c---d---e
    |               |
    |               |
    |               |
    |               |
    x---------------y
"""


def kmh(town, *names, **options):
    route = town.trip(*names, **options)
    return 3.6 * route.distance_m / route.duration_s


def hill_on_the_short_way(east, north):
    return ridge(200, 30, 200)(east, north) * (north > -100) + 300 * (north <= -100)


def profile_file(tmp_path, text):
    (tmp_path / "own.toml").write_text(text)
    return tmp_path / "own.toml"


@pytest.mark.parametrize(
    ("profile", "percent", "up", "down"), [("foot", 10, 3.6, 5), ("bike", 5, 8.5, 28), ("car", 10, 25, 25)]
)
def test_the_grade_sets_the_speed_in_each_direction(draw_on, profile, percent, up, down):
    town = draw_on(rising_east(percent), ROAD, ["abc"], profile=profile)
    assert (kmh(town, "a", "c"), kmh(town, "c", "a")) == approx((up, down), rel=0.02)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [({"maxspeed": "20"}, 20), ({"surface": "gravel"}, 9), ({"highway": "footway"}, 4.5), ({"highway": "path"}, 16)],
)
def test_downhill_a_cyclist_keeps_to_the_limit_and_the_surface(draw_on, tags, expected):
    assert kmh(draw_on(rising_east(8), ROAD, {"abc": tags}, profile="bike"), "c", "a") == approx(expected, rel=0.01)


def test_a_cyclist_is_never_slower_than_pushing(draw_on):
    assert kmh(draw_on(rising_east(20), ROAD, ["abc"], profile="bike"), "a", "c") == approx(4.5 * 0.43, rel=0.03)


@pytest.mark.parametrize("tags", [{"highway": "steps"}, {"route": "ferry"}])
def test_steps_and_ferries_keep_their_speed(draw_on, tags):
    town = draw_on(rising_east(20), "x-a-------b-------c-y", {"xa": {}, "abc": tags, "cy": {}}, profile="foot")
    assert kmh(town, "a", "c") == kmh(town, "c", "a")


def test_a_start_on_top_of_a_hill_has_only_the_way_down(draw_on):
    town = draw_on(ridge(400, 24, 400), "a---b---c---d---e---f---g---h---i", ["abcdefghi"], profile="bike")
    assert kmh(town, town.at("e", east=20), "i") > 25


def test_a_wheelchair_goes_round_a_hill_that_a_walker_crosses(draw_on):
    town = draw_on(hill_on_the_short_way, OVER_OR_ROUND, ["abcde", "axye"], profile="foot,wheelchair")
    assert town.route("a", "e") == "abcde"
    assert town.route("a", "e", profile="wheelchair") == "axye"


def test_a_profile_can_forbid_a_slope_upwards_only(draw_on, tmp_path):
    profile = profile_file(tmp_path, 'extends = "foot"\n[slopes]\nmax_up_percent = 8')
    town = draw_on(rising_east(12), ROAD, ["abc"], profile=profile)
    assert (town.route("a", "c"), town.route("c", "a")) == (None, "cba")


def test_a_stretch_that_is_too_steep_both_ways_is_left_out(draw_on, tmp_path):
    profile = profile_file(tmp_path, 'extends = "foot"\n[slopes]\nmax_up_percent = 8\nmax_down_percent = 8')
    town = draw_on(hill_on_the_short_way, OVER_OR_ROUND, ["abcde", "axye"], profile=profile)
    assert town.route("a", "e", metric="distance") == "axye"
    assert town.dropped("too steep", "own") == 2
    assert list(verify(town.directory))


@pytest.mark.parametrize(("incline", "expected"), [("14%", "axye"), ("-9°", "axye"), ("3 %", "abcde"), ("up", "abcde")])
def test_a_signed_incline_is_minded_without_elevation(draw, incline, expected):
    town = draw(OVER_OR_ROUND, {"abcde": {"incline": incline}, "axye": {}}, profile="wheelchair")
    assert town.route("a", "e") == expected


@pytest.mark.parametrize("points", ["[[5, 1], [0, 1]]", "[[0, 0]]", "[1, 2]"])
def test_a_bad_model_is_named(draw, tmp_path, points):
    with pytest.raises(ProfileError, match=r"slopes\.speed"):
        draw(ROAD, ["abc"], profile=profile_file(tmp_path, f'extends = "foot"\n[slopes]\nspeed = {points}'))


@pytest.mark.parametrize("profile", ["bike", "foot", "wheelchair"])
def test_every_heuristic_is_exact_up_and_down_the_hill_of_the_demo_town(town, profile):
    chance, summit = random.Random(1), np.array([-29.9865, 40.0135])
    for _ in range(10):
        trip = [summit + [chance.uniform(-size, size) for _ in "xy"] for size in (0.002, 0.008)][
            :: chance.choice([1, -1])
        ]
        best = town.route(trip, profile=profile, algorithm="dijkstra")
        assert best.ascent_m + best.descent_m > 1
        for heuristic in ("great_circle", "landmarks", "hierarchy"):
            assert town.route(trip, profile=profile, heuristic=heuristic).cost == best.cost
