"""A matching is a full route, with a confidence and the speeds observed."""

import pickle
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.traces import Drive
from roadstar import InvalidRequestError, NoRoadNearbyError, NoRouteError
from roadstar.api.traces import MAX_TRACE_POINTS
from roadstar.matching import decoding
from tests.support.random_map import RandomMap
from tests.support.traces import along, every, left_out, sampled
from tests.support.trips import ACROSS_TOWN, town_points

DESCRIBED = {"steps": True, "details": True, "annotations": True}


@pytest.fixture(scope="module")
def worlds(tmp_path_factory):
    return [RandomMap(tmp_path_factory.mktemp("random"), seed) for seed in range(1, 7)]


@pytest.fixture(scope="module")
def drive(town):
    return town.route(ACROSS_TOWN).coordinates


@pytest.mark.parametrize("profile", ["car", "bike", "foot"])
def test_a_clean_trace_of_a_route_gives_that_route(town, profile):
    routes = [town.route(trip, profile=profile, **DESCRIBED) for trip in np.reshape(town_points(30), (-1, 2, 2))]
    # An end within a point's error of a junction could be on any of its roads.
    routes = [route for route in routes if min(np.take(route.legs[0].annotations.distances_m, [0, -1])) > 6]
    assert len(routes) > 7
    for route in routes:
        points = sampled(route.coordinates, 10)
        (matching,) = town.match(points, profile=profile, accuracy_m=3, **DESCRIBED).matchings
        assert np.allclose(matching.coordinates, route.coordinates, rtol=0, atol=2e-7)
        for field in ("duration_s", "distance_m", "cost", "class_distances_m"):
            assert getattr(matching, field) == approx(getattr(route, field), abs=0.05)
        ours, theirs = matching.legs[0], route.legs[0]
        # A trace ends on the road, so its arrival has no side.
        assert [step.instruction for step in ours.steps[:-1]] == [step.instruction for step in theirs.steps[:-1]]
        assert [(each.way_id, each.to_index) for each in ours.details] == [
            (each.way_id, each.to_index) for each in theirs.details
        ]
        assert ours.annotations.node_ids == theirs.annotations.node_ids


def wanderings(world, count):
    """Walks that heed no road, and drives that turn round in mid-street."""
    random = np.random.default_rng(world.seed)
    for _ in range(count):
        metres = random.normal(0, random.choice([3, 20, 60, 200]), (random.integers(2, 60), 2)).cumsum(axis=0)
        points = [world.sketch.location(*place) for place in (metres + 50 * world.side).tolist()]
        yield points, random.choice([0, 1, 5, 40, 500], len(points)).cumsum() if random.random() < 0.5 else None
        with suppress(NoRouteError, NoRoadNearbyError):
            there = sampled(world.router.route([points[0], points[-1]]).coordinates, 15, noise_m=2)
            yield there + there[::-1], None


def test_the_parts_of_any_match_add_up(worlds):
    checked = u_turns = 0
    for world in worlds:
        for points, times in wanderings(world, 60):
            stops = world.random.sample(range(len(points)), world.random.randrange(len(points)))
            with suppress(NoRouteError, NoRoadNearbyError):
                match = world.router.match(
                    points, times, stops=stops, accuracy_m=world.random.choice([None, 20]), **DESCRIBED
                )
                assert bool(left_out(match)) == any(warning.code == "left_out" for warning in match.warnings)
                assert len(match.matchings) - 1 == sum(warning.code == "split" for warning in match.warnings)
                for number, matching in enumerate(match.matchings):
                    own = [point for point in match.tracepoints if point and point.matchings_index == number]
                    assert [point.along_m for point in own] == sorted(point.along_m for point in own)
                    assert (own[0].along_m, own[-1].along_m) == (0, matching.distance_m)
                    check_legs(world, matching)
                    checked += 1
                    u_turns += sum(step.maneuver.modifier == "uturn" for leg in matching.legs for step in leg.steps)
    assert checked > 200 and u_turns > 20


def check_legs(world, matching):
    assert 0 <= matching.confidence <= 1 and all(speed["kmh"] > 0 for speed in matching.speeds)
    assert len(matching.legs) == len(matching.waypoints) - 1 == len(matching.leg_geometries)
    assert matching.legs[-1].details[-1].to_index == len(matching.coordinates) - 1
    assert sum(leg.duration_s for leg in matching.legs) == approx(matching.duration_s)
    for leg, ends, line in zip(matching.legs, pairwise(matching.waypoints), matching.leg_geometries, strict=True):
        assert [tuple(line["coordinates"][end]) for end in (0, -1)] == [end.location for end in ends]
        for parts in leg.steps, leg.details:
            assert sum(part.distance_m for part in parts) == approx(leg.distance_m)
            assert sum(part.duration_s for part in parts) == approx(leg.duration_s)
        assert sum(leg.annotations.distances_m) == approx(leg.distance_m)
        junctions = [node for node in leg.annotations.node_ids if node in world.places]
        moves = {(a, b) for a, b in pairwise(junctions) if a != b}
        assert moves <= world.open_steps


def test_the_size_of_its_scratch_memory_changes_nothing(town, drive, monkeypatch):
    points = sampled(drive, 300, noise_m=10)
    expected = town.match(points, **DESCRIBED)
    monkeypatch.setattr(decoding, "_USUAL_STATES", 0)
    monkeypatch.setattr(decoding, "_WORK_AT_ONCE", 50)
    for room in range(1, 8):
        monkeypatch.setattr(decoding, "_USUAL_TRAIL", room)
        match = town.match(points, **DESCRIBED)
        assert (match.tracepoints, match.matchings[0].legs) == (expected.tracepoints, expected.matchings[0].legs)


def test_a_long_trace_takes_work_in_proportion(town):
    circuit = town.route([*ACROSS_TOWN, ACROSS_TOWN[0]], continue_straight=True)
    lap = sampled(circuit.coordinates, 120)[:-1]
    laps = 100_000 // len(lap) + 1
    (short,), (long,) = (town.match(lap * count, simplify=True).matchings for count in (10, laps))
    assert long.distance_m == approx(laps * circuit.distance_m, rel=0.01)
    assert long.search.settled / laps == approx(short.search.settled / 10, rel=0.05)
    assert len(long.legs) == 2  # A shape can count only some 20,000 km.


def test_confidence_is_low_where_the_match_is_wrong(town, drive):
    truth, scored = Drive(drive, np.arange(len(drive))), []
    for seed, noise_m in product(range(8), [3, 10, 25, 50, 90]):
        matchings = town.match(sampled(drive, 100, noise_m, seed)).matchings
        confidence = np.average(
            [each.confidence for each in matchings], weights=[each.distance_m for each in matchings]
        )
        scored.append((truth.error_of([each.coordinates for each in matchings]) > 0.1, confidence))
    wrong, right = ([confidence for is_wrong, confidence in scored if is_wrong == side] for side in (True, False))
    assert min(len(wrong), len(right)) > 10
    assert np.quantile(wrong, 0.9) < 0.8 < np.quantile(right, 0.1)  # The manual says to look at those under 0.8.

    as_the_crow_flies, unseen = sampled([[-30.015, 40.01], [-29.99, 39.993]], 60), [drive[0], drive[-1]]
    for points in as_the_crow_flies, unseen:
        assert np.mean([each.confidence for each in town.match(points).matchings]) < 0.5


def test_speeds_are_those_of_each_segment(draw):
    street = draw("a-------b-------c-------d", ["abcd"])
    points = along(street, "da", 50)
    times = np.cumsum([0, *[5] * 4, *[20] * 4, *[10] * 4])
    speeds = street.router.match(points, times).matchings[0].speeds
    way = {"way": street.way_ids["abcd"], "direction": "backward"}
    assert speeds == [way | report for report in street.speeds(dc=36, cb=9, ba=18)]
    assert street.router.match(points).matchings[0].speeds == []

    times[6:] += 200
    parked = street.router.match(points, times).matchings[0].speeds
    assert [speed["kmh"] for speed in parked] == [36, 9, 18]


def test_speeds_sent_as_traffic_give_the_time_observed(town, drive):
    points = sampled(drive, 100)
    times = every(15, points)
    under_traffic = town.with_traffic(town.match(points, times).matchings[0].speeds)
    assert under_traffic.match(points).matchings[0].duration_s == approx(times[-1], rel=0.02)
    assert town.match(points).matchings[0].duration_s < 0.7 * times[-1]


def test_a_live_closure_does_not_bind_a_trace_but_an_avoided_road_does(draw):
    town = draw("a-------b-------c-------d", {"ab": {}, "bc": {"toll": "yes"}, "cd": {}})
    points = along(town, "ad")
    closed = town.router.with_traffic([{"way": town.way_ids["bc"], "kmh": 0}])
    (matching,) = closed.match(points).matchings
    assert (town.spell(matching), matching.class_distances_m["toll"]) == ("abcd", approx(200, abs=0.1))
    area = town.box("b", 90, -10, 110, 10)
    for avoid in {"classes": ["toll"]}, {"ways": [town.way_ids["bc"]]}, {"areas": [area]}:
        assert [town.spell(each) for each in town.router.match(points, avoid=avoid).matchings] == ["ab", "cd"]
    assert len(town.router.match(points, avoid={"classes": ["toll"], "except_for_stops": True}).matchings) == 1


def test_times_come_in_any_form(town, drive):
    points = sampled(drive, 200)
    moments = [datetime(2026, 7, 1, 8, tzinfo=UTC) + timedelta(seconds=time) for time in every(20, points)]
    forms = [
        moments,
        [moment.isoformat() for moment in moments],
        [moment.timestamp() * 1000 for moment in moments],
        np.array([moment.replace(tzinfo=None) for moment in moments], "datetime64[ns]"),
        np.arange(len(points)) * 20,
        np.arange(len(points)) * np.timedelta64(20 * 10**9, "ns"),
        pd.Series([*moments[:3], None, *moments[4:]]) - moments[0],
    ]
    expected = town.match(points, every(20, points)).matchings[0].speeds
    assert expected and all(town.match(points, times).matchings[0].speeds == expected for times in forms)


def test_one_odd_accuracy_spoils_nothing(town, drive):
    points = sampled(drive, 100)
    accuracies = np.resize([5, 5, 5, np.nan, 5, 5, 2500], len(points))
    assert town.match(points, accuracy_m=accuracies).matchings[0].legs == town.match(points).matchings[0].legs


def test_a_match_can_be_pickled(town, drive):
    match = town.match(points := sampled(drive, 200), every(20, points), stops=[5])
    copy = pickle.loads(pickle.dumps(match))
    assert copy == match
    assert (copy.matchings[0].geometry, copy.matchings[0].speeds) == (
        match.matchings[0].geometry,
        match.matchings[0].speeds,
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"times": [1]}, "times: give one value for each of the 2 points"),
        ({"times": [5, 4]}, r"times\[1\]: it is earlier"),
        ({"times": [0, "noon"]}, r"times\[1\]: .*noon"),
        ({"times": [0, True]}, r"times\[1\]: a time is"),
        ({"times": [0, 10**400]}, r"times\[1\]: it is too large"),
        ({"accuracy_m": -1}, "accuracy_m"),
        ({"accuracy_m": [1, 2, 3]}, "accuracy_m: give one value for each"),
        ({"stops": [2]}, "stops: there are only 2 points"),
        ({"algorithm": "ch"}, "algorithm: unknown field"),
        ({"points": ACROSS_TOWN * MAX_TRACE_POINTS}, "points: .*at most 1000000"),
    ],
)
def test_wrong_options_are_named(town, options, message):
    with pytest.raises(InvalidRequestError, match=message):
        town.match(**{"points": ACROSS_TOWN} | options)
