import numpy as np
import pytest
import shapely
from pytest import approx

from roadstar import InvalidRequestError, NoRoadNearbyError
from roadstar.api.queries import RouteQuery
from roadstar.core.errors import SearchLimitError
from roadstar.query import metric_provider, path_finder
from roadstar.query.budget import Budget
from tests.support.trips import ACROSS_TOWN
from tests.support.two_roads import two_roads


def polygon(town, *rings):
    """Rings of metres east and north of a."""
    return {
        "type": "Polygon",
        "coordinates": [[town.at("a", *corner) for corner in [*ring, ring[0]]] for ring in rings],
    }


def box(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("toll", {"toll": "yes"}),
        ("motorway", {"highway": "motorway_link"}),
        ("tunnel", {"tunnel": "yes"}),
        ("unpaved", {"surface": "gravel"}),
        ("ferry", {"route": "ferry"}),
    ],
)
def test_each_class_is_avoided_by_routes_tables_and_snapping(draw, name, tags):
    town = two_roads(draw, tags)
    others = [other for other in ("toll", "motorway", "tunnel", "unpaved", "ferry") if other != name]
    assert town.route("s", "t", metric="distance", avoid={"classes": others}) == "sabt"
    assert town.route("s", "t", metric="distance", avoid={"classes": [name]}) == "sacdbt"
    assert town.router.table([town["s"]], [town["t"]], avoid={"classes": [name]}).distances_m[0, 0] == approx(
        600, abs=0.2
    )
    assert town.router.nearest(town.at("a", east=60), snapping="any", avoid={"classes": [name]})[
        0
    ].distance_m == approx(60, abs=0.1)


@pytest.mark.parametrize(
    ("rings", "expected"),
    [
        ([box(90, -10, 110, 10)], "sacdbt"),
        ([[(100, -1), (130, 50), (70, 50)]], "sacdbt"),
        ([[(100, 1), (130, 50), (70, 50)]], "sabt"),
        ([box(-500, -500, 500, 500), box(-200, -200, 400, 200)], "sabt"),
        ([[(20, -20), (180, 20), (180, -20), (20, 20)]], "sacdbt"),
    ],
    ids=["across the middle", "only a corner", "a near miss", "all within a hole", "a bow tie"],
)
def test_an_area_closes_the_roads_that_touch_it(draw, rings, expected):
    town = two_roads(draw)
    assert town.route("s", "t", avoid={"areas": [polygon(town, *rings)]}) == expected


def test_areas_come_in_any_wrapping(draw):
    town = two_roads(draw)
    area, elsewhere = polygon(town, box(90, -10, 110, 10)), polygon(town, box(0, 50, 10, 60))
    feature = {"type": "Feature", "properties": None, "geometry": area}
    multi = {"type": "MultiPolygon", "coordinates": [elsewhere["coordinates"], area["coordinates"]]}
    for form in (multi, feature, {"type": "FeatureCollection", "features": [feature]}, shapely.geometry.shape(area)):
        assert town.route("s", "t", avoid={"areas": [form]}) == "sacdbt"
    with pytest.raises(InvalidRequestError, match=r"avoid.areas\[0\]"):
        town.trip("s", "t", avoid={"areas": [{"type": "Point", "coordinates": [0, 0]}]})
    with pytest.raises(NoRoadNearbyError, match="closes every road"):
        town.trip("s", "t", avoid={"areas": [polygon(town, box(-500, -500, 500, 500))]})


def test_an_avoidance_ends_with_its_request(draw):
    town = two_roads(draw)
    detour = town.trip("s", "t", avoid={"ways": [town.way_ids["ab"], 404]})
    assert (town.spell(detour), detour.search.algorithm, detour.search.heuristic) == ("sacdbt", "astar", "hierarchy")
    assert town.route("s", "t", algorithm="dijkstra") == "sabt"


def test_a_vehicle_may_be_larger_or_smaller_than_the_profiles_own(draw):
    town = two_roads(draw, {"maxheight": "3", "maxweight": "12"}, profile="car,truck")
    assert town.route("s", "t", vehicle={"height_m": 3}) == "sabt"
    assert town.route("s", "t", vehicle={"height_m": 3.01}) == "sacdbt"
    assert town.route("s", "t", profile="truck", vehicle={"height_m": 2.5}) == "sacdbt"
    for heuristic in ("auto", "landmarks", "great_circle", "hierarchy"):
        assert (
            town.route("s", "t", profile="truck", vehicle={"height_m": 2.5, "weight_t": 7.5}, heuristic=heuristic)
            == "sabt"
        )


def test_a_goal_that_is_cut_off_is_moved_without_searching_the_whole_map(town, monkeypatch):
    monkeypatch.setattr(path_finder, "_MAX_ONE_SIDED", 200)
    goal = shapely.Point(ACROSS_TOWN[1])
    moat = goal.buffer(0.0035, quad_segs=2) - goal.buffer(0.003, quad_segs=2)
    query = RouteQuery(points=ACROSS_TOWN, avoid={"areas": [moat]})
    route = town._engine.route(query)
    assert [warning.code for warning in route.warnings] == ["cut_off"]
    assert route.search.settled < 1000


def test_broad_avoidances_share_a_few_customised_metrics(draw, monkeypatch):
    town, calls, customise = two_roads(draw, {"toll": "yes"}), [], metric_provider.customise
    monkeypatch.setattr(metric_provider, "customise", lambda *arguments: calls.append(1) or customise(*arguments))
    for classes in (["toll", "ferry"], ["ferry", "toll"], ["ferry", "toll", "toll"]):
        town.route("s", "t", avoid={"classes": classes, "ways": [len(classes) + 10]})
    assert len(calls) == 1
    for name in ("toll", "motorway", "tunnel", "unpaved"):
        town.route("s", "t", avoid={"classes": [name]})
    town.route("s", "t", avoid={"classes": ["toll", "ferry"]})
    assert len(calls) == 3  # A class that the map lacks changes no cost, but takes a place.


@pytest.mark.parametrize(
    "options",
    [
        {"avoid": {"classes": ["toll"]}},
        {"avoid": {"ways": [2]}},
        {"avoid": {"classes": ["toll"]}, "vehicle": {"height_m": 4}, "metric": "distance"},
    ],
)
def test_small_tables_and_nearest_roads_need_no_metric_until_tables_have_cost_as_much(draw, options):
    town = two_roads(draw, {"toll": "yes"})
    customiser, points = town.router._engine.profile(None).customiser, [town["s"], town["t"]]

    def metres():
        return town.router.table(points, **options).distances_m.round().tolist()

    town.router.nearest(town["a"], **options)
    town.router.nearest(town["a"], avoid={"classes": ["toll"], "except_for_stops": True}, vehicle={"height_m": 1})
    assert metres() == [[0, 600], [600, 0]] and customiser.chordal is None
    assert all(metres() == [[0, 600], [600, 0]] for _ in range(30)) and customiser.chordal is not None


def assert_closes_what_shapely_says(town, given, area):
    """As many roads, and as much of them."""
    lines = [line for *_, line in town.to_networkx().edges(data="geometry")]
    lengths_m = [length for *_, length in town.to_networkx().edges(data="length")]
    shares = shapely.length(shapely.intersection(lines, area)) / shapely.length(lines)
    graph = town._engine.context(RouteQuery(points=ACROSS_TOWN, avoid={"areas": [given]})).graph
    vertices, _, sections = graph.overlay.closure
    sections = sections[np.isin(sections["dart"], graph.network.vertices.dart)]
    darts, whole = np.unique(graph.network.vertices.dart[vertices], return_index=True)
    assert len(darts) + len(set(sections["dart"])) == shapely.intersects(lines, area).sum() > 100
    closed_cm = graph.network.vertices.length[vertices[whole]].sum() + (sections["stop"] - sections["start"]).sum()
    assert closed_cm / 100 == approx(shares @ lengths_m, rel=0.01)


def test_an_area_closes_what_shapely_says_lies_in_it(town):
    area = shapely.MultiPoint(np.random.default_rng(0).normal([-30, 40.004], 0.004, (12, 2))).buffer(0.001)
    assert_closes_what_shapely_says(town, area, area)


def test_areas_count_against_the_work_limit_even_where_they_touch_nothing(draw):
    town = two_roads(draw)
    frame = polygon(town, box(-500, -500, 500, 500), box(-400, -400, 400, 400))
    query = RouteQuery(points=[town["s"], town["a"]], avoid={"areas": [frame] * 50})
    with pytest.raises(SearchLimitError):
        town.router._engine.route(query, Budget(settled=100))


def test_an_outline_that_crosses_itself_holds_what_it_goes_round_an_odd_number_of_times(town):
    corners = np.random.default_rng(1).normal([-30, 40.004], 0.005, (15, 2)).tolist()
    area = shapely.make_valid(shapely.Polygon(corners), method="linework")
    assert_closes_what_shapely_says(town, {"type": "Polygon", "coordinates": [corners]}, area)
