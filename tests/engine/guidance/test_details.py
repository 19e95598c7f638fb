import math

import pytest
from pytest import approx

from tests.support.trips import town_points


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


def test_speed_annotations_give_limits_and_the_congestion_that_is_known(draw):
    town = draw("a---b---c---d---e", {"ab": {"maxspeed": "50"}, "bc": {"maxspeed": "none"}, "cd": {}, "de": {}})
    usual = town.trip("a", "e", annotations=True).legs[0].annotations
    kmh = [3.6 * metres / seconds for metres, seconds in zip(usual.distances_m, usual.durations_s, strict=True)]
    jammed = town.router.with_traffic(town.speeds(ab=kmh[0] * 0.9, bc=kmh[1] * 0.7, cd=kmh[2] * 0.2))
    segments = jammed.route([town["a"], town["e"]], speed_annotations=True).legs[0].annotations
    assert segments.congestion == ["low", "moderate", "severe", "unknown"]
    assert segments.speed_limits_kmh == [50, math.inf, None, None]
    assert usual.congestion is None
