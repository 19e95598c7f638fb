import shutil

import pytest

from tests.support.drawn_map import DrawnMap
from tests.support.live_server import ADMIN, live_server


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


@pytest.fixture(scope="module")
def browser():
    """For one module only, as Playwright occupies the thread's event loop while it runs."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("The map page's tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A test fails if the page throws."""
    context = browser.new_context(viewport={"width": 1100, "height": 760}, reduced_motion="reduce")
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    context.close()
    assert errors == []
