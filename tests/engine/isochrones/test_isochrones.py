from itertools import pairwise

import numpy as np
import pytest
import shapely

from tests.support.drawn_map import ONEWAY
from tests.support.trips import town_points


def areas(router, point, **options):
    return [shapely.geometry.shape(feature["geometry"]) for feature in router.isochrone(point, **options)["features"]]


def holds(area, *points):
    return [area.contains(shapely.Point(point)) for point in points]


@pytest.mark.parametrize("direction", ["outbound", "inbound"])
@pytest.mark.parametrize(
    ("limits", "options"),
    [
        ({"limits_s": [90, 180, 300]}, {}),
        ({"limits_s": [300, 900]}, {"profile": "foot"}),
        ({"limits_s": [120, 360]}, {"profile": "truck", "avoid": {"classes": ["toll"], "ways": list(range(100, 200))}}),
        ({"limits_m": [800, 2000]}, {"metric": "distance"}),
        ({"limits_m": [800, 2000]}, {"metric": "time"}),
    ],
)
def test_areas_are_valid_nested_and_agree_with_the_table(town, direction, limits, options):
    roads = np.array([waypoint.location for waypoint in town.table(town_points(3000), [(-30, 40)], **options).sources])
    for centre in town_points(2, seed=4):
        table = town.table(*([[centre], roads][:: 1 if direction == "outbound" else -1]), **options)
        measures = (table.durations_s if "limits_s" in limits else table.distances_m).ravel()
        found = areas(town, centre, direction=direction, **limits, **options)
        assert all(area.is_valid and all(part.exterior.is_ccw for part in area.geoms) for area in found)
        assert all(outer.covers(inner) for inner, outer in pairwise(found))
        for area, limit in zip(found, *limits.values(), strict=True):
            is_near = shapely.contains_xy(area.envelope, *roads.T) | (measures <= limit)
            assert (shapely.contains_xy(area, *roads.T) == (measures <= limit))[is_near].mean() >= 0.95


def test_features_keep_the_order_of_their_limits(town):
    features = town.isochrone((-30, 40), limits_s=[200, 0.01, 100])["features"]
    assert [feature["properties"] for feature in features] == [{"limit_s": 200}, {"limit_s": 0.01}, {"limit_s": 100}]
    assert not any(shapely.geometry.shape(feature["geometry"]).is_empty for feature in features)


@pytest.mark.parametrize(("direction", "sense"), [("outbound", 1), ("inbound", -1)])
def test_an_area_cuts_a_road_part_way_and_follows_its_direction(draw, direction, sense):
    town = draw("a-------P-------b", {"ab": ONEWAY}, scale=50)
    (area,) = areas(town.router, town["P"], limits_m=[1000], direction=direction)
    along_the_road = [town.at("P", east=sense * metres) for metres in (-50, 20, 970, 1030)]
    assert holds(area, *along_the_road) == [False, True, True, False]


def test_an_area_follows_the_network_and_not_its_hull(draw):
    town = draw("a-------b\n|\n|   P\n|\nc", ["bac"], scale=10)
    (area,) = areas(town.router, town["a"], limits_m=[5000])
    assert holds(area, town["b"], town["c"], town.at("P", -200, 200)) == [True, True, False]


def test_a_penalty_does_not_count_towards_the_limit(draw):
    town = draw("a---b---c", {"ab": {}, "bc": {"access": "private"}})
    (area,) = areas(town.router, town["a"], limits_s=[22])
    assert holds(area, town.at("b", east=40), town.at("b", east=70)) == [True, False]


@pytest.mark.parametrize("start", "ad")
def test_an_area_is_cut_at_the_antimeridian(draw, start):
    town = draw("a---b---c---d", ["abcd"], origin=(179.999, -17))
    smaller, larger = areas(town.router, town[start], limits_m=[220, 250])
    assert (larger.bounds[0], larger.bounds[2], len(larger.geoms)) == (-180, 180, 2)
    assert larger.is_valid and larger.covers(smaller)
    assert holds(larger, *(town[letter] for letter in "abcd")) == [start == "a", True, True, start == "d"]


@pytest.mark.parametrize("latitude", [-89.9995, 89.9995])
def test_an_area_ends_at_the_pole(draw, latitude):
    town = draw("a\n|\nb", ["ab"], origin=(0, latitude), scale=0.5)
    (area,) = areas(town.router, town["a"], limits_m=[5000])
    west, south, east, north = area.bounds
    assert -180 <= west < east <= 180 and -90 <= south < north <= 90
    assert area.is_valid and area.intersects(shapely.Point(town["a"]))
