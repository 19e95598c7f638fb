import networkx as nx
import osmnx
import pytest
from pytest import approx

from roadstar import InvalidRequestError, MapError, NoRouteError, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build

pytestmark = pytest.mark.slow

PICTURE = """
    a---b---c---g
        |   |
        d---e
"""
WAYS = {"abcg": {"name": "High Street", "maxspeed": "50"}, "bdec": {"oneway": "-1", "oneway:bicycle": "no"}}


def spelled(town, directory, start, end, **options):
    route = Router.open(directory).route([town[start], town[end]], **options)
    return "".join(
        min(town.node_ids, key=lambda name: abs(complex(*town[name]) - complex(*point))) for point in route.coordinates
    )


def saved(graph, folder):
    osmnx.save_graphml(graph, folder / "graph.graphml")
    return folder / "graph.graphml"


@pytest.mark.parametrize(
    "form",
    [
        lambda graph, folder: graph,
        lambda graph, folder: osmnx.simplify_graph(graph),
        lambda graph, folder: saved(osmnx.simplify_graph(graph), folder),
        lambda graph, folder: saved(osmnx.project_graph(osmnx.simplify_graph(graph)), folder),
        lambda graph, folder: osmnx.convert.to_undirected(osmnx.simplify_graph(graph)),
    ],
)
def test_an_osmnx_graph_keeps_its_directions_shapes_and_speeds(draw, tmp_path, form):
    town = draw(PICTURE, WAYS)
    manifest = read_manifest(build(form(osmnx.graph_from_xml(town.file, simplify=False), tmp_path), tmp_path / "graph"))
    assert spelled(town, tmp_path / "graph", "a", "d") == "abced"
    assert Router.open(tmp_path / "graph").route([town["g"], town["a"]]).duration_s == approx(
        town.trip("g", "a").duration_s, abs=0.05
    )
    assert Router.open(tmp_path / "graph").to_networkx().size("length") == approx(900, abs=0.5)
    assert "no turn restrictions" in manifest.notes[0]


def test_a_network_survives_the_round_trip(draw, tmp_path):
    town = draw(PICTURE, WAYS)
    build(town.router.to_networkx(), tmp_path / "graph")
    assert spelled(town, tmp_path / "graph", "a", "d") == "abced"


def test_a_graph_without_coordinates_is_refused(tmp_path):
    with pytest.raises(MapError, match="needs numbers `x` and `y`"):
        build(nx.path_graph(3), tmp_path / "graph")


# The short way from b to d is two OSM ways, which OSMnx merges into one edge.
DETOUR = """
    a---b---c---d---e
        |       |
        |       |
        |       |
        f-------g
"""


@pytest.fixture(params=["in memory", "GraphML"])
def kept(request, tmp_path):
    return lambda graph: graph if request.param == "in memory" else saved(graph, tmp_path)


@pytest.fixture
def merged(draw, tmp_path, monkeypatch, kept):
    def build_merged(key, first, second, profile="car"):
        monkeypatch.setattr(osmnx.settings, "useful_tags_way", ["highway", key])
        halves = {"bc": {key: first}, "cd": {key: second}}
        town = draw(DETOUR, {"ab": {}, "de": {}, "bfgd": {}} | halves, profile=profile)
        graph = osmnx.graph_from_xml(town.file)
        assert town.node_ids["c"] not in graph
        town.router = Router.open(build(kept(graph), tmp_path / "graph", profile=profile, landmarks=0))
        return town

    return build_merged


@pytest.mark.parametrize(
    ("key", "first", "second", "profile", "options", "passes"),
    [
        ("highway", "residential", "steps", "car", {}, False),
        ("highway", "residential", "steps", "foot", {}, True),
        ("highway", "footway", "motorway", "foot", {}, False),
        ("highway", "motorway_link", "primary", "car", {"avoid": {"classes": ["motorway"]}}, False),
        ("access", "destination", "no", "car", {}, False),
        ("access", "permissive", "private", "car", {}, False),
        ("access", "permissive", "yes", "car", {}, True),
        ("foot", "designated", "no", "foot", {}, False),
        ("maxheight", "10", "3", "truck", {}, False),
        ("maxheight", "10", "3", "car", {}, True),
        ("maxweight", "44", "7.5", "truck", {}, False),
        ("toll", "no", "yes", "car", {"avoid": {"classes": ["toll"]}}, False),
        ("tunnel", "building_passage", "yes", "car", {"avoid": {"classes": ["tunnel"]}}, False),
        ("surface", "asphalt", "gravel", "car", {"avoid": {"classes": ["unpaved"]}}, False),
    ],
)
def test_a_merged_edge_is_as_strict_as_its_strictest_part(merged, key, first, second, profile, options, passes):
    town = merged(key, first, second, profile)
    assert town.route("a", "e", **options) == ("abcde" if passes else "abfgde")


def test_a_merged_edge_has_the_lowest_speed_limit(merged, draw):
    route = merged("maxspeed", "100", "20 mph").trip("b", "d")
    assert route.duration_s == approx(
        draw("b-------d", {"bd": {"maxspeed": "20 mph"}}).trip("b", "d").duration_s, abs=0.05
    )


def line_graph(kind=nx.MultiDiGraph):
    graph = kind(crs="epsg:4326")
    graph.add_nodes_from((node, {"x": 10 + node / 1000, "y": 50}) for node in (1, 2, 3))
    return graph


def can_go(directory, start, end):
    try:
        return Router.open(directory).route([(10 + start / 1000, 50), (10 + end / 1000, 50)]).distance_m > 0
    except NoRouteError:
        return False


def test_a_merged_node_is_as_strict_as_its_strictest_part(tmp_path, kept):
    graph = line_graph(nx.MultiGraph)
    graph.add_edges_from([(1, 2), (2, 3)])
    graph.nodes[2]["barrier"] = ["gate", "wall"]
    assert not can_go(build(kept(graph), tmp_path / "graph"), 1, 3)


@pytest.mark.parametrize(
    ("kind", "attributes"),
    [
        (nx.MultiDiGraph, {}),
        (nx.MultiDiGraph, {"osmid": 7, "highway": "primary"}),
        (nx.MultiDiGraph, {"osmid": 7, "oneway": True, "reversed": False}),
        (nx.MultiDiGraph, {"osmid": 7, "oneway": False, "reversed": False}),  # Its twin was taken out.
        (nx.MultiGraph, {"osmid": [7, 8], "oneway": [False, True], "from": 1}),
    ],
)
def test_a_lone_edge_of_an_ordinary_graph_is_one_way(tmp_path, kept, kind, attributes):
    graph = line_graph(kind)
    graph.add_edge(1, 2, **attributes)
    directory = build(kept(graph), tmp_path / "graph")
    assert can_go(directory, 1, 2) and not can_go(directory, 2, 1)


@pytest.mark.parametrize(
    "form",
    [lambda graph: graph, osmnx.simplify_graph, lambda graph: osmnx.convert.to_undirected(osmnx.simplify_graph(graph))],
)
@pytest.mark.parametrize(
    "tags", [{}, {"oneway": "no"}, {"oneway": "yes"}, {"oneway": "-1"}, {"junction": "roundabout"}]
)
def test_an_all_oneway_graph_has_the_directions_of_its_map(draw, tmp_path, monkeypatch, kept, form, tags):
    monkeypatch.setattr(osmnx.settings, "all_oneway", True)
    town = draw(DETOUR, {"ab": {}, "bcd": tags, "de": {}, "bfgd": {}})
    build(kept(form(osmnx.graph_from_xml(town.file, simplify=False))), tmp_path / "graph", landmarks=0)
    for trip in ("ae", "ea"):
        assert spelled(town, tmp_path / "graph", *trip) == town.route(*trip)


@pytest.mark.parametrize("halves", [{"bc": "no", "cd": "yes"}, {"cb": "-1", "cd": "yes"}, {"cb": "-1", "cd": "no"}])
def test_a_merged_all_oneway_edge_is_one_way_if_a_part_is(draw, tmp_path, monkeypatch, halves):
    monkeypatch.setattr(osmnx.settings, "all_oneway", True)
    town = draw(DETOUR, {"ab": {}, "de": {}, "bfgd": {}} | {way: {"oneway": value} for way, value in halves.items()})
    build(osmnx.graph_from_xml(town.file), tmp_path / "graph")
    assert [spelled(town, tmp_path / "graph", *trip) for trip in ("ae", "ea")] == ["abcde", "edgfba"]


@pytest.fixture
def timed(draw):
    """200 m, which take 100 s one way and 40 s the other."""
    town = draw("a---b---c", ["cba"], profile="car,foot")
    graph = osmnx.graph_from_xml(town.file)
    for start, _, edge in graph.edges(data=True):
        edge["speed_kph"] = 7.2 if start == town.node_ids["a"] else 18
    return town, osmnx.add_edge_travel_times(graph)


def seconds(town, directory, trip, **options):
    return Router.open(directory).route([town[name] for name in trip], **options).duration_s


@pytest.mark.parametrize("attribute", ["travel_time", "speed_kph"])
def test_a_graphs_own_speeds_hold_each_way_for_the_first_profile(timed, tmp_path, kept, attribute):
    town, graph = timed
    directory = build(kept(graph), tmp_path / "graph", profile="car,foot", speeds_from=attribute)
    assert [seconds(town, directory, trip) for trip in ("ac", "ca", "ab")] == approx([100, 40, 50], abs=0.05)
    assert seconds(town, directory, "ac", profile="foot") == town.trip("a", "c", profile="foot").duration_s
    notes = " ".join(read_manifest(directory).notes)
    assert f"{attribute} holds for car" in notes and "ignored" not in notes


def test_the_summary_says_that_own_speeds_are_ignored(timed, tmp_path):
    town, graph = timed
    directory = build(graph, tmp_path / "graph")
    assert seconds(town, directory, "ac") == town.trip("a", "c").duration_s
    assert "own travel_time and speed_kph are ignored" in " ".join(read_manifest(directory).notes)


@pytest.mark.parametrize("value", [None, 0, -5, "fast", float("inf")])
def test_an_edge_with_no_usable_speed_has_the_profiles(timed, tmp_path, value):
    town, graph = timed
    graph.edges[town.node_ids["a"], town.node_ids["c"], 0]["speed_kph"] = value
    directory = build(graph, tmp_path / "graph", speeds_from="speed_kph")
    assert [seconds(town, directory, trip) for trip in ("ac", "ca")] == approx(
        [town.trip("a", "c").duration_s, 40], abs=0.05
    )
    assert read_manifest(directory).dropped == {"ways with no usable speed_kph, so at the profile's speed": 1}


def test_speeds_cannot_be_taken_from_a_map_that_has_none(draw, tmp_path):
    file = draw("a---b", ["ab"]).file
    for source in (file, osmnx.graph_from_xml(file)):
        with pytest.raises(MapError, match="has no `travel_time`"):
            build(source, tmp_path / "graph", speeds_from="travel_time")
    with pytest.raises(InvalidRequestError, match="choose travel_time or speed_kph"):
        build(file, tmp_path / "graph", speeds_from="length")
