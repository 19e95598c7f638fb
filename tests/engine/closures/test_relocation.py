"""A point on a closed road, or one that is cut off, moves to the nearest connected road, and the reply says why."""

import numpy as np
import pytest
from pytest import approx

from roadstar import NoRoadNearbyError, NoRouteError


def told(warnings):
    return [(warning.index, warning.code) for warning in warnings]


def test_a_point_in_an_area_moves_to_its_rim(ring):
    elsewhere, area = ring.box("s", 0, 50, 10, 60), ring.box("c", -50, -10, 150, 10)
    route = ring.trip("s", "c", avoid={"areas": [elsewhere, area]})
    assert (route.distance_m, route.waypoints[1].distance_m) == approx((249.8, 50.2), abs=0.1)
    assert told(route.warnings) == [(1, "on_closed_road")]
    assert route.warnings[0].detail == (
        "points[1] lies on a road that is closed by the avoided area avoid.areas[1]. "
        "It was moved to an open road 50 m away."
    )


@pytest.mark.parametrize(
    ("tags", "options", "words"),
    [
        ({"toll": "yes"}, {"avoid": {"classes": ["ferry", "toll"]}}, "the avoided class toll"),
        ({}, {"avoid": {"ways": [8]}}, "the avoided way 8"),
        ({"maxheight": "3"}, {"vehicle": {"height_m": 3.5}}, "height of 3.5 m against a limit of 3 m on way 8"),
        ({"maxweight": "7.5"}, {"profile": "truck"}, "weight of 40 t against a limit of 7.5 t on way 8"),
        ({}, {"traffic": [{"way": 8, "kmh": 0}]}, "a traffic closure on way 8"),
    ],
)
def test_each_kind_of_closure_is_named_by_every_kind_of_query(estate, tags, options, words):
    town, options = estate(tags, profile="car,truck"), dict(options)
    router = town.router.with_traffic(options.pop("traffic", []))
    for point, code in (town.at("g", east=-10), "on_closed_road"), (town["i"], "cut_off"):
        route = router.route([town["a"], point], **options)
        table = router.table([town["a"]], [point], **options)
        assert route.waypoints[1].location == table.destinations[0].location == town["f"]
        assert route.duration_s == table.durations_s[0, 0]
        assert told(route.warnings) == told(table.warnings) == [(1, code)]
        (from_isochrone,) = router.isochrone(point, limits_s=[60], **options)["warnings"]
        assert words in route.warnings[0].detail and words in table.warnings[0].detail
        assert words in from_isochrone["detail"]

        with pytest.raises((NoRouteError, NoRoadNearbyError), match=words):
            router.route([town["a"], point], radius_m=5, **options)

    nearest = router.nearest(town.at("g", east=-10), **options)
    assert (nearest[0].location, told(nearest.warnings)) == (town["f"], [(0, "on_closed_road")])


def test_a_cut_off_point_moves_along_its_own_road_to_the_other_side_of_the_closure(estate):
    town = estate()
    route = town.trip("i", "a", avoid={"areas": [town.box("g", 40, -5, 60, 5)]})
    assert (route.waypoints[0].distance_m, told(route.warnings)) == (approx(160.2, abs=0.1), [(0, "cut_off")])


def test_a_trip_within_a_pocket_stays_where_it_is_also_in_a_table(estate):
    town = estate({"toll": "yes"})
    avoid, points = {"classes": ["toll"]}, [town[name] for name in "ahi"]
    assert (town.route("h", "i", avoid=avoid), town.trip("h", "i", avoid=avoid).warnings) == ("hi", [])
    routes = [[town.trip(start, end, avoid=avoid).distance_m for end in points] for start in points]
    table = town.router.table(points, avoid=avoid)
    assert table.distances_m.tolist() == routes
    assert told(table.warnings) == [(1, "cut_off"), (2, "cut_off")]


def test_a_point_moves_only_if_its_role_needs_it(draw):
    picture = "a-------b---c---d\n|       |       |\ne-------f-------g"
    town = draw(picture, {"baefb": {}, "fgd": {}, "bcd": {"oneway": "yes"}})
    router, before = town.router.with_traffic(town.speeds(cd=0)), town.at("b", east=20)
    assert router.route([town["a"], before]).warnings == []
    assert told(router.route([before, town["a"]]).warnings) == [(0, "cut_off")]
    assert told(router.route([town["e"], before, town["a"]]).warnings) == [(1, "cut_off")]


def test_a_point_to_pass_through_moves_off_a_road_that_a_closure_makes_a_dead_end(ring):
    router = ring.router.with_traffic(ring.speeds(cd=0, dc=0))
    route = router.route([ring["s"], ring.at("a", east=20), ring["t"]], pass_through=[1])
    assert (ring.spell(route), told(route.warnings)) == ("saghft", [(1, "cut_off")])


def test_a_driver_who_heads_for_a_closure_turns_round_where_they_are(ring):
    router = ring.router.with_traffic(ring.speeds(cd=0, dc=0))
    route = router.route([ring.at("b", east=90), ring["t"]], bearings=[(90, 20), None])
    assert (ring.spell(route), route.waypoints[0].distance_m) == ("baghft", approx(0, abs=0.05))
    assert "turned round" in route.warnings[0].detail


def test_a_point_on_a_closed_road_passes_over_a_nearer_island(draw):
    picture = "a-------b-------c\n\n\n\n\n\n\n\n\n\n\n\n        d\n    e-------f"
    town = draw(picture, {"abc": {}, "bd": {"toll": "yes"}, "ef": {}})
    route = town.trip("a", "d", avoid={"classes": ["toll"]})
    assert (town.spell(route), told(route.warnings)) == ("ab", [(1, "on_closed_road")])


def test_what_was_never_connected_is_not_moved(draw):
    town = draw("a-------b---c\n|       |\nd-------e   f---g", {"abeda": {}, "bc": {"toll": "yes"}, "fg": {}})
    table = town.router.table([town["a"]], [town["g"]], avoid={"classes": ["toll"]})
    assert (np.isnan(table.durations_s[0, 0]), table.warnings) == (True, [])


def test_a_junction_whose_other_roads_are_closed_cannot_be_passed_through(estate):
    town = estate()
    route = town.trip(
        "a",
        "e",
        "l",
        pass_through=[1],
        avoid={"ways": [town.way_ids["def"]], "areas": [town.box("e", -9, -60, 9, -40)]},
    )
    assert told(route.warnings) == [(1, "cut_off")]


def test_a_dead_end_whose_only_way_in_is_closed_names_that_closure(estate):
    town = estate()
    route = town.router.with_traffic(town.speeds(hi=0)).route([town["a"], town["i"]])
    assert "cut off from the network by a traffic closure on way 7" in route.warnings[0].detail


@pytest.mark.parametrize("ways", [["abcdefgh"], ["ab", "bc", "cd", "de", "ef", "fg", "gh"]])
def test_how_a_road_is_split_into_ways_does_not_matter(draw, ways):
    town = draw("a---b---c---d---e---f---g---h", ways)
    route = town.trip("a", "h", avoid={"areas": [town.box("g", -5, -5, 5, 5)]})
    assert (route.distance_m, told(route.warnings)) == (approx(594.8, abs=0.1), [(1, "cut_off")])
    assert "avoid.areas[0]" in route.warnings[0].detail
