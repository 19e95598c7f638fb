import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from roadstar_preprocessing.profiles import values

FERRY = {"route": "ferry", "motor_vehicle": "yes"}


def kmh(town, *trip, **options):
    route = town.trip(*trip, **options)
    return route.distance_m / route.duration_s * 3.6


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, 25),
        ({"maxspeed": "50"}, 0.8 * 50),
        ({"maxspeed": "30 mph"}, 0.8 * 48.28),
        ({"maxspeed": "50;80"}, 0.8 * 50),
        ({"maxspeed": "70|100"}, 0.8 * 70),
        ({"maxspeed": "walk"}, 0.8 * 6),
        ({"maxspeed": "RO:urban"}, 0.8 * 50),
        ({"maxspeed:type": "DE:zone30"}, 0.8 * 30),
        ({"maxspeed": "none"}, 25),
        ({"maxspeed": "none", "highway": "motorway"}, 120),
        ({"maxspeed": "signals"}, 25),
        ({"maxspeed": "0"}, 25),
        ({"maxspeed": "-5"}, 25),
        ({"maxspeed": "rubbish"}, 25),
        ({"maxspeed": "100", "maxspeed:forward": "60"}, 0.8 * 60),
        ({"maxspeed": "90", "surface": "gravel"}, 35),
    ],
)
def test_a_car_follows_the_speed_limit(draw, tags, expected):
    assert kmh(draw("a-------b", {"ab": tags}), "a", "b") == approx(expected, rel=0.003)


def test_a_speed_limit_hurries_neither_bikes_nor_walkers_and_trucks_have_a_top_speed(draw):
    town = draw("a-------b", {"ab": {"highway": "primary", "maxspeed": "130"}}, profile="bike,foot,truck")
    assert [kmh(town, "a", "b", profile=name) for name in town.router.profiles] == approx([16, 5, 85], rel=0.003)


def test_a_speed_limit_by_weight_holds_for_the_profiles_own_vehicle(draw):
    tags = {"highway": "primary", "maxspeed": "100", "maxspeed:conditional": "60 @ (weight>7.5); 30 @ wet"}
    town = draw("a-------b", {"ab": tags}, profile="car,truck")
    assert [kmh(town, "a", "b", profile=name) for name in town.router.profiles] == approx([80, 48], rel=0.003)


def test_an_alternating_one_way_costs_one_wait(draw):
    town = draw("a---b---c---d", {"ab": {}, "bc": {"oneway": "alternating"}, "cd": {"oneway": "alternating"}})
    assert town.trip("a", "d").duration_s == approx(300 / 25 * 3.6 + 30, abs=0.1)


@pytest.mark.parametrize(("duration", "seconds"), [("10", 600), ("01:00", 3600), ("00:01:01", 61), ("PT15M", 900)])
def test_a_ferry_duration_is_spread_over_the_way_by_length(draw, duration, seconds):
    town = draw(
        "s---a---b-----------c\n        |\n        d", {"sa": {}, "abc": FERRY | {"duration": duration}, "bd": {}}
    )
    assert town.trip("a", "b").duration_s == approx(seconds / 4, abs=0.1)
    assert town.trip("s", "c").duration_s == approx(14.4 + seconds, abs=0.5)


def test_an_untimed_crossing_of_50_km_takes_about_two_hours(draw):
    town = draw("a---b", {"ab": FERRY}, scale=500, profile="car,foot")
    assert all(1.5 < town.trip("a", "b", profile=name).duration_s / 3600 < 3 for name in town.router.profiles)


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        (values.size_m, "3,5", 3.5),
        (values.size_m, "3.8 m", 3.8),
        (values.size_m, "13'", 3.9624),
        (values.size_m, "12' 6\"", 3.81),
        (values.size_m, "14 ft", 4.2672),
        (values.size_m, "2,200", 2.2),
        (values.size_m, "2,200 m", 2.2),
        (values.weight_t, "3,500", 3.5),
        (values.weight_t, "3,500 t", 3.5),
        (values.weight_t, "3500", 3.5),
        (values.weight_t, "3500 kg", 3.5),
        (values.weight_t, "3,500 kg", 3.5),
        (values.weight_t, "3.500 kg", 3.5),
        (values.weight_t, "10,000 lbs", 4.5359),
        (values.weight_t, "5 st", 4.5359),
        (values.speed_limit_kmh, "GB:nsl_single", 96.56),
        (values.speed_limit_kmh, "DE:motorway", math.inf),
        (values.speed_limit_kmh, "10 knots", 18.52),
        (values.duration_s, "PT1H30M", 5400),
        (values.duration_s, "27:30", 99_000),
    ],
)
def test_quantities_are_read_in_their_units(parse, text, expected):
    assert parse(text) == approx(expected, rel=1e-4)


@given(st.text("0123456789.,:;|'\" -PTHMSDmphkgft") | st.text())
def test_any_text_is_a_positive_quantity_or_nothing(text):
    for parse in (values.size_m, values.weight_t, values.speed_limit_kmh, values.duration_s):
        assert parse(text) is None or parse(text) > 0
