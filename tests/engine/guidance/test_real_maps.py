"""Directions on real extracts, from the folder in ROADSTAR_TEST_MAPS."""

import random
from contextlib import suppress
from itertools import pairwise

import pytest
from pytest import approx

from roadstar import NoRouteError, Router
from roadstar_preprocessing import build

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def porto(real_maps, tmp_path_factory):
    folder = tmp_path_factory.mktemp("porto")
    return Router.open(build(real_maps / "porto.osm.pbf", folder, profile="car,bike,foot", landmarks=0))


def steps(router, *points, **options):
    return router.route(points, steps=True, **options).legs[0].steps


def modifiers(router, *points, **options):
    return [step.maneuver.modifier for step in steps(router, *points, **options)[1:-1]]


def test_porto_s_ring_road_is_one_step(porto):
    trip = steps(porto, (-8.675, 41.15), (-8.5836, 41.1618))
    assert max(step.distance_m for step in trip) > 6000
    assert "new name" not in [step.maneuver.type for step in trip]


def test_turning_round_in_an_avenue(porto):
    assert modifiers(porto, (-8.6113, 41.1495), (-8.611, 41.148)) == ["uturn"]


def test_a_right_angle_between_unnamed_roads(porto):
    turns = [step.maneuver for step in steps(porto, (-8.66946, 41.13137), (-8.58415, 41.16301))]
    assert [turn.modifier for turn in turns if turn.location == approx([-8.64363, 41.14402], abs=1e-5)] == ["right"]


def test_crossings_and_jogs_are_no_u_turns(porto):
    assert "uturn" not in modifiers(porto, (-8.6112, 41.1428), (-8.6075, 41.1383), profile="foot")
    assert "uturn" not in modifiers(
        porto, (-8.603474, 41.122666), (-8.666876, 41.16712), profile="bike", metric="distance"
    )


@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
def test_random_trips_are_told_whole_and_with_few_idle_steps(porto, profile):
    chance, legs = random.Random(0), []
    for _ in range(150):
        trip = [(chance.uniform(-8.67, -8.57), chance.uniform(41.12, 41.19)) for _ in "ab"]
        with suppress(NoRouteError):
            legs += porto.route(trip, profile=profile, voice_instructions=True, banner_instructions=True).legs
    assert len(legs) > 100
    for leg in legs:
        assert sum(step.distance_m for step in leg.steps) == approx(leg.distance_m)
        for before, step in pairwise(leg.steps[:-1]):
            assert before.voice_instructions and before.banner_instructions
            assert step.maneuver.type != "fork" or step.maneuver.modifier in ("slight left", "slight right")
            assert step.mode == before.mode or "bike" in step.instruction or "ferry" in step.instruction
    kinds = [step.maneuver.type for leg in legs for step in leg.steps]
    assert kinds.count("new name") < 0.15 * len(kinds)
