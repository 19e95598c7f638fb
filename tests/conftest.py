import itertools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from roadstar.core.folders import cache_folder

# Tests get a cache of their own, but share the compiled kernels. This must precede any import of one.
os.environ.setdefault("ROADSTAR_KERNEL_DIR", str(cache_folder() / "kernels"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["ROADSTAR_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def draw(tmp_path):
    from tests.support.drawn_map import DrawnMap

    numbers = itertools.count()
    return lambda *picture, **parts: DrawnMap(tmp_path / f"map{next(numbers)}", *picture, **parts)


@pytest.fixture
def draw_on(draw, tmp_path):
    """A drawn map, on a terrain."""
    from tests.support.terrain import ORIGIN, write_geotiff

    def on(terrain, *picture, **parts):
        return draw(*picture, origin=ORIGIN, elevation=write_geotiff(tmp_path / "terrain.tif", terrain), **parts)

    return on


@pytest.fixture(scope="session")
def town_directory(private_cache):
    from roadstar_preprocessing import Progress
    from roadstar_preprocessing.cached import cached_demo_town

    return cached_demo_town(None, Progress())


@pytest.fixture(scope="session")
def town(town_directory):
    from roadstar import Router

    return Router.open(town_directory)


@pytest.fixture(scope="session")
def real_maps():
    if "ROADSTAR_TEST_MAPS" not in os.environ:
        pytest.skip("ROADSTAR_TEST_MAPS does not name a folder of real maps")
    return Path(os.environ["ROADSTAR_TEST_MAPS"])
