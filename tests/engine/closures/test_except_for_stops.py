"""`except_for_stops` serves a point inside what is avoided, and otherwise keeps out of it."""

import numpy as np
import pytest
import shapely
from pytest import approx

from roadstar import NoRouteError


@pytest.fixture
def zone(ring):
    """From b to e."""
    return {"areas": [ring.box("b", 0, -10, 300, 10)], "except_for_stops": True}


@pytest.mark.parametrize("metric", ["time", "distance"])
@pytest.mark.parametrize("algorithm", ["auto", "dijkstra", "bidirectional"])
def test_a_stop_is_served_by_the_least_way_inside(ring, zone, metric, algorithm):
    options = {"avoid": zone, "metric": metric, "algorithm": algorithm}
    assert ring.route("s", "t", **options) == "saghft"
    assert ring.route("s", "c", **options) == "sabc"
    assert ring.route("s", "d", **options) == "saghfed"
    assert ring.route("d", "s", **options) == "defhgas"
    assert ring.route("c", "d", **options) == "cd"
    assert ring.route("s", "t", "c", **options) == "saghftfhgabc"
    route = ring.trip("s", "d", **options)
    assert (route.distance_m, route.waypoints[1].distance_m, route.warnings) == (approx(1000, abs=0.2), 0, [])


def test_a_class_is_entered_for_a_point_on_it_or_behind_it(estate):
    town = estate({"toll": "yes"})
    avoid = {"classes": ["toll"], "except_for_stops": True}
    assert town.route("e", town.at("f", east=50), avoid=avoid) == "ef"
    assert town.route("e", "i", avoid=avoid) == "efghi"
    assert town.trip("e", "i", avoid=avoid).class_distances_m["toll"] == approx(100, abs=0.1)
    assert town.router.nearest(town.at("f", east=50), avoid=avoid)[0].distance_m == approx(0, abs=0.05)


def test_an_avoided_way_stays_closed(estate):
    town = estate({"toll": "yes"})
    route = town.trip("e", "i", avoid={"classes": ["toll"], "ways": [town.way_ids["fg"]], "except_for_stops": True})
    assert town.spell(route) == "ef"
    assert "the avoided way" in route.warnings[0].detail and "toll" not in route.warnings[0].detail


def test_no_trip_passes_through_even_where_there_is_no_other_way(draw):
    town = draw("a-------b---c---d-------e", ["abcde"])
    avoid = {"areas": [town.box("b", 0, -10, 200, 10)], "except_for_stops": True}
    with pytest.raises(NoRouteError, match="avoided area"):
        town.trip("a", "e", avoid=avoid)
    table = town.router.table([town[name] for name in "ace"], avoid=avoid)
    expected = [[0, 300, np.nan], [300, 0, 300], [np.nan, 300, 0]]
    assert table.distances_m == approx(np.array(expected), abs=0.1, nan_ok=True)


def test_a_thin_area_is_not_crossed_on_the_way_to_a_stop_in_another(ring):
    areas = [ring.box("b", 0, -10, 1, 10), ring.box("c", -10, -10, 10, 10)]
    assert ring.route("s", "c", avoid={"areas": areas, "except_for_stops": True}) == "saghfedc"


def test_an_isochrone_takes_every_place_for_a_stop(ring, zone):
    def reaches_c(avoid):
        (feature,) = ring.router.isochrone(ring["s"], limits_m=[600], avoid=avoid)["features"]
        return shapely.geometry.shape(feature["geometry"]).contains(shapely.Point(ring["c"]))

    assert reaches_c(zone) and not reaches_c(zone | {"except_for_stops": False})


def test_a_heading_or_a_point_to_pass_through_is_no_reason_to_enter(estate):
    town = estate()
    avoid = {"areas": [town.box("h", -10, -10, 10, 10)], "except_for_stops": True}
    assert town.route("g", "e", avoid=avoid, bearings=[(90, 20), None]) == "gfe"
    assert town.route(town.at("g", east=50), "e", avoid=avoid, bearings=[(90, 20), None]) == "gfe"
    assert "h" not in town.route("e", town.at("g", east=50), "l", avoid=avoid, pass_through=[1])


def test_a_way_inside_that_is_too_long_to_count_is_named(draw):
    town = draw("a---b---c", ["abc"], scale=2500)
    avoid = {"areas": [town.box("b", 0, -10, 300_000, 10)], "except_for_stops": True}
    assert town.route("a", "c", avoid=avoid) == "abc"
    with pytest.raises(NoRouteError, match="too far inside"):
        town.trip("a", "c", avoid=avoid, metric="distance")
