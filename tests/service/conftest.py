import pytest

from roadstar.engine import Engine
from roadstar_service.operations.warming import warm_up
from tests.support.drawn_map import DrawnMap
from tests.support.live_server import ADMIN, live_server


@pytest.fixture(scope="session")
def server(town_directory):
    """The demo town, with every setting at its default."""
    with live_server(town_directory) as running:
        yield running


@pytest.fixture
def two_roads(draw):
    """A short way ab, and a longer way round."""
    return draw("s---a-------b---t\n    |       |\n    c-------d", ["sa", "ab", "bt", "acdb"], profile="car,foot")


@pytest.fixture(scope="session")
def town_server(town_directory):
    with live_server(town_directory, admin_token="sesame") as client:
        yield client


@pytest.fixture
def set_traffic(town_server):
    yield lambda *speeds: town_server.put("/v1/traffic", json={"speeds": speeds}, headers=ADMIN).raise_for_status()
    town_server.delete("/v1/traffic", headers=ADMIN).raise_for_status()


@pytest.fixture(scope="session")
def markup():
    return "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def awkward_server(tmp_path_factory, markup):
    """It wants a key and has a base map. Its one street crosses the antimeridian, and has markup for a name."""
    folder = tmp_path_factory.mktemp("awkward") / "map"
    drawn = DrawnMap(folder, "a-------b-------c", {"abc": {"name": markup}}, origin=(179.999, -16))
    base_map = {"tile_url": "tiles/{z}/{x}/{y}.png", "tile_attribution": markup}
    with live_server(drawn.directory, api_keys="sesame", **base_map) as client:
        yield client


@pytest.fixture(scope="session", autouse=True)
def compiled_kernels(town_directory):
    """A server that lacks some sends every query to its pool."""
    warm_up(Engine.open(town_directory))
