import json

import networkx as nx
import osmnx
import pytest
import shapely
from pytest import approx

from roadstar import MapError, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import Place, build
from tests.preprocessing.readers.test_files import as_json
from tests.support.web_server import web_server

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


def test_a_place_is_fetched_with_the_tags_that_profiles_need(draw, tmp_path, monkeypatch):
    town = draw(PICTURE, WAYS)
    outline = shapely.geometry.mapping(shapely.Point(town["b"]).buffer(0.01))
    found = {
        "geojson": outline,
        "boundingbox": [49, 51, 9, 11],
        "lat": 50,
        "lon": 10,
        "display_name": "Drawn",
        "importance": 1,
    }
    with web_server({"/search": json.dumps([found]).encode(), "/interpreter": as_json(town.file)}) as server:
        for name, value in {
            "nominatim_url": server.url,
            "overpass_url": server.url,
            "overpass_rate_limit": False,
            "doh_url_template": None,
        }.items():
            monkeypatch.setattr(osmnx.settings, name, value)
        build(Place("Drawn"), tmp_path / "graph", profile="car,bike")
        server.files["/search"] = b"[]"
        with pytest.raises(MapError, match="'Atlantis' could not be fetched"):
            build(Place("Atlantis"), tmp_path / "graph")
    assert spelled(town, tmp_path / "graph", "a", "d") == "abced"
    assert spelled(town, tmp_path / "graph", "a", "d", profile="bike") == "abd"
    assert not osmnx.settings.all_oneway
