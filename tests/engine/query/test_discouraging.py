import math

import pytest
import shapely
from pytest import approx

from roadstar import InvalidRequestError, Router
from roadstar.engine import Engine
from roadstar.query import allowance
from tests.support.trips import ACROSS_TOWN
from tests.support.two_roads import TWO_ROADS, two_roads


def zone(area, factor):
    return {"areas": [{"area": area, "factor": factor}]}


@pytest.mark.parametrize("metric", ["time", "distance"])
@pytest.mark.parametrize("kind", ["classes", "areas", "ways"])
def test_a_factor_is_weighed_against_the_way_round(draw, metric, kind):
    town = two_roads(draw, {"toll": "yes"})

    def by(factor):
        named = {
            "classes": {"toll": factor},
            "areas": [{"area": town.box("a", 5, -10, 195, 10), "factor": factor}],
            "ways": [{"way": town.way_ids["ab"], "factor": factor}],
        }
        return town.trip("s", "t", metric=metric, discourage={kind: named[kind]})

    plain, mild = town.trip("s", "t", metric=metric), by(1.5)
    assert (town.spell(mild), town.spell(by(3))) == ("sabt", "sacdbt")
    assert mild.cost > plain.cost == by(1).cost
    assert (mild.duration_s, mild.distance_m) == (plain.duration_s, plain.distance_m)


def test_only_the_part_of_a_road_that_lies_in_an_area_is_dearer(draw):
    town = two_roads(draw)
    discourage = zone(town.box("b", -50, -10, -10, 10), 11)
    outside = town.trip(town.at("a", east=20), town.at("a", east=120), metric="distance", discourage=discourage)
    inside = town.trip(town.at("a", east=120), town.at("a", east=170), metric="distance", discourage=discourage)
    assert (outside.cost, inside.cost) == approx((100, 30 + 20 * 11), abs=3)


def test_factors_multiply_but_one_area_counts_once(draw):
    town = draw("a---b", {"ab": {"toll": "yes", "surface": "gravel"}})
    box = town.box("a", -10, -10, 110, 10)
    twice = {"type": "MultiPolygon", "coordinates": [box["coordinates"]] * 2}
    discourage = zone(twice, 5) | {"classes": {"toll": 2, "unpaved": 3}, "ways": [{"way": 1, "factor": 1.5}]}
    assert town.trip("a", "b", metric="distance", discourage=discourage).cost == approx(4500, rel=0.001)


def test_a_toll_booth_makes_its_road_a_toll_road(draw):
    ways = {"sa": {}, "axb": {}, "bt": {}, "acdb": {}}
    town = draw(TWO_ROADS.replace("a-------b", "a---x---b"), ways, nodes={"x": {"barrier": "toll_booth"}})
    assert town.route("s", "t", discourage={"classes": {"toll": 5}}) == "sacdbt"


@pytest.mark.parametrize("factor", [1000, 1e9, 1e300])
@pytest.mark.parametrize("metric", ["time", "distance"])
def test_no_factor_closes_a_road(town, factor, metric):
    west, south, east, north = town.bounds
    everywhere = {"type": "Polygon", "coordinates": [[(west, south), (east, south), (east, north), (west, north)]]}
    discourage = {"areas": [{"area": everywhere, "factor": factor}] * 2, "classes": {"toll": factor}}
    assert town.route(ACROSS_TOWN, metric=metric, discourage=discourage).distance_m > 0
    assert town.table(ACROSS_TOWN, metric=metric, discourage=discourage).durations_s[0, 1] > 0


def test_a_zone_that_costs_searches_much_gets_a_metric_and_the_same_answer(draw, monkeypatch):
    monkeypatch.setattr(allowance, "_MIN_ALLOWANCE", 500)
    town = two_roads(draw)
    routes = [town.trip("s", "t", discourage=zone(town.box("a", 5, -10, 195, 10), 3)) for _ in range(5)]
    assert (routes[0].search.algorithm, routes[-1].search.algorithm) == ("astar", "ch")
    assert len({route.cost for route in routes}) == 1
    assert town.route("s", "t", algorithm="astar") == "sabt"


@pytest.mark.parametrize("when", [{}, {"depart_at": "2027-03-01T08:00"}])
def test_a_search_that_spends_the_allowance_starts_again(draw, monkeypatch, when):
    monkeypatch.setattr(allowance, "_MIN_ALLOWANCE", 1)
    town = two_roads(draw)
    options = {"discourage": zone(town.box("a", 5, -10, 195, 10), 3), "algorithm": "dijkstra"}
    assert town.route("s", "t", "s", **options, **when) == "sacdbtbdcas"


@pytest.mark.parametrize("when", [{}, {"depart_at": "2027-03-01T08:00"}, {"arrive_by": "2027-03-01T08:00"}])
@pytest.mark.parametrize(
    "preference", [{"discourage": {"classes": {"toll": 9}}}, {"vehicle": {"top_speed_kmh": 10}}], ids=str
)
def test_every_kind_of_query_heeds_a_preference(draw, when, preference):
    town = two_roads(draw, {"toll": "yes"})
    router, points, options = town.router, [town["s"], town["t"]], preference | when
    duration_s = router.route(points, **options).duration_s
    assert duration_s > 1.4 * router.route(points, **when).duration_s

    assert router.table(points, **options).durations_s[0, 1] == approx(duration_s, abs=0.1)
    assert router.trip(points, roundtrip=False, **options).duration_s == duration_s
    assert router.routes(points[:1], points[1:], **options).duration_s[0] == duration_s
    assert router.closest(points[:1], points[1:], **options).duration_s[0] == approx(duration_s, abs=0.1)
    reach = router.isochrones(points[:1], limits_s=[0.85 * duration_s, 1.1 * duration_s], **options)
    assert reach.intersects(shapely.Point(town["t"])).tolist() == [False, True]


def test_a_long_trip_by_the_clock_ends_though_its_periods_outnumber_the_kept_metrics(town_directory, town, monkeypatch):
    monkeypatch.setattr(allowance, "_MIN_ALLOWANCE", 1)
    ring = [(-30.01, 39.99), (-29.98, 39.98), (-30, 40.01)]
    options = {"discourage": zone({"type": "Polygon", "coordinates": [ring]}, 1000), "depart_at": "2027-03-01T08:00"}
    forgetful = Router(Engine.open(town_directory, cached_metrics=1))
    assert forgetful.route(list(ACROSS_TOWN) * 30, **options).cost == town.route(list(ACROSS_TOWN) * 30, **options).cost


def test_it_has_no_say_in_snapping_or_matching(draw):
    town, discourage = two_roads(draw, {"toll": "yes"}), {"classes": {"toll": 100}}
    assert town.router.nearest(town.at("a", 100, -30), discourage=discourage)[0].way_id == town.way_ids["ab"]
    (matching,) = town.router.match([town["s"], town["a"], town["b"], town["t"]], discourage=discourage).matchings
    assert town.spell(matching) == "sabt"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"discourage": {"classes": {"toll": 0.5}}}, "discourage.classes.toll"),
        ({"discourage": {"classes": {"toll": math.inf}}}, "finite"),
        ({"discourage": {"classes": {"stairs": 2}}}, "'steps'"),
        ({"discourage": {"classes": ["toll"]}}, "discourage.classes"),
        ({"discourage": {"ways": [7]}}, r"discourage.ways\[0\]"),
        ({"discourage": {"ways": [{"way": 7}]}}, "factor"),
        ({"discourage": {"ways": [{"way": 7, "factor": math.inf}]}}, "finite"),
        ({"discourage": {"ways": [{"way": 7, "factor": 2, "direction": "forward"}]}}, "direction"),
        ({"vehicle": {"top_speed_kmh": 0}}, "vehicle.top_speed_kmh"),
    ],
)
def test_a_bad_preference_is_named(town, options, words):
    with pytest.raises(InvalidRequestError, match=words):
        town.route(ACROSS_TOWN, **options)


def test_steps_can_be_avoided_discouraged_and_counted(draw):
    town = draw("a-b\n| |\n| |\nc-d", {"ab": {"highway": "steps"}, "acdb": {}}, profile="foot")
    assert town.trip("a", "b").class_distances_m["steps"] == approx(50, abs=0.1)
    assert town.route("a", "b", avoid={"classes": ["steps"]}) == "acdb"
    assert town.route("a", "b", discourage={"classes": {"steps": 5}}) == "acdb"


def test_an_area_is_found_beyond_the_antimeridian(draw):
    town = draw("a-------b", ["ab"], origin=(179.9995, -17))
    corners = [town.at("a", *corner) for corner in [(80, -50), (180, 50), (280, 50), (180, -50)]]
    ring = [(lon % 360, lat) for lon, lat in corners]
    route = town.trip("a", "b", metric="distance", discourage=zone({"type": "Polygon", "coordinates": [ring]}, 2))
    assert route.cost == approx(270, abs=1)
