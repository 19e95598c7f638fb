"""Results in other libraries' hands, and routers in other processes."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from xml.etree import ElementTree

import geopandas as gpd
import pytest
import shapely
import yaml

from roadstar import GraphError, Router
from roadstar_preprocessing import build
from tests.support.trips import ACROSS_TOWN

pytestmark = pytest.mark.slow


def parts_of(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{http://www.w3.org/2000/svg}}{tag}")


def test_a_route_is_a_feature_whatever_its_format(town):
    route = town.route(ACROSS_TOWN, geometry="polyline")
    assert shapely.geometry.shape(route) == shapely.LineString(route.coordinates)
    assert gpd.GeoDataFrame.from_features([route]).duration_s.tolist() == [route.duration_s]
    assert town.route(ACROSS_TOWN, geometry="none").__geo_interface__["geometry"] is None


def test_a_route_and_an_isochrone_draw_themselves(town):
    route = town.route(ACROSS_TOWN)
    svg = route._repr_svg_()
    assert parts_of(svg, "path")[-1].get("d").count(",") == len(route.coordinates)
    assert len(parts_of(svg, "circle")) == 2
    assert parts_of(svg, "text")[0].text == f"{route.duration_s / 60:.1f} min, {route.distance_m / 1000:.1f} km"
    assert "nan" not in town.route(ACROSS_TOWN[:1] * 2)._repr_svg_()
    assert town.route(ACROSS_TOWN, geometry="none")._repr_svg_() is None

    area = town.isochrone(ACROSS_TOWN[0], limits_s=[300, 90])
    assert len(parts_of(area._repr_svg_(), "path")) == 2
    assert parts_of(area._repr_svg_(), "text")[0].text == "Within 1.5, 5 min"
    assert json.loads(json.dumps(area)) == area
    assert gpd.GeoDataFrame.from_features(area).limit_s.tolist() == [300, 90]


def test_an_isochrone_is_written_as_yaml_like_the_plain_dictionary_of_release_1(town):
    area = town.isochrone(ACROSS_TOWN[0], limits_s=[60])
    assert yaml.safe_dump(area) == yaml.dump(area) == yaml.safe_dump(dict(area))
    program = "import pickle, sys, yaml; yaml.safe_dump(pickle.load(sys.stdin.buffer), sys.stdout)"
    assert yaml.safe_load(subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(area))) == area


def test_a_router_goes_to_another_process_with_its_traffic(town, homes, shops):
    way = town.route(ACROSS_TOWN, details=True).legs[0].details[3].way_id
    jammed = town.with_traffic([{"way": way, "kmh": 1}])
    assert len(pickle.dumps(jammed)) < 1000
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        durations = [pool.submit(router.route, ACROSS_TOWN).result().duration_s for router in (town, jammed)]
        assert pool.submit(town.closest, homes, shops).result().equals(town.closest(homes, shops))
    assert durations == [town.route(ACROSS_TOWN).duration_s, jammed.route(ACROSS_TOWN).duration_s]
    assert durations[0] < durations[1]


def test_a_pickle_outlasts_a_change_of_folder_but_not_a_new_build(draw, monkeypatch):
    city = draw("a---b", ["ab"])
    monkeypatch.chdir(city.directory.parent)
    router = Router.open("graph")
    monkeypatch.chdir("/")
    pickled = pickle.dumps(router)
    assert pickle.loads(pickled).bounds == router.bounds
    assert pickle.loads(pickled)._engine is pickle.loads(pickled)._engine

    other = draw("a---b", ["ab"])
    pickled = pickle.dumps(other.router)
    build(other.file, other.directory)
    with pytest.raises(GraphError, match="different build"):
        pickle.loads(pickled)


def test_neither_a_router_nor_a_server_imports_pandas(town_directory):
    program = f"""if True:
        import sys
        import roadstar, roadstar_cli.main, roadstar_service.server
        from roadstar_service.operations.warming import warm_up
        router = roadstar.Router.open({str(town_directory)!r})
        warm_up(router._engine)
        router.table(tuple({ACROSS_TOWN}), strict=False)
        print(*sorted({{"pandas", "geopandas", "pyogrio", "shapely"}} & set(sys.modules)))
    """
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""
