"""Trips against every order of their stops."""

import math
from contextlib import suppress
from itertools import permutations, product

import numpy as np
import pytest
from pytest import approx

from roadstar import NoRoadNearbyError, NoRouteError
from tests.support.drawn_map import ONEWAY
from tests.support.random_map import RandomMap
from tests.support.trips import town_points

ENDS = [
    {"roundtrip": roundtrip, "start": start, "end": end}
    for roundtrip, start, end in product([True, False], ["first", "any"], ["any", "last"])
]
OPTIONS = [
    {},
    {"metric": "distance"},
    {"approaches": "curb"},
    {"continue_straight": True},
    {"pass_through": [1, 3]},
    {"avoid": {"classes": ["toll", "motorway"]}, "vehicle": {"height_m": 4}, "algorithm": "astar"},
]


def cost_in_order(router, points, order, roundtrip, options):
    sequence = [*order, *order[:1] * roundtrip]
    passed = [place for place in range(1, len(sequence) - 1) if sequence[place] in options.get("pass_through", ())]
    with suppress(NoRouteError):
        route = router.route([points[stop] for stop in sequence], **options | {"pass_through": passed})
        return math.inf if route.warnings else route.cost
    return math.inf


def is_allowed(order, ends):
    return (ends["start"] == "any" or order[0] == 0) and (ends["end"] == "any" or order[-1] == len(order) - 1)


def least_cost(router, points, ends, options):
    orders = (order for order in permutations(range(len(points))) if is_allowed(order, ends))
    return min(cost_in_order(router, points, order, ends["roundtrip"], options) for order in orders)


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: "-".join(options))
def test_no_order_is_cheaper(town, options):
    for seed, ends in enumerate(ENDS):
        points = town_points(5, seed)
        trip = town.trip(points, **ends, **options)
        assert sorted(trip.order) == list(range(5)) and is_allowed(trip.order, ends)
        assert trip.cost == cost_in_order(town, points, trip.order, ends["roundtrip"], options)
        assert trip.cost == least_cost(town, points, ends, options)


@pytest.mark.parametrize("options", [{}, {"continue_straight": True}], ids=["turning round", "keeping on"])
def test_on_maps_with_traps_and_islands_it_is_the_best_order_that_moves_no_stop(tmp_path_factory, options):
    outcomes = []
    for seed, ends in enumerate(ENDS):
        world = RandomMap(tmp_path_factory.mktemp("random"), seed)
        for _ in range(12):
            places = (world.random.choice(list(world.places.values())) for _ in range(4))
            points = [world.sketch.location(x + world.random.choice([0, 20]), y) for x, y in places]
            cost, outcome = math.inf, "none"
            with suppress(NoRouteError):
                trip = world.router.trip(points, **ends, **options)
                cost, outcome = (math.inf, "moved") if trip.warnings else (trip.cost, "found")
            assert cost == least_cost(world.router, points, ends, options)
            outcomes.append(outcome)
    assert outcomes.count("found") > 30 and outcomes.count("none") > 3 and "moved" in outcomes


@pytest.mark.parametrize("ends", ENDS, ids=lambda ends: "-".join(map(str, ends.values())))
def test_many_stops_along_one_street_are_taken_in_a_row(draw, ends):
    street = draw("a" + "-" * 80 + "b", ["ab"])
    metres = [300, *np.random.default_rng(0).permutation(np.arange(100, 2000, 50)).tolist(), 1500]
    trip = street.router.trip([street.at("a", east) for east in metres], **ends)
    assert sorted(trip.order) == list(range(len(metres))) and is_allowed(trip.order, ends)
    open_m = 1850 + 200 * (ends["start"] == "first") + 450 * (ends["end"] == "last")
    assert trip.distance_m == approx(3700 if ends["roundtrip"] else open_m, abs=1)


def test_the_reply_is_a_route_in_that_order(town):
    points = town_points(30)
    trip = town.trip(points, steps=True)
    route = town.route([points[stop] for stop in [*trip.order, 0]], steps=True)
    assert (trip.legs, trip.waypoints, trip.geometry) == (route.legs, route.waypoints, route.geometry)
    assert town.trip(points).order == trip.order


def test_one_approach_stands_for_all_points(town):
    points = town_points(6)
    assert town.route(points, approaches="curb") == town.route(points, approaches=["curb"] * 6) != town.route(points)
    assert np.array_equal(*(town.table(points, approaches=form).durations_s for form in (["curb"], ["curb"] * 6)))


@pytest.mark.parametrize("copies", [1, 6])
def test_unreachable_stops_are_named(draw, copies):
    town = draw("a---b---c---d" + " " * 20 + "x---y", ["abcd", "xy"])
    points = [town[name] for name in "xay" + "bcd" * copies]
    with pytest.raises(NoRouteError, match=r"reach and leave points\[0\], points\[2\]\. .*separate networks"):
        town.router.trip(points, start="any")
    with pytest.raises(NoRouteError, match=r"reach and leave points\[1\], points\[3\], points\[4\]"):
        town.router.trip(points)
    with pytest.raises(NoRoadNearbyError, match=r"^points\[1\].*Other stops with no road nearby: points\[3\]\.$"):
        town.router.trip([town["a"], (0, 0), town["b"], (1, 1)])


def test_a_stop_with_no_way_back_comes_last_on_an_open_trip(draw):
    town = draw("a---b---c" + "-" * 40 + "T-d", {"abc": {}, "cd": ONEWAY})
    points = [town[name] for name in "bTca"]
    assert town.router.trip(points, roundtrip=False).order == [0, 3, 2, 1]
    with pytest.raises(NoRouteError, match=r"reach and leave points\[1\]\."):
        town.router.trip(points)


def test_a_warning_names_the_stop_as_it_was_given(draw):
    town = draw("a---b---c---d\n    |\n    S\n    e", ["abcd", "be"])
    points, avoid = [town[name] for name in "adS"], {"ways": [town.way_ids["be"]]}
    trip = town.router.trip(points, avoid=avoid, roundtrip=False)
    assert trip.order == [0, 2, 1]
    assert [(warning.index, warning.detail[:9]) for warning in trip.warnings] == [(2, "points[2]")]


def test_avoided_roads_are_entered_for_the_stops_on_them(draw):
    town = draw("a---b---c---d\n    |\n    S\n    e", {"abcd": {}, "be": {"toll": "yes"}})
    trip = town.router.trip([town[name] for name in "adS"], avoid={"classes": ["toll"], "except_for_stops": True})
    assert (trip.warnings, trip.class_distances_m["toll"]) == ([], approx(200, abs=1))
