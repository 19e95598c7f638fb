import shutil

import pytest

from tests.support.map_page import MapPage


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


@pytest.fixture
def site(page):
    return MapPage(page)


@pytest.fixture(scope="session")
def trip(town_server):
    """The points that the page opens on."""
    return town_server.get("/v1/info").json()["example"]
