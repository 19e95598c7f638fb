import tracemalloc

import numpy as np
import pytest
import shapely

from roadstar import InvalidRequestError, RoadstarWarning
from roadstar.core import ordering
from tests.support.drawn_map import ONEWAY

STREET = """
      A       C
    a---b---c---d

      B       D
"""


def test_flows_tell_parallel_roads_and_directions_apart(draw):
    city = draw("    e\na-b---c-d\n    f", {"ab": {}, "bec": ONEWAY, "bfc": {}, "cd": {}})
    trips = [("a", "f", 2), ("a", "e", 3), ("f", "a", 0.5), ("a", "a", 9), ("c", "d", 0)]
    origins, destinations, weights = ([city[trip[column]] for trip in trips] for column in range(3))
    flows = city.router.flows(origins, destinations, weights)
    assert list(flows.columns) == ["u", "v", "key", "flow", "geometry"] and flows.crs == "EPSG:4326"
    edges, way_named = city.router.to_networkx().edges, {way: name for name, way in city.way_ids.items()}
    found = {}
    for row in flows.itertuples():
        edge = edges[row.u, row.v, row.key]
        found[way_named[edge["osmid"]][:: -1 if edge["reversed"] else 1]] = row.flow
    assert found == {"ab": 5, "bfc": 2, "bec": 3, "cfb": 0.5, "ba": 0.5}


def test_trips_with_no_route_are_counted_in_a_warning(draw):
    city = draw("a---b" + "\n" * 8 + "c---d", ["ab", "cd"])
    with pytest.warns(RoadstarWarning, match=r"^Trips left out, as they have no route: 2\.$"):
        flows = city.router.flows(city["a"], [city[name] for name in "bcd"], radius_m=10)
    assert flows.flow.tolist() == [1]


def test_weights_come_in_any_form(town, homes):
    expected = town.flows(homes, (-30, 40), [1, 2, 3, 4, 5])
    for weights in "people", homes.people, iter(range(1, 6)):
        assert town.flows(homes, (-30, 40), weights).equals(expected)
    depot = homes[:1].assign(people=9)
    assert town.flows(depot, homes, "people").equals(town.flows(depot, homes, [1, 2, 3, 4, 5]))
    assert (town.flows(homes, (-30, 40), 2).flow == 2 * town.flows(homes, (-30, 40)).flow).all()


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([1, 2], "one for each of the 5 trips, not 2"),
        ([1, 2, np.nan, 4, 5], r"weights\[2\]: give a number of 0 or more"),
        (list("abcde"), "give a number for each"),
        ("cars", "no column 'cars'"),
    ],
)
def test_bad_weights_are_named(town, homes, weights, words):
    with pytest.raises(InvalidRequestError, match=words):
        town.flows(homes, (-30, 40), weights)


def test_the_walk_counts_on_request(draw):
    city = draw(STREET, ["abcd"])
    router, a, b, d = city.router, city["A"], city["B"], city["D"]
    plain, walked = (router.routes(a, [d, a], walk_kmh=kmh) for kmh in (None, 3.6))
    assert (walked.distance_m - plain.distance_m).tolist() == pytest.approx([150, 0], abs=0.5)
    assert (walked.duration_s - plain.duration_s).tolist() == pytest.approx([150, 0], abs=0.5)
    assert walked.geometry[0].coords[:] == [a, *plain.geometry[0].coords, d]
    table = router.table([a], [d, a], walk_kmh=3.6)
    assert [table.durations_s[0].tolist(), table.distances_m[0].tolist()] == walked.iloc[:, :2].T.to_numpy().tolist()

    nearest = [router.closest([a], [b, city["C"]], walk_kmh=kmh).destination[0] for kmh in (None, 3.6)]
    assert nearest == [0, 1]
    areas = router.isochrones(b, limits_m=[90, 160], walk_kmh=5).geometry.tolist()
    assert areas[0].is_empty
    assert areas[1].area == pytest.approx(router.isochrones(b, limits_m=[60]).geometry.iloc[0].area, rel=0.05)


def test_the_closest_is_the_quickest_though_its_route_costs_more(draw):
    city = draw("a-b-c-------d", {"ab": {"access": "destination"}, "bc": {}, "cd": {}})
    ends = [city["d"], city["a"]]
    far, near = (city.router.route([city["c"], end]) for end in ends)
    assert near.cost > far.cost and near.duration_s < far.duration_s
    assert city.router.closest(city["c"], ends).destination.tolist() == [1]


@pytest.mark.parametrize("kind", ["int64", "uint64", "Int64"])
def test_missing_destinations_leave_gaps_and_long_ids_whole(town, homes, shops, kind):
    shops[7] = shapely.Point(0, 0)
    shops.index = shops.index.astype(kind)
    with pytest.warns(RoadstarWarning, match=r"destinations\[1\] \(index '7'\)"):
        found = town.closest(homes, shops, k=10, strict=False)
    assert len(found) == 15
    assert set(found.destination.dropna()) == {2**60 + 1, 5}
    assert found.iloc[2::3, 1:].isna().all(axis=None)


def test_options_for_each_point_follow_their_points(draw):
    city = draw("a-A---B-b", ["ab"])
    east, west = (90, 30), (270, 30)
    starts, bearings = [city["A"]] * 600, [east, west] * 300
    found = city.router.routes(starts, city["B"], bearings=[*bearings, None]).distance_m
    assert found.tolist() == [city.trip("A", "B", bearings=[each, None]).distance_m for each in (east, west)] * 300
    with pytest.raises(InvalidRequestError, match="bearings: give one value for each of the 601 points, not 600"):
        city.router.routes(starts, city["B"], bearings=bearings)


def test_no_points_give_no_rows(town, homes):
    none = homes[:0]
    frames = town.routes(none, none), town.flows([], []), town.closest(none, homes), town.isochrones([], limits_s=[1])
    assert [frame.shape for frame in frames] == [(0, 5), (0, 5), (0, 4), (0, 2)]
    assert town.closest(homes, none).destination.isna().tolist() == [True] * 5


@pytest.mark.parametrize(("options", "words"), [({"steps": True}, "steps: unknown"), ({"profile": "boat"}, "'boat'")])
def test_bad_options_are_named(town, homes, options, words):
    for call in town.routes, town.flows, town.closest:
        with pytest.raises(InvalidRequestError, match=words):
            call(homes, homes, **options)


def test_a_progress_bar_shows_on_request(town, homes, capsys):
    assert town.routes(homes, homes[::-1], geometry=False).geometry.isna().all()
    assert capsys.readouterr().err == ""
    for call in town.routes, town.flows, town.closest:
        call(homes, homes[::-1], progress=True)
        assert "5/5" in capsys.readouterr().err


def test_memory_follows_the_result_and_not_the_table(town, monkeypatch):
    monkeypatch.setattr(ordering, "usable_cores", lambda: 2)
    points = np.random.default_rng(0).uniform((-30.02, 39.99), (-29.99, 40.01), (40_000, 2))
    town.closest(points[:2], points[:2], radius_m=None)
    tracemalloc.start()
    town.closest(points, points[:1000], radius_m=None)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 40_000 * 1000 * 16 / 10
