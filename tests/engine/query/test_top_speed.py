import pytest
from pytest import approx

TIMES = [{}, {"depart_at": "now"}]


def limited(kmh):
    return {"vehicle": {"top_speed_kmh": kmh}}


@pytest.mark.parametrize("when", TIMES)
def test_a_slow_vehicle_takes_the_short_way(draw, when):
    ways = {"ab": {}, "acdb": {"highway": "trunk"}}
    town = draw("a-------------------b\n|\nc-------------------d", ways)
    assert town.route("a", "b", **when) == "acdb"
    slow = town.trip("a", "b", **limited(20), **when)
    assert (town.spell(slow), slow.duration_s) == ("ab", approx(90, abs=0.1))


@pytest.mark.parametrize(("profile", "kmh", "expected_kmh"), [("foot", 3, 3), ("bike", 12, 12), ("foot", 9, 5)])
@pytest.mark.parametrize("metric", ["time", "distance"])
def test_it_is_a_pace_that_never_exceeds_that_of_the_profile(draw, profile, kmh, expected_kmh, metric):
    route = draw("a-------b", ["ab"], profile=profile).trip("a", "b", metric=metric, **limited(kmh))
    assert 3.6 * route.distance_m / route.duration_s == approx(expected_kmh, rel=0.001)


@pytest.mark.parametrize("when", TIMES)
def test_a_ferry_keeps_its_own_speed(draw, when):
    town = draw("a-------b", {"ab": {"route": "ferry"}}, profile="foot")
    assert town.trip("a", "b", **limited(2), **when).duration_s == town.trip("a", "b").duration_s


@pytest.mark.parametrize("when", TIMES)
def test_a_jam_is_not_made_up_for_and_is_all_that_shows_as_congestion(draw, when):
    town = draw("a---b---c---d", {"abc": {"highway": "primary"}, "cd": {"highway": "primary"}})
    router = town.router.with_traffic(town.speeds(ab=5))
    route = router.route([town["a"], town["d"]], speed_annotations=True, **limited(20), **when)
    assert route.legs[0].annotations.durations_s == approx([72, 18, 18], abs=0.1)
    assert route.legs[0].annotations.congestion[::2] == ["severe", "unknown"]

    (matching,) = router.match([town[name] for name in "abcd"], **limited(20)).matchings
    assert matching.duration_s == approx(108, abs=0.1)
