"""Bad input, warnings and outages."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.map_page import link

pytestmark = pytest.mark.slow

API_WORDS = re.compile(r"[`\[_]")
IN_THE_SEA = [-30.06, 40.0]


def square(point, half):
    lon, lat = point
    return link(*[(lon + x * half, lat + y * half) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]])


def test_an_area_drawn_over_the_start_is_named_as_the_cause(site, town_server, trip):
    site.visit(town_server)
    site.asked_after(lambda: site.draw_area(site.pixel(trip[0])))
    expect(site.warnings).to_contain_text("Point A lies in avoided area 1. It was moved")
    site.asked_after(site.page.get_by_label("Except to reach my points").check)
    expect(site.warnings).to_be_hidden()


@pytest.mark.parametrize("mode", ["route", "reach", "compare"])
def test_an_area_too_large_to_leave_is_named_in_every_view(site, town_server, trip, mode):
    site.visit(town_server, f"#mode={mode}&areas={square(trip[0], 0.015)}")
    expect(site.error).to_contain_text(re.compile("Point A.* lies in avoided area 1"))
    expect(site.error).not_to_contain_text(API_WORDS)


def test_bad_text_keeps_its_error_until_its_own_field_is_mended(site, town_server):
    site.visit(town_server)
    site.type("A", "the station")
    site.asked_after(lambda: site.type("B", "-30.01, 40.01"))
    expect(site.error).to_contain_text("Point A must be")
    expect(site.field("A")).to_have_value("the station")
    site.asked_after(lambda: site.type("A", "-30 40"))
    expect(site.error).to_be_hidden()


def test_a_latitude_that_comes_first_is_swapped_and_a_far_point_leaves_the_map_where_it_is(page, site, town_server):
    site.visit(town_server)
    assert site.asked_after(lambda: site.type("A", "40.01, -30.01"))["points"][0] == [-30.01, 40.01]
    expect(page.locator("#points")).to_contain_text("swapped")
    view = site.address["view"]
    site.asked_after(lambda: site.type("A", "2.35, 48.85"))
    expect(site.error).to_contain_text(re.compile(r"Point A.* km away\.$"))
    assert site.address["view"] == view


def test_a_link_with_nonsense_says_so_and_stays_on_the_map(site, town_server):
    site.visit(town_server, "#profile=hovercraft&points=40.01,-30.01;-30,40")
    expect(site.error).to_contain_text("cannot use the address's profile")
    expect(site.error).to_contain_text("look swapped")
    expect(site.pin("B")).to_be_in_viewport()
    assert float(site.address["view"].split("/")[0]) > 10


def test_after_a_point_in_the_sea_the_next_click_moves_that_point(site, town_server, trip):
    site.visit(town_server, "#view=12/-30,40")
    site.asked_after(lambda: site.click(IN_THE_SEA))
    expect(site.error).to_contain_text("Point A")
    expect(site.error).not_to_contain_text(API_WORDS)
    expect(site.hint).to_contain_text("place A")
    start, end = site.asked_after(lambda: site.click([-30, 40]))["points"]
    assert (start, end) == (pytest.approx([-30, 40], abs=1e-3), trip[1])


@pytest.mark.parametrize("fail", [lambda route: route.abort(), lambda route: route.fulfill(status=502, body="<html>")])
@pytest.mark.parametrize("is_open", [True, False])
def test_it_recovers_from_an_outage_by_itself(page, site, town_server, fail, is_open):
    if is_open:
        site.visit(town_server)
    page.route("**/v1/**", fail)
    site.button("Reverse").click() if is_open else page.goto(town_server.url)
    expect(site.error).to_contain_text("keeps trying")
    expect(site.line).to_have_count(0)
    page.unroute("**/v1/**")
    expect(site.line).to_be_visible()
    expect(site.error).to_be_hidden()


@pytest.mark.parametrize("path", ["route", "roads?*"])
def test_a_hung_request_blocks_no_later_one(page, site, town_server, path):
    site.visit(town_server)
    site.wait_for_ink("roads")
    hung = []
    page.route(f"**/v1/{path}", hung.append, times=1)
    with page.expect_request(f"**/v1/{path}"):
        site.choose("profile", "bike")
    with page.expect_response(f"**/v1/{path}", timeout=10_000) as answered:
        site.choose("profile", "foot")
    assert "foot" in answered.value.url + (answered.value.request.post_data or "")
    assert len(hung) == 1
    site.settle()
    expect(site.error).to_be_hidden()
