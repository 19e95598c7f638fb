import numpy as np
import pytest
from pytest import approx

from roadstar import InvalidRequestError, NoRoadNearbyError, NoRouteError
from tests.support.drawn_map import ONEWAY

TWO_ROADS = """
    a-------------------b
            c---d
"""


def snapped_name(town, point, **options):
    return town.router.nearest(point, **options)[0].name


def test_a_cut_off_stub_loses_to_the_main_road(draw):
    town = draw(TWO_ROADS, {"ab": {"name": "main"}, "cd": {"name": "stub"}}, scale=0.7)
    assert snapped_name(town, town.at("c", east=20, north=5)) == "main"


def test_an_island_keeps_its_roads_and_has_no_route_to_the_mainland(draw):
    town = draw("a-------------------b            c--d", ["ab", "cd"])
    assert town.route("c", "d") == "cd"
    with pytest.raises(NoRouteError, match="separate networks"):
        town.trip("a", "d")
    assert np.isnan(town.router.table([town["a"], town["d"]]).durations_s).tolist() == [[False, True], [True, False]]


def test_a_third_point_changes_no_other_cell(draw):
    town = draw("a-------------------b            c--d", ["ab", "cd"])
    pair, triple = (town.router.table([town[name] for name in names]).distances_m for names in ("cd", "cda"))
    assert triple[:2, :2].tolist() == pair.tolist()


@pytest.mark.parametrize("tags", [{"tunnel": "yes"}, {"route": "ferry", "motorcar": "yes"}])
def test_a_street_beats_a_nearer_tunnel_or_ferry(draw, tags):
    town = draw(
        "a-----------b\nc-----------d", {"cabd": {"name": "street"}, "cd": {"name": "below"} | tags}, scale=0.34
    )
    point = town.at("c", east=50, north=2)
    assert snapped_name(town, point) == "street"
    assert snapped_name(town, point, snapping="any") == "below"


def test_the_nearest_segment_wins_and_a_bearing_picks_the_other_carriageway(draw):
    picture = "a" + "-" * 99 + "b\nc" + "-" * 49 + "e" + "-" * 49 + "d"
    town = draw(
        picture, {"ab": {"name": "east"} | ONEWAY, "dec": {"name": "west"} | ONEWAY, "bd": {}, "ca": {}}, scale=0.08
    )
    point = town.at("e", north=3)
    assert snapped_name(town, point) == "east"
    assert snapped_name(town, point, bearings=[(270, 20)]) == "west"
    with pytest.raises(NoRoadNearbyError, match="along its bearing"):
        town.router.nearest(point, bearings=[(180, 20)], radius_m=20)


def test_a_junction_is_left_and_reached_by_any_road_with_no_turn_cost(draw):
    town = draw("a---b---c\n    |\n    d", ["ab", "bc", "bd"], restrictions=[("no_right_turn", "ab", "b", "bd")])
    durations = [town.trip(*trip).duration_s for trip in ("ba", "bc", "ab", "cb")]
    assert durations == approx([100 / 25 * 3.6] * 4, abs=0.02)
    assert town.route("b", "d") == "bd"
    assert town.trip("b", "b").cost == 0


@pytest.mark.parametrize("algorithm", ["ch", "astar", "bidirectional"])
def test_two_points_on_one_side_of_a_one_way_square(draw, algorithm):
    town = draw("a---b\n|   |\nd---c", {"abcda": ONEWAY})
    p, q = town.at("a", east=30), town.at("a", east=70)
    assert [town.trip(*trip, algorithm=algorithm).distance_m for trip in [(p, q), (q, p), (p, p)]] == approx(
        [40, 360, 0], abs=0.1
    )
    assert town.router.table([p, q]).distances_m == approx(np.array([[0, 40], [360, 0]]), abs=0.1)
    assert town.trip(town.at("a", east=30.03), p).distance_m == approx(400, abs=0.1)


def test_a_route_starts_and_ends_in_mid_edge(draw):
    town = draw("a---b---c---d", ["abcd"])
    route = town.trip(town.at("d", east=-25, north=10), town.at("a", east=50))
    assert route.coordinates == approx(
        np.array([town.at("d", east=-25), town["c"], town["b"], town.at("a", east=50)]), abs=2e-7
    )
    assert route.distance_m == approx(225, abs=0.1)
    assert route.waypoints[0].distance_m == approx(10, abs=0.02)


@pytest.mark.parametrize(("left_hand_traffic", "expected"), [(False, "abc"), (True, "ab")])
def test_the_kerb_side_follows_the_side_of_traffic(draw, left_hand_traffic, expected):
    town = draw("      P\na---b---c", ["abc"], left_hand_traffic=left_hand_traffic)
    assert town.route("a", "P", approaches=[None, "curb"]) == expected
    assert town.route("a", "P", approaches=[None, "opposite"]) != expected


def test_a_point_off_the_map_is_named_with_the_distance_to_a_road(draw):
    town = draw("a---b", ["ab"])
    with pytest.raises(NoRoadNearbyError, match=r"points\[1\].*within 1,000 m.*nearest is 2,000 m away"):
        town.trip("a", town.at("b", north=2000))
    assert town.route("a", town.at("b", east=2000), radius_m=None) == "ab"
    with pytest.raises(NoRoadNearbyError, match=r"destinations\[0\]"):
        town.router.table([town["a"]], [(0, 0)])


def test_swapped_coordinates_are_pointed_out(draw):
    town = draw("a---b", ["ab"])
    with pytest.raises(NoRoadNearbyError, match="swapped"):
        town.trip(town["a"][::-1], "b")
    with pytest.raises(InvalidRequestError, match="swapped"):
        town.trip((35.6, 139.7), "b")


def test_nearest_lists_different_roads_by_distance(town):
    found = town.nearest((-30.0, 40.005), count=12)
    assert len(found) == 12
    assert found[0].location == town.route([(-30.0, 40.005)] * 2).waypoints[0].location
    assert [waypoint.distance_m for waypoint in found] == sorted(waypoint.distance_m for waypoint in found)


def test_the_index_finds_what_a_full_scan_finds(town):
    import shapely

    scale = np.array([np.cos(np.radians(40)), 1]) * 111_195
    roads = shapely.MultiLineString(
        [np.array(line.coords) * scale for *_, line in town.to_networkx(profile="foot").edges(data="geometry")]
    )
    for point in np.random.default_rng(0).uniform([-30.015, 39.998], [-29.985, 40.012], (200, 2)):
        found = town.nearest(point, profile="foot", snapping="any")[0]
        assert found.distance_m == approx(roads.distance(shapely.Point(point * scale)), abs=0.11)
