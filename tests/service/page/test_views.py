"""Isochrones and compared searches, and what the map frames."""

import pytest
from playwright.sync_api import expect

from tests.support.map_page import ink, link

pytestmark = pytest.mark.slow


def table_of(page):
    rows = page.locator("#searches tbody tr").all()
    return {row.locator("th").inner_text().strip(): row.locator("td").all_inner_texts() for row in rows}


def test_a_link_with_no_view_frames_its_route(site, town_server):
    site.visit(town_server, f"#points={link((-30.002, 40.001), (-29.995, 40.004))}")
    assert site.fills_the_map(site.page.locator(".leaflet-overlay-pane svg g"))


def test_isochrones_are_framed_as_their_limit_changes(page, site, town_server):
    site.visit(town_server)
    site.asked_after(page.get_by_label("Isochrones").check, "isochrone")
    for minutes in 1, 9:
        asked = site.asked_after(lambda minutes=minutes: page.get_by_role("slider").fill(str(minutes)), "isochrone")
        assert asked["limits_s"] == [15 * minutes * band for band in (1, 2, 3, 4)]
        assert site.fills_the_map(page.locator("path.band").last)


@pytest.mark.parametrize(
    ("choices", "limits"),
    [
        ("limit=30", ["7 min 30 s", "15 min", "22 min 30 s", "30 min"]),
        ("limit=3&metric=distance", ["750 m", "1.5 km", "2.25 km", "3 km"]),
    ],
)
def test_a_legend_gives_its_limits_exactly(page, site, town_server, choices, limits):
    site.visit(town_server, f"#mode=reach&{choices}")
    expect(page.locator("#bands li")).to_have_text([f"Within {limit}" for limit in limits])


def test_the_pictures_of_searches_shrink_with_their_counts_and_the_least_is_marked(page, site, town_server):
    site.visit(town_server, "#mode=compare")
    rows = table_of(page)
    settled = {name: int(cells[0].split()[0].replace(",", "")) for name, cells in rows.items()}
    cards = page.locator(".card").all()
    inks = {card.locator("strong").inner_text(): ink(card.locator("canvas")) for card in cards}
    shrinking = ["Dijkstra", "Great-circle A*", "ALT", "Hierarchy A*"]
    for measure in inks, settled:
        assert [measure[name] for name in shrinking] == sorted({measure[name] for name in shrinking}, reverse=True)
    assert len({rows[name][2] for name in [*shrinking, "Bidirectional", "Hierarchy alone"]}) == 1

    least = [name for name in settled if settled[name] == min(settled.values())]
    assert [name for name, cells in rows.items() if "fewest" in cells[0]] == least
    expect(page.locator(".card.fewest strong")).to_have_text(least)


def test_a_watched_search_is_framed_and_a_drag_leaves_no_row_of_the_old_trip(page, site, town_server):
    site.visit(town_server, "#mode=compare&view=18/-29.985,39.984")
    page.locator(".card", has_text="Hierarchy A*").click()
    expect(page.locator("#gallery")).to_be_hidden()
    site.wait_for_ink("findings")
    assert site.fills_the_map(site.line)

    site.pin("A").hover()
    page.mouse.down()
    page.mouse.move(760, 400, steps=3)
    expect(page.locator("#searches td[colspan]")).to_have_count(7)
    assert [name for name, cells in table_of(page).items() if any(cells)] == ["Hierarchy A*"]
    page.mouse.up()
    expect(page.locator("#searches td[colspan]")).to_have_count(0)


def test_a_point_that_is_typed_out_of_sight_frames_the_new_trip(site, town_server):
    site.visit(town_server, "#view=18/-30,40")
    site.asked_after(lambda: site.type("B", "-29.985, 39.984"))
    for letter in "AB":
        expect(site.pin(letter)).to_be_in_viewport(ratio=1)


def test_a_comparison_that_fails_shows_the_map_on_which_to_mend_it(page, site, town_server):
    site.visit(town_server, "#mode=compare&points=-30,40;-30.06,40&view=12/-30,40")
    expect(site.hint).to_contain_text("place B")
    site.click([-29.985, 39.984])
    expect(page.locator(".card.fewest").first).to_be_visible()
