"""Each view follows the server's traffic, whatever is drawn of it."""

import pytest
from playwright.sync_api import expect

from tests.support.live_server import eventually

pytestmark = pytest.mark.slow

POLL_MS = 5000


@pytest.fixture
def stretch(town_server, trip):
    """The longest on the route that the page opens on."""
    return max(town_server.route(trip, details=True)["legs"][0]["details"], key=lambda each: each["duration_s"])


@pytest.fixture
def visit(page, site, town_server):
    def with_a_clock_of_its_own(rest=""):
        page.clock.install()
        site.visit(town_server, rest).wait_for_ink("roads")

    return with_a_clock_of_its_own


def after_a_poll(page, has_changed):
    """The page may be in the middle of one, which then knows nothing yet."""
    eventually(lambda: page.clock.fast_forward(POLL_MS) or page.wait_for_timeout(300) or has_changed())


def test_a_closure_that_is_first_seen_after_a_pan_moves_the_route(page, site, visit, stretch, set_traffic):
    visit()
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")  # So it never polls.
    figures = site.cards.first.inner_text()
    set_traffic({"way": stretch["way_id"], "kmh": 0})
    site.pan(40)
    expect(page.locator("#traffic-key")).to_be_visible()
    site.wait_for_ink("traffic")
    expect(site.cards.first).not_to_have_text(figures, use_inner_text=True)


def test_a_closure_off_screen_moves_the_route(page, site, visit, stretch, set_traffic):
    visit("#view=18/-29.985,39.984")
    figures = site.cards.first.inner_text()
    set_traffic({"way": stretch["way_id"], "kmh": 0})
    after_a_poll(page, lambda: site.cards.first.inner_text() != figures)
    expect(page.locator("#traffic-key")).to_be_hidden()


@pytest.mark.parametrize(
    ("mode", "shown"),
    [("route", "#routes"), ("reach", ".leaflet-findings-pane"), ("compare", "#searches td + td + td")],
)
def test_a_change_of_speed_within_one_colour_refreshes_each_view(page, visit, town_server, set_traffic, mode, shown):
    ways = range(1, town_server.get("/v1/info").json()["ways"] + 1)
    set_traffic(*({"way": way, "kmh": 4} for way in ways))
    visit(f"#mode={mode}")
    before = page.locator(shown).first.inner_html()
    set_traffic(*({"way": way, "kmh": 3} for way in ways))
    after_a_poll(page, lambda: page.locator(shown).first.inner_html() != before)


def test_a_closed_road_still_tells_its_way_id(page, site, town_server, set_traffic):
    (road,) = town_server.get("/v1/nearest", params={"point": "-30.0194,40.0105"}).json()["waypoints"]
    set_traffic({"way": road["way_id"], "kmh": 0})
    site.visit(town_server, "#view=18/{},{}".format(*road["location"]))
    page.locator("#map").click(button="right")
    expect(page.locator(".road")).to_contain_text(f"Closed by a traffic reportWay {road['way_id']}")


def test_new_traffic_elsewhere_leaves_the_panel_alone(page, site, visit, set_traffic):
    visit()
    site.cards.nth(1).focus()
    set_traffic({"way": 10**9, "kmh": 5})
    site.asked_after(lambda: page.evaluate("document.dispatchEvent(new Event('visibilitychange'))"))
    expect(site.cards.nth(1)).to_be_focused()


def test_a_chosen_alternative_stays_chosen_when_it_becomes_the_best(site, visit, town_server, trip, set_traffic):
    best = town_server.route(trip, details=True, alternatives=2)
    own, other = ({each["way_id"] for each in route["legs"][0]["details"]} for route in (best, best["alternatives"][0]))
    visit("#alternative=1")
    steps = site.steps.all_inner_texts()
    ways = range(1, town_server.get("/v1/info").json()["ways"] + 1)
    assert own - other
    set_traffic(*({"way": way, "kmh": 3} for way in ways if way not in other))
    site.asked_after(lambda: site.pan(40))
    expect(site.cards.first).to_have_attribute("aria-pressed", "true")
    expect(site.steps).to_have_text(steps)
