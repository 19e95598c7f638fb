"""A closure holds where it is, and the rest of its road stays open."""

import pytest
import shapely
from pytest import approx

SEARCHES = [{"algorithm": name} for name in ("auto", "ch", "astar", "dijkstra", "bidirectional", "greedy")]


@pytest.fixture(params=["area", "traffic"])
def closed(request, ring):
    """A router and the options of a request, which between them close the road from c to d."""
    if request.param == "area":
        return ring.router, {"avoid": {"areas": [ring.box("c", 0, -10, 100, 10)]}}
    return ring.router.with_traffic(ring.speeds(cd=0, dc=0)), {}


@pytest.mark.parametrize("metric", ["time", "distance"])
def test_both_open_parts_can_be_reached_and_left(ring, closed, metric):
    router, options = closed
    near, far = ring.at("b", east=50), ring.at("d", east=50)
    trips = {
        (ring["s"], near): 250,
        (near, ring["s"]): 250,
        (near, far): 1000,
        (far, near): 1000,
        (ring["b"], near): 50,
    }
    for trip, metres in trips.items():
        for search in SEARCHES:
            route = router.route(trip, metric=metric, **options, **search)
            assert route.distance_m == approx(metres, abs=0.2)
            assert [waypoint.distance_m for waypoint in route.waypoints] == approx([0, 0], abs=0.05)
            assert route.warnings == []
        assert router.table(trip, metric=metric, **options).distances_m[0, 1] == route.distance_m


@pytest.mark.parametrize("direction", ["outbound", "inbound"])
def test_an_isochrone_covers_the_open_parts_as_far_as_a_route_gets(ring, closed, direction):
    router, options = closed
    reply = router.isochrone(ring["b"], limits_m=[150, 880], direction=direction, **options)
    small, large = (shapely.geometry.shape(feature["geometry"]) for feature in reply["features"])
    places = {
        "before": ring.at("b", east=90),
        "on": ring.at("c", east=30),
        "after": ring.at("d", east=20),
        "round": ring.at("e", east=50),
    }
    assert [name for name, place in places.items() if small.contains(shapely.Point(place))] == ["before"]
    assert [name for name, place in places.items() if large.contains(shapely.Point(place))] == ["before", "round"]


def test_an_area_may_lie_within_one_segment(draw):
    town = draw("a-------------------b\n|                   |\nc-------------------d", ["ab", "acdb"])
    avoid = {"areas": [town.box("a", 240, -5, 260, 5)]}
    route = town.trip(town.at("a", east=230), town.at("a", east=270), avoid=avoid)
    assert (town.spell(route), route.distance_m) == ("acdb", approx(1160, abs=0.2))


def test_a_road_between_two_closures_can_be_travelled(ring):
    router = ring.router.with_traffic(ring.speeds(ab=0, ba=0, ef=0, fe=0))
    trip = ring["b"], ring.at("d", east=10)
    assert (router.route(trip).distance_m, router.route(trip).warnings) == (approx(210, abs=0.1), [])
    assert router.table(trip).distances_m.ravel().tolist() == approx([0, 210, 210, 0], abs=0.1)


def test_a_segment_closes_in_its_own_direction_only(ring):
    router = ring.router.with_traffic(ring.speeds(cd=0))
    on_it = ring.at("c", east=50)
    assert ring.spell(router.route([ring["s"], ring["t"]])) == "saghft"
    assert ring.spell(router.route([ring["t"], ring["s"]])) == "tfedcbas"
    assert ring.spell(router.route([ring["s"], on_it])) == "saghfed"
    assert router.route([ring["s"], on_it]).warnings == []


def test_a_one_way_can_be_reached_before_a_closure_and_left_after_it(draw):
    town = draw("a---b---c---d\n|           |\ne-----------f", {"abcd": {"oneway": "yes"}, "aefd": {}})
    router = town.router.with_traffic(town.speeds(bc=0))
    route = router.route([town.at("c", east=50), town.at("a", east=50)])
    assert (town.spell(route), route.warnings) == ("dfea", [])


def test_a_route_turns_round_at_a_stop_before_a_closure(ring, closed):
    router, options = closed
    route = router.route([ring["s"], ring.at("b", east=50), ring["t"]], continue_straight=True, **options)
    assert (ring.spell(route), route.warnings) == ("sabbaghft", [])
