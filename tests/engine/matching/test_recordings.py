"""What devices record, and what drivers do, each on a drawn map."""

from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from roadstar import NoMatchError, NoRoadNearbyError
from tests.support.drawn_map import ONEWAY, DrawnMap
from tests.support.traces import METRES_PER_DEGREE, along, every, left_out, sampled

GRID = """
    S a-------b-------c-------d T
      |       |       |       |
      |       |       |       |
      |       |       |       |
      e---U---f-------g-------h
      |       |       |       |
      |       |       V       |
      |       |       |       |
      i-------j-------k-------l
"""
STREETS = ["abcd", "efgh", "ijkl", "aei", "bfj", "cgk", "dhl"]


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    return DrawnMap(tmp_path_factory.mktemp("grid") / "map", GRID, STREETS)


def spelt(drawn, match):
    return [drawn.spell(matching) for matching in match.matchings]


def codes(match):
    return [(warning.code, warning.index) for warning in match.warnings]


@pytest.mark.parametrize("has_times", [True, False])
@pytest.mark.parametrize(("every_m", "noise_m"), [(8, 0), (8, 10), (40, 15), (150, 8)])
def test_it_follows_the_trace_and_not_the_best_route(grid, every_m, noise_m, has_times):
    for seed in range(5):
        points = along(grid, "UfbcV", every_m, noise_m, seed)
        match = grid.router.match(points, every(every_m / 8, points) if has_times else None)
        assert spelt(grid, match) == ["fbcg"]
        assert match.matchings[0].distance_m == approx(800, abs=1 + 4 * noise_m)
        assert len(left_out(match)) <= len(points) // 50


def test_each_clean_point_keeps_its_place(grid):
    points = along(grid, "UfbcV", every_m=4)
    match = grid.router.match(points)
    assert np.allclose([point.location for point in match.tracepoints], points, rtol=0, atol=1e-6)
    assert [point.along_m for point in match.tracepoints] == approx(np.linspace(0, 800, len(points)), abs=0.1)
    assert match.matchings[0].confidence > 0.95 and not match.warnings


@pytest.mark.parametrize("place", ["U", "f"])
@pytest.mark.parametrize("accuracy_m", [None, 8])
def test_standing_still_adds_no_distance(grid, place, accuracy_m):
    for seed in range(5):
        jitter = np.random.default_rng(seed).normal(0, 8, (600, 2))
        points = [
            *along(grid, "e" + place, 10),
            *(grid.at(place, *each) for each in jitter),
            *along(grid, place + "h", 10),
        ]
        match = grid.router.match(points, every(1, points), accuracy_m=accuracy_m)
        (matching,) = match.matchings
        assert matching.distance_m == approx(600, abs=1)
        assert len(left_out(match)) < 30
        assert all(a.along_m <= b.along_m for a, b in pairwise(filter(None, match.tracepoints)))


def test_a_vehicle_that_never_moves_has_a_matching_of_no_length(grid):
    match = grid.router.match([grid["U"]] * 5, [0, 1, 1, 2, 3], steps=True, details=True, annotations=True)
    assert (match.matchings[0].distance_m, match.matchings[0].speeds, left_out(match)) == (0, [], [])


def test_repeated_points_and_times_change_nothing(grid):
    points = along(grid, "UfbcV", 50)
    times = every(15, points)
    plain = grid.router.match(points, times).matchings[0]
    tripled = grid.router.match(np.repeat(points, 3, axis=0), np.repeat(times, 3))
    to_the_minute = grid.router.match(points, [time // 60 * 60 for time in times])
    with_blanks = grid.router.match(points, [None if time % 45 == 0 else time for time in times])
    for match in tripled, to_the_minute, with_blanks:
        assert (spelt(grid, match), left_out(match)) == (["fbcg"], [])
        assert match.matchings[0].distance_m == approx(plain.distance_m, abs=0.1)


@pytest.mark.parametrize("has_times", [True, False])
@pytest.mark.parametrize("count", [1, 8])
@pytest.mark.parametrize("where", ["on another road", "between roads", "in the sea"])
def test_outliers_are_left_out(grid, where, count, has_times):
    outlier = {"on another road": grid["k"], "between roads": grid.at("b", 100, -100), "in the sea": (0, 0)}[where]
    points = along(grid, "ad", 30)
    points[10:10] = [outlier] * count
    match = grid.router.match(points, every(3, points) if has_times else None)
    assert (spelt(grid, match), left_out(match)) == (["abcd"], list(range(10, 10 + count)))
    assert codes(match) == [("left_out", 10)]


@pytest.mark.parametrize("metres", [500, 1000, 2000])
@pytest.mark.parametrize("count", [2, 4, 6])
def test_a_run_of_displaced_points_is_not_driven_to(town, metres, count):
    route = town.route([[-30.02, 39.99], [-29.985, 39.992]])
    points = np.array(sampled(route.coordinates, 130, noise_m=4))
    points[10 : 10 + count, 1] += metres / METRES_PER_DEGREE
    match = town.match(points, every(15, points))
    if sum(matching.distance_m for matching in match.matchings) > route.distance_m + 100:
        assert metres == 500  # So far, a fast driver could have gone.
        assert max(matching.confidence for matching in match.matchings) < 0.8
    assert match.warnings and max(speed["kmh"] for each in match.matchings for speed in each.speeds) < 100


def test_a_ship_may_stray_from_its_line(draw):
    ways = {"ab": {}, "bc": {"route": "ferry", "motorcar": "yes"}, "cd": {}}
    coast = draw("a---b" + "-" * 40 + "c---d", ways, scale=3)
    points = along(coast, ["a", "b", coast.at("b", 1500, 600), "c", "d"], 40, noise_m=4)
    match = coast.router.match(points, every(5, points))
    assert len(match.matchings) == 1 and len(left_out(match)) <= 1
    assert match.matchings[0].class_distances_m["ferry"] == approx(3075, abs=1)


def test_outliers_at_both_ends_are_left_out(grid):
    points = [(0, 0), *along(grid, "ad"), (0, 0)]
    match = grid.router.match(points, every(3, points))
    assert (spelt(grid, match), codes(match)) == (["abcd"], [("left_out", 0), ("left_out", len(points) - 1)])


@pytest.mark.parametrize("scale", [1, 10], ids=["by A*", "by the hierarchy"])
@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_tunnel_without_points_is_bridged(draw, scale, is_frozen):
    picture = """
        s---a       d---t
             b-----c
    """
    town = draw(picture, {"sa": {}, "abcd": {"tunnel": "yes"}, "dt": {}}, scale=scale)
    before, after, seconds = along(town, "sa", 20), along(town, "dt", 20), 12 * scale
    inside = before[-1:] * seconds * is_frozen
    times = [*range(len(before) + len(inside)), *range(len(before) + seconds, len(before) + seconds + len(after))]
    (matching,) = town.router.match(before + inside + after, times).matchings
    assert town.spell(matching) == "sabcdt"
    assert matching.class_distances_m == town.trip("s", "t").class_distances_m


def test_a_long_gap_on_one_road_needs_no_turn(draw):
    town = draw("aS---------------Tb", ["ab"], scale=10)
    assert town.router.match([town["S"], town["T"]]).matchings[0].distance_m == approx(4000, abs=1)


@pytest.mark.parametrize("every_m", [10, 50])
def test_a_u_turn_in_mid_street_is_one_step_of_one_leg(grid, every_m):
    points = along(grid, "hfUfb", every_m)
    (matching,) = grid.router.match(points, steps=True, details=True, annotations=True).matchings
    (leg,) = matching.legs
    assert grid.spell(matching) == "hgffb"
    assert matching.distance_m == approx(800, abs=25)
    kinds = [(step.maneuver.type, step.maneuver.modifier) for step in leg.steps]
    assert kinds == [("depart", None), ("continue", "uturn"), ("turn", "left"), ("arrive", None)]
    assert leg.steps[1].instruction == "Make a U-turn."
    assert leg.annotations.node_ids == [grid.node_ids[name] for name in "hgfefb"]
    assert [(each.direction, each.from_index, each.to_index) for each in leg.details] == [
        ("backward", 0, 3),
        ("forward", 3, 4),
        ("backward", 4, 5),
    ]


def test_a_stretch_off_the_map_splits_the_trace(draw):
    picture = """
        a-------b               c-------d
                |               |
                e---------------f
    """
    town = draw(picture, ["ab", "befc", "cd"])
    points = [*along(town, "ab"), *along(town, [town.at("b", 50, 60), town.at("c", -50, 60)]), *along(town, "cd")]
    match = town.router.match(points, every(3, points))
    assert spelt(town, match) == ["ab", "cd"]
    assert codes(match) == [("left_out", 9), ("split", 22)]
    assert "points[9] to points[21] are left out: no usable road is near" in match.warnings[0].detail
    assert [point.matchings_index for point in match.tracepoints if point] == [0] * 9 + [1] * 9


@pytest.mark.parametrize("every_m", [10, 30, 80])
def test_driving_against_a_one_way_invents_no_detour(draw, every_m):
    ways = {"ab": {}, "cb": ONEWAY, "cd": {}} | {street: {} for street in STREETS[1:]}
    town = draw(GRID, ways)
    points = along(town, "ad", every_m)
    match = town.router.match(points, every(every_m / 10, points))
    assert len(match.matchings) == 2
    assert 300 < sum(matching.distance_m for matching in match.matchings) <= 401
    assert "split" in dict(codes(match))


def test_a_banned_turn_is_not_taken(draw):
    town = draw(GRID, ["ef", "fgh", "bf", "fj", "abcd", "aei", "cgk"], restrictions=[("no_left_turn", "ef", "f", "bf")])
    match = town.router.match(along(town, "efb", 20))
    assert len(match.matchings) == 2
    assert sum(matching.distance_m for matching in match.matchings) == approx(400, abs=45)


def test_a_gap_in_time_and_a_jump_split_the_trace(grid):
    points = [*along(grid, "ab", 100), *along(grid, "kl", 100)]
    parked, jumping = [0, 10, 20, 2000, 2010, 2020], [0, 2, 4, 5, 7, 9]
    for times, cause in (parked, "1,980 s pass"), (jumping, "it jumps 447 m in 1 s"):
        match = grid.router.match(points, times)
        assert codes(match)[-1][0] == "split" and cause in match.warnings[-1].detail
    assert len(grid.router.match(points, parked, max_gap_s=3000).matchings) == 1


def test_a_heading_chooses_between_two_carriageways(draw):
    town = draw("a-----------b\nd-----------c", {"ab": ONEWAY, "cd": ONEWAY, "bc": {}, "da": {}}, scale=0.4)
    between = [town.at("a", 60, -10)] * 2
    for heading, name in (90, "a"), (270, "d"):
        point = town.router.match(between, bearings=[(heading, 30)] * 2).tracepoints[0]
        assert point.location[1] == approx(town[name][1], abs=1e-6)


def test_it_crosses_the_antimeridian(draw):
    town = draw("a-------b-------c", ["abc"], origin=(179.999, -16))
    match = town.router.match(along(town, "ac", 7, noise_m=3))
    assert (match.matchings[0].distance_m, left_out(match)) == (approx(400, abs=10), [])


def test_a_trace_that_matches_nowhere_says_why(grid):
    with pytest.raises(NoRoadNearbyError, match=r"No point of the trace is near a road.*look swapped"):
        grid.router.match([point[::-1] for point in along(grid, "ad")])
    with pytest.raises(NoMatchError, match="only one place of it is near a road"):
        grid.router.match([grid["a"], (0, 0)])
    with pytest.raises(NoMatchError, match="it jumps 721 m in 1 s"):
        grid.router.match([grid["a"], grid["l"]], [0, 1])
