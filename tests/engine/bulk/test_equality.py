"""Each bulk call against the single calls that it stands for, on random maps, avoidances and traffic."""

import random
from collections import Counter
from copy import copy
from itertools import pairwise, product

import numpy as np
import pytest
import shapely

from roadstar import NoRoadNearbyError, NoRouteError
from roadstar.bulk import closest, lines, pairs, paths
from tests.support.random_map import RandomMap

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::roadstar.RoadstarWarning")]
STATES = list(product(["time", "distance"], ["as built", "changed", "serving stops"]))
FAR_AWAY = (100.0, 0.0)


@pytest.fixture(scope="module")
def worlds(tmp_path_factory):
    return [RandomMap(tmp_path_factory.mktemp("random"), seed) for seed in range(8)]


@pytest.fixture(params=STATES, ids=" ".join)
def cases(request, worlds, monkeypatch):
    """Each map, with its router and options. Parts and rooms are so small that there are many of each."""
    monkeypatch.setattr(pairs, "_PAIRS_AT_ONCE", 7)
    monkeypatch.setattr(paths, "_USUAL_VERTICES", 1)
    monkeypatch.setattr(lines, "_USUAL_POINTS_PER_VERTEX", 0)
    monkeypatch.setattr(closest, "_ORIGINS_AT_ONCE", 9)
    monkeypatch.setattr(closest, "_DESTINATIONS_AT_ONCE", 11)
    monkeypatch.setattr(closest, "_COLUMNS_AT_ONCE", 6)
    monkeypatch.setattr(closest, "_MAX_K_BY_BUCKETS", 4)
    metric, state = request.param

    def make(world):
        world = copy(world)
        world.random = random.Random(request.node.name + str(world.seed))
        router, options = world.router, {"metric": metric, "radius_m": 300}
        if state != "as built":
            router = router.with_traffic(world.random_speeds())
            options |= world.random_avoidance()
            options["avoid"]["except_for_stops"] = state == "serving stops"
        return world, router, options

    return map(make, worlds)


def some_points(world, count):
    points = [world.point() for _ in range(count - 1)]
    points.insert(world.random.randrange(count), FAR_AWAY)
    return points


def single_route(router, trip, **options):
    try:
        return router.route(trip, **options)
    except (NoRouteError, NoRoadNearbyError):
        return None


def test_routes_equal_single_routes(cases):
    seen = Counter()
    for world, router, options in cases:
        origins, destinations = some_points(world, 30), some_points(world, 30)
        destinations[:3] = origins[:3]
        rows = router.routes(origins, destinations, strict=False, **options).itertuples()
        for trip, row in zip(zip(origins, destinations, strict=True), rows, strict=True):
            route = single_route(router, trip, algorithm="ch", **options)
            seen["none" if route is None else "moved" if route.warnings else "plain"] += 1
            if route is None:
                assert np.isnan([row.duration_s, row.distance_m]).all() and row.geometry is None
            else:
                assert (row.duration_s, row.distance_m) == (route.duration_s, route.distance_m)
                assert np.array_equal(shapely.get_coordinates(row.geometry), route.coordinates)
    assert seen["none"] and seen["plain"] > 20 and (seen["moved"] or "avoid" not in options)


def test_flows_equal_the_sums_over_single_routes(cases):
    used = 0
    for world, router, options in cases:
        corners = [world.sketch.location(*place) for place in world.places.values()]
        origins, destinations = (world.random.choices(corners, k=25) for _ in "od")
        weights = [world.random.randint(0, 9) for _ in origins]
        expected = Counter()
        for *trip, weight in zip(origins, destinations, weights, strict=True):
            if route := single_route(router, trip, algorithm="ch", details=True, **options):
                for stretch in route.legs[0].details:
                    expected[stretch.way_id, stretch.direction == "backward"] += weight * (stretch.distance_m > 0)

        edges, found = router.to_networkx().edges, Counter()
        for row in router.flows(origins, destinations, weights, strict=False, **options).itertuples():
            edge = edges[row.u, row.v, row.key]
            assert edge["geometry"] == row.geometry
            found[edge["osmid"], edge["reversed"]] += row.flow
        assert found == +expected
        used += len(found)
    assert used > 100


@pytest.mark.parametrize(("k", "walk_kmh"), [(1, None), (3, 5), (6, 5)])
def test_the_closest_are_the_least_cells_of_a_table(cases, k, walk_kmh):
    for world, router, options in cases:
        origins, destinations = some_points(world, 20), some_points(world, 18)
        destinations[:2] = origins[:2]
        options |= {"strict": False, "walk_kmh": walk_kmh}
        measure = "duration_s" if options["metric"] == "time" else "distance_m"
        cells = router.table(origins, destinations, **options).to_frame()
        expected = cells.sort_values(["origin", measure, "destination"]).groupby("origin").head(k)
        found = router.closest(origins, destinations, k, **options)

        assert found.origin.tolist() == expected.origin.tolist()
        np.testing.assert_array_equal(found[measure], expected[measure])
        assert found.destination.dropna().tolist() == expected.dropna().destination.tolist()
        if not world.is_regular:  # There, paths of one cost may differ in the other measure.
            np.testing.assert_array_equal(found[["duration_s", "distance_m"]], expected[["duration_s", "distance_m"]])


def test_isochrones_equal_single_ones(cases):
    for world, router, options in list(cases)[::3]:
        options |= {"limits_s": [10, 40], "direction": world.random.choice(["outbound", "inbound"]), "walk_kmh": 9}
        points = [world.point() for _ in range(3)]
        singles = (router.isochrone(point, **options)["features"] for point in points)
        expected = [shapely.geometry.shape(feature) for features in singles for feature in features]
        assert router.isochrones(points, **options).geometry.tolist() == expected


@pytest.mark.parametrize("moment", [{"depart_at": "2027-03-01T08:00"}, {"arrive_by": "2027-03-01T17:30"}])
def test_routes_with_a_time_follow_the_clock(town, moment):
    points = np.random.default_rng(0).uniform(town.bounds[:2], town.bounds[2:], (41, 2))
    found = town.routes(points[:-1], points[1:], strict=False, **moment)
    singles = [single_route(town, trip, **moment) for trip in pairwise(points)]
    assert found.duration_s.dropna().tolist() == [route.duration_s for route in singles if route]
    assert found.geometry.dropna().tolist() == [shapely.geometry.shape(route) for route in singles if route]
    assert found.duration_s.sum() > town.routes(points[:-1], points[1:], strict=False).duration_s.sum()
