"""`no_route` names what is really in the way."""

import pytest
import shapely

from roadstar import NoRouteError
from roadstar.api.queries import RouteQuery
from roadstar.core.errors import SearchLimitError
from roadstar.query.budget import Budget
from tests.support.trips import ACROSS_TOWN

BANKS = """
    a-------b       e-------f
    |       |       |       |
    c-------d---x---g-------h
"""


def two_banks(draw, bridge=None, **options):
    """The toll road on the first bank has a way round it."""
    return draw(
        BANKS, {"ab": {}, "bd": {}, "ac": {}, "cd": {"toll": "yes"}, "gefhg": {}, "dxg": bridge or {}}, **options
    )


def refusal(router, *points, **options):
    with pytest.raises(NoRouteError) as caught:
        router.route(points, **options)
    return str(caught.value)


def test_only_what_cannot_be_got_round_is_named(draw):
    town = two_banks(draw, {"maxheight": "3", "maxweight": "20", "tunnel": "yes"})
    trip = town["c"], town["h"]
    assert refusal(town.router, *trip, avoid={"classes": ["toll"]}, vehicle={"height_m": 4, "weight_t": 7}) == (
        "There is no route from points[0] to points[1], "
        "because of the vehicle's height of 4 m against a limit of 3 m on way 6."
    )
    assert refusal(town.router, *trip, avoid={"classes": ["toll", "tunnel"]}).endswith("of the avoided class tunnel.")
    areas = [town.box("c", 90, -5, 110, 5), town.box("x", -5, -5, 5, 5)]
    assert refusal(town.router, *trip, avoid={"areas": areas}).endswith("of the avoided area avoid.areas[1].")
    closed = town.router.with_traffic(town.speeds(dx=0))
    assert refusal(closed, *trip, metric="distance").endswith("because of a traffic closure on way 6.")


def test_several_causes_are_all_named(draw):
    town = two_banks(draw, {"tunnel": "yes"})
    message = refusal(town.router, town["c"], town["h"], avoid={"classes": ["tunnel"], "ways": [6]})
    assert "class tunnel" in message and "way 6" in message


def test_a_limit_on_a_node_is_named(draw):
    town = two_banks(draw, nodes={"x": {"barrier": "height_restrictor", "maxheight": "2"}})
    assert "height of 2.5 m" in refusal(town.router, town["c"], town["h"], vehicle={"height_m": 2.5})


def test_a_closure_between_two_points_of_one_road_is_named(draw):
    town = draw("a---b---c---d", {"abcd": {"oneway": "yes"}})
    router = town.router.with_traffic(town.speeds(bc=0))
    assert "traffic closure" in refusal(router, town.at("a", east=50), town.at("c", east=50))


def test_closures_are_not_blamed_for_one_ways_or_islands(draw):
    town = two_banks(draw, {"oneway": "yes"})
    assert refusal(town.router, town["h"], town["a"], avoid={"classes": ["toll"]}).startswith("One-ways or banned")
    town = two_banks(draw, {"highway": "footway"})
    assert "separate networks" in refusal(town.router, town["h"], town["a"], avoid={"classes": ["toll"]})


def test_past_the_work_limit_the_closures_round_a_pocket_are_named(town):
    goal = shapely.Point(ACROSS_TOWN[1])
    moat = goal.buffer(0.0035, quad_segs=2) - goal.buffer(0.003, quad_segs=2)
    query = RouteQuery(points=ACROSS_TOWN, avoid={"areas": [moat]}, algorithm="bidirectional", radius_m=100)
    with pytest.raises(NoRouteError, match=r"avoid.areas\[0\]"):
        town._engine.route(query, Budget(settled=3000))
    with pytest.raises(SearchLimitError):
        town._engine.route(query, Budget(settled=3000, may_customise=False))


def test_a_closure_that_only_moves_a_point_is_not_blamed(draw):
    town = draw(
        "p-a---b\n  |   |\n  c---d---e---f\n          |   |\n          g---h",
        {"pa": {"toll": "yes"}, "abdca": {}, "de": {"oneway": "yes"}, "efhge": {}},
    )
    zone = town.box("h", -20, -20, 20, 20)
    assert refusal(town.router, town["h"], town["a"], avoid={"areas": [zone]}).startswith("One-ways")
    message = refusal(town.router, town["p"], town["h"], avoid={"classes": ["toll"], "ways": [town.way_ids["de"]]})
    assert "the avoided way" in message and "toll" not in message


def test_the_leg_that_is_blocked_is_named_and_not_one_that_moving_a_point_would_break(estate):
    town = estate({"toll": "yes"})
    message = refusal(town.router, town["i"], town["h"], town["a"], avoid={"classes": ["toll"]}, radiuses_m=[5, 500, 5])
    assert message == "There is no route from points[1] to points[2], because of the avoided class toll."
