import pytest
from pytest import approx

from tests.support.drawn_map import ONEWAY

INTERCHANGE = """
    s-------a-------------------------------b-------t
             c--------------x--------------d
                            |
                            e
"""
MERGE = """
    t-------------------b                        o
                                        m---n-------p
    s-------------------a                        q
"""


def road(highway, kmh):
    return {"highway": highway, "maxspeed": str(kmh)} | ONEWAY


def interchange(draw, highway, main_kmh, link_kmh, branch):
    ways = {"sabt": road(highway, main_kmh), "acxdb": road(f"{highway}_link", link_kmh), "xe": branch}
    return draw(INTERCHANGE, ways, scale=2)


@pytest.mark.parametrize("branch", [{}, road("motorway", 130)])
@pytest.mark.parametrize(("highway", "main_kmh", "link_kmh"), [("motorway", 100, 130), ("secondary", 50, 100)])
def test_through_traffic_does_not_hop_along_faster_slip_roads(draw, highway, main_kmh, link_kmh, branch):
    town = interchange(draw, highway, main_kmh, link_kmh, branch)
    assert town.route("s", "t") == "sabt"
    assert town.route("s", "e") == "sacxe"


def test_a_slip_road_keeps_its_duration_and_a_plain_exit_its_cost(draw):
    town = interchange(draw, "motorway", 100, 130, {})
    along = town.trip("c", "x")
    assert along.distance_m / along.duration_s * 3.6 == approx(0.8 * 130, rel=0.003)
    town = draw(INTERCHANGE, {"sabt": road("motorway", 100), "acx": road("motorway_link", 130), "xe": {}})
    leaving = town.trip("s", "e")
    assert leaving.cost == approx(leaving.duration_s, abs=0.05)


def test_a_slip_road_that_cuts_across_a_loop_costs_no_more_than_it_takes(draw):
    picture = """
        s---a-------------------b
            |                   |
        t---d-------------------c
    """
    town = draw(picture, {"sabcdt": road("motorway", 100), "ad": road("motorway_link", 130)})
    trip = town.trip("s", "t")
    assert town.spell(trip) == "sadt"
    assert trip.cost == approx(trip.duration_s, abs=0.05)


def merge(draw, kmh):
    ways = {
        "sam": road("trunk", kmh),
        "mbt": road("trunk", kmh),
        "mn": road("trunk", kmh) | {"oneway": "no"},
        "nqpon": {"highway": "trunk", "junction": "roundabout"},
    }
    return draw(MERGE, ways)


def test_on_a_fast_road_a_car_turns_at_the_roundabout_and_not_where_the_carriageways_merge(draw):
    assert merge(draw, 110).route("s", "t") == "samnqponmbt"


def test_on_a_slow_road_the_turn_where_they_merge_is_an_ordinary_u_turn(draw):
    trip = (town := merge(draw, 30)).trip("s", "t")
    assert town.spell(trip) == "sambt"
    assert trip.cost == approx(trip.distance_m / 24 * 3.6 + 25, abs=0.1)


@pytest.mark.parametrize(
    ("ways", "max_turn_s"),
    [
        ({"sam": road("trunk", 100), "mbt": road("trunk", 100)}, 0.1),
        ({"sambt": road("trunk", 100) | {"oneway": "no"}, "mn": {}}, 10),
    ],
)
def test_a_hairpin_bend_is_no_u_turn(draw, ways, max_turn_s):
    trip = draw(MERGE, ways).trip("s", "t")
    assert trip.cost - trip.distance_m / 80 * 3.6 < max_turn_s
