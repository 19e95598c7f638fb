"""On a phone, and from the keyboard."""

import pytest
from playwright.sync_api import expect

from tests.support.map_page import PHONE

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("mode", ["route", "reach", "match", "compare"])
def test_nothing_is_wider_than_a_phone(page, site, town_server, mode):
    page.set_viewport_size(PHONE)
    site.visit(town_server, f"#mode={mode}&depart_at=2027-03-01T08:00")
    for box in "html", "#panel":
        assert page.locator(box).evaluate("box => box.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("screen", [PHONE, {"width": PHONE["height"], "height": PHONE["width"]}])
def test_figures_and_errors_stay_in_sight_however_far_a_phone_is_scrolled(page, site, town_server, screen):
    page.set_viewport_size(screen)
    site.visit(town_server)
    site.steps.last.scroll_into_view_if_needed()
    expect(page.locator("#headline")).to_be_in_viewport(ratio=1)
    expect(page.locator("#headline")).to_contain_text(site.cards.first.locator("strong").inner_text())
    site.type("A", "-30.06, 40")
    site.button("Copy as curl").scroll_into_view_if_needed()
    expect(site.error).to_be_in_viewport(ratio=1)
    site.button("Dismiss").click()
    expect(site.error).to_be_hidden()


def test_a_link_from_a_desktop_shows_both_pins_on_a_phone(page, site, town_server):
    page.set_viewport_size({"width": 1900, "height": 1000})
    site.visit(town_server)
    address = page.evaluate("location.hash")
    assert "view=" in address
    page.set_viewport_size(PHONE)
    site.visit(town_server, address)
    for letter in "AB":
        expect(site.pin(letter)).to_be_in_viewport(ratio=1)


def test_the_map_is_the_first_stop_of_tab_and_all_the_steps_are_one(page, site, town_server):
    site.visit(town_server)
    page.keyboard.press("Tab")
    expect(page.locator("#map")).to_be_focused()
    steps = page.locator(".steps button")
    steps.first.press("ArrowDown")
    expect(steps.nth(1)).to_be_focused()
    page.keyboard.press("Tab")
    expect(site.button("Download GPX")).to_be_focused()


def test_a_stop_is_added_moved_and_removed_by_keys(page, site, town_server):
    site.visit(town_server)
    site.button("Add a stop").press("Enter")
    points = site.asked_after(lambda: page.keyboard.press("Enter"))["points"]
    assert len(points) == 3
    assert site.asked_after(lambda: site.pin("B").press("ArrowRight"))["points"][1][0] > points[1][0]
    assert site.asked_after(lambda: site.button("Remove Point B").press("Enter"))["points"] == points[::2]
