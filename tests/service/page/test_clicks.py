"""What a click means, and undoing it."""

import pytest
from playwright.sync_api import expect

from tests.support.live_server import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def on_alternative(town_server, trip):
    """A point of the first alternative, away from the other routes."""
    best = town_server.route(trip, alternatives=2)
    first, *others = (route["geometry"]["coordinates"] for route in [*best["alternatives"], best])
    return max(first, key=lambda own: min(abs(complex(*own) - complex(*point)) for line in others for point in line))


def test_clicks_set_the_ends_and_a_drag_reroutes_before_it_ends(page, site, town_server):
    site.visit(town_server)
    first = site.asked_after(lambda: page.mouse.click(450, 300))["points"]
    second = site.asked_after(lambda: page.mouse.click(1000, 620))["points"]
    assert second[0] == first[0]
    assert second[1] != first[1]

    line = site.line.get_attribute("d")
    page.mouse.down()
    page.mouse.move(760, 250, steps=3)
    expect(site.line).not_to_have_attribute("d", line)
    expect(site.steps).to_have_count(0)
    page.mouse.up()
    expect(site.steps.last).to_contain_text("rrive")


def test_back_undoes_each_choice_with_a_whole_drag_as_one_and_a_pan_as_none(page, site, town_server, trip):
    site.visit(town_server)
    site.asked_after(lambda: site.choose("profile", "bike"))
    site.pan(40)
    site.pin("A").hover()
    page.mouse.down()
    page.mouse.move(760, 250, steps=8)
    page.mouse.up()
    eventually(lambda: site.points != trip)
    site.settle()
    moved = site.points

    asked = site.asked_after(page.go_back)
    assert (asked["points"], asked["profile"]) == (trip, "bike")
    assert site.asked_after(page.go_back)["profile"] == "car"
    expect(page.get_by_label("Profile")).to_have_value("car")
    site.asked_after(page.go_forward)
    assert site.asked_after(page.go_forward)["points"] == moved


def test_a_double_click_zooms_in_and_leaves_the_trip(page, site, town_server, trip):
    site.visit(town_server)
    zoom = float(site.address["view"].split("/")[0])
    page.mouse.dblclick(450, 300)
    eventually(lambda: float(site.address["view"].split("/")[0]) == zoom + 1)
    page.wait_for_timeout(500)
    assert site.points == trip


def test_a_click_on_a_line_takes_that_route_unless_a_tool_is_in_hand(page, site, town_server, trip, on_alternative):
    site.visit(town_server)
    site.click(on_alternative)
    expect(site.cards.nth(1)).to_have_attribute("aria-pressed", "true")
    assert site.points == trip
    page.go_back()

    page.locator("#avoidances summary").click()
    site.button("Draw an area").click()
    for corner in on_alternative, trip[0], trip[1]:  # The last two lie under pins.
        site.click(corner)
    expect(site.button("Finish")).to_be_enabled()
    site.button("Cancel").click()

    site.button("Add a stop").click()
    stop = site.asked_after(lambda: site.click(on_alternative))["points"][1]
    assert stop == pytest.approx(on_alternative, abs=2e-4)
    assert "alternative" not in site.address


@pytest.mark.parametrize("tool", ["Add a stop", "Draw an area", "Identify a road"])
def test_escape_puts_down_any_tool(page, site, town_server, tool):
    site.visit(town_server)
    page.locator("#avoidances summary").click()
    site.button(tool).click()
    expect(site.button(tool)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(site.button(tool)).to_have_attribute("aria-pressed", "false")
    assert len(site.asked_after(lambda: page.mouse.click(450, 300))["points"]) == 2


def test_one_area_is_removed_alone(page, site, town_server):
    site.visit(town_server)
    site.asked_after(lambda: site.draw_area((600, 200)))
    _, second = site.asked_after(lambda: site.draw_area((800, 600)))["avoid"]["areas"]
    assert site.asked_after(site.button("Remove avoided area 1").click)["avoid"]["areas"] == [second]
    expect(page.locator("path.area")).to_have_count(1)


def test_a_road_tells_its_name_and_way_id_and_can_be_avoided(page, site, town_server, trip):
    route = town_server.route(trip, details=True)
    stretch = max((each for each in route["legs"][0]["details"] if each["name"]), key=lambda each: each["distance_m"])
    start, end = route["geometry"]["coordinates"][stretch["from_index"] :][:2]
    middle = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2]
    site.visit(town_server, f"#view=17/{middle[0]},{middle[1]}")
    site.button("Identify a road").click()
    site.click(middle)
    expect(page.locator(".road")).to_contain_text(f"{stretch['name']}Way {stretch['way_id']}")
    asked = site.asked_after(site.button("Avoid this road").click)
    assert (asked["points"], asked["avoid"]) == (trip, {"ways": [stretch["way_id"]]})


def test_a_click_on_the_chosen_route_takes_no_alternative_that_lies_under_it(site, town_server, trip):
    best = town_server.route(trip, alternatives=2)
    shared = [
        point
        for point in best["geometry"]["coordinates"]
        if point in best["alternatives"][0]["geometry"]["coordinates"]
    ]
    site.visit(town_server)
    middle = shared[len(shared) // 2]
    assert site.asked_after(lambda: site.click(middle))["points"][0] == pytest.approx(middle, abs=2e-4)


def test_a_corner_is_taken_back(page, site, town_server):
    site.visit(town_server)
    page.locator("#avoidances summary").click()
    site.button("Draw an area").click()
    for corner in (600, 200), (700, 200), (900, 600):
        page.mouse.click(*corner)
    page.keyboard.press("Backspace")
    expect(site.button("Finish")).to_be_disabled()
    page.mouse.click(650, 260)
    assert len(site.asked_after(site.button("Finish").click)["avoid"]["areas"][0]["coordinates"][0]) == 4


def test_typing_a_time_is_one_step_of_the_history_and_a_blank_one_is_put_back(page, site, town_server):
    site.visit(town_server, "#depart_at=2027-03-01T08:00")
    for day in 2, 3:
        site.asked_after(lambda day=day: page.locator("#time").fill(f"2027-03-0{day}T08:00"))
    page.locator("#time").fill("")
    page.locator("#time").blur()
    expect(page.locator("#time")).to_have_value("2027-03-03T08:00")
    assert site.asked_after(page.go_back)["depart_at"] == "2027-03-01T08:00"
