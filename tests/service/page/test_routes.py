"""What the page tells of a route."""

import re
import shlex
from datetime import datetime, timedelta
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.directions import EXIT, MOTORWAY, RAMP
from tests.support.live_server import live_server
from tests.support.map_page import link

pytestmark = pytest.mark.slow

STOPS = [[-30.02, 40.012], [-29.985, 39.984], [-30.01, 40.01], [-29.99, 39.99]]


def kilometres(route):
    return f"{round(route['distance_m'] / 1000, 1):g} km"


def instructions(leg):
    return [step["instruction"] for step in leg["steps"]]


def test_it_opens_on_a_route_over_its_own_roads_behind_a_path_prefix(page, site, town_server, trip):
    strays = []

    def proxy(route):
        if route.request.url.startswith(f"{town_server.url}/maps/"):
            return route.fulfill(response=route.fetch(url=route.request.url.replace("/maps/", "/", 1)))
        strays.append(route.request.url)
        return route.abort()

    page.route("http://**/*", proxy)
    site.visit(town_server, "maps/")
    route = town_server.route(trip, steps=True, alternatives=2)
    expect(site.cards.first).to_contain_text(kilometres(route))
    expect(site.steps).to_have_text(instructions(route["legs"][0]))
    site.wait_for_ink("roads")

    site.cards.nth(1).click()
    expect(site.steps).to_have_text(instructions(route["alternatives"][0]["legs"][0]))
    assert strays == []
    page.unroute_all(behavior="ignoreErrors")


def test_each_leg_has_its_own_figures_and_steps(page, site, town_server):
    site.visit(town_server, f"#points={link(*STOPS)}")
    legs = town_server.route(STOPS, steps=True)["legs"]
    for shown, leg, title in zip(page.locator(".leg").all(), legs, ["A to B", "B to C", "C to D"], strict=True):
        expect(shown.locator("summary")).to_have_text(re.compile(f"{title}.*min.*{kilometres(leg)}"))
        expect(shown.locator(".instruction")).to_have_text(instructions(leg))
    expect(site.steps.filter(has_text="your destination")).to_have_count(1)


@pytest.mark.parametrize(
    ("order", "options"), [("last", {"roundtrip": False, "end": "last"}), ("any", {"roundtrip": False}), ("round", {})]
)
def test_stops_are_put_in_the_best_order_and_keep_their_letters(page, site, town_server, order, options):
    site.visit(town_server, f"#points={link(*STOPS)}")
    site.asked_after(lambda: site.choose("order", order), "trip")
    best = town_server.post("/v1/trip", json={"points": STOPS, **options}).json()
    letters = ["ABCD"[index] for index in best["order"]] + ["A"] * (order == "round")
    assert letters[:4] != list("ABCD")
    expect(site.cards).to_contain_text([" → ".join(letters)])
    expect(page.locator(".leg summary").last).to_contain_text(f"{letters[-2]} to {letters[-1]}")
    assert site.points == STOPS


def test_a_best_route_that_is_slower_says_why(site, draw):
    picture = "s-a-------------------------------b-t\n  |\n  c-------------------------------d"
    town = draw(picture, {"sa": {}, "ab": {"highway": "primary"}, "bt": {}, "acdb": {}}, scale=2, profile="bike")
    with live_server(town.directory) as server:
        best = server.route([town["s"], town["t"]], alternatives=1)
        assert best["duration_s"] > best["alternatives"][0]["duration_s"]
        site.visit(server, f"#points={link(town['s'], town['t'])}")
        expect(site.cards.first).to_contain_text("slower than the quickest, but it spares 1.6 km of main roads")


def test_a_best_route_that_is_also_the_quickest_needs_no_reason(site, town_server):
    site.visit(town_server)
    expect(site.cards.first).not_to_contain_text("slower")


@pytest.mark.parametrize("option", ["depart_at", "arrive_by"])
def test_a_time_gives_the_departure_and_the_arrival_by_the_clock_on_the_map(page, site, town_server, trip, option):
    site.visit(town_server)
    site.asked_after(lambda: site.choose("when", option))
    assert site.asked_after(lambda: page.locator("#time").fill("2027-03-01T08:00"))[option] == "2027-03-01T08:00"
    route = town_server.route(trip, **{option: "2027-03-01T08:00"})
    leaves, arrives = (
        f"{datetime.fromisoformat(route[end]) + timedelta(seconds=30):%H:%M}" for end in ("departure", "arrival")
    )
    expect(site.cards.first).to_contain_text(re.compile(f"Mon,? 1 Mar.*{leaves}.*{arrives}"))
    assert option not in site.asked_after(lambda: site.choose("when", ""))


def test_steps_show_signs_and_lanes_in_the_chosen_language(page, site, draw):
    ways = {
        "ab": MOTORWAY | {"turn:lanes": "through|through|slight_right"},
        "bc": MOTORWAY,
        "bde": RAMP | {"destination": "York", "destination:ref": "A64"},
        "ef": {},
    }
    town = draw(EXIT, ways, nodes={"b": {"highway": "motorway_junction", "ref": "14"}})
    with live_server(town.directory) as server:
        site.visit(server, f"#points={link(town['a'], town['f'])}")
        expect(page.locator(".sign span")).to_have_text(["14", "A64", "York"])
        expect(page.get_by_role("img", name="Use lane 3 of 3")).to_be_visible()
        site.asked_after(lambda: site.choose("language", "de"))
        german = server.route([town["a"], town["f"]], steps=True, language="de")
        expect(site.steps).to_have_text(instructions(german["legs"][0]))
        expect(page.locator("#route-heights")).to_be_hidden()


def test_the_height_profile_has_the_climb_and_points_at_the_map(page, site, town_server):
    uphill = [[-30, 40], [-29.9865, 40.0135]]
    site.visit(town_server, f"#points={link(*uphill)}&profile=bike")
    route = town_server.route(uphill, profile="bike", elevation=True)
    figure = page.locator("#route-heights")
    expect(figure).to_contain_text(f"{route['ascent_m']:.0f} m up")
    expect(figure).to_contain_text(f"to {max(route['elevations_m']):.0f} m")
    figure.locator("svg").hover()
    expect(page.locator("path.spot")).to_be_visible()


@pytest.mark.parametrize("alternative", [0, 1])
def test_the_gpx_file_has_the_route_that_is_chosen(page, site, town_server, trip, alternative):
    site.visit(town_server, f"#alternative={alternative}")
    with page.expect_download() as download:
        site.button("Download GPX").click()
    gpx = ElementTree.parse(download.value.path())
    best = town_server.route(trip, alternatives=2)
    line = [best, *best["alternatives"]][alternative]["geometry"]["coordinates"]
    assert [[float(point.get("lon")), float(point.get("lat"))] for point in gpx.iterfind(".//{*}trkpt")] == line
    assert bool(gpx.findall(".//{*}rtept")) == (alternative == 0)


def test_choices_reach_the_request_survive_a_reload_and_copy_as_curl(page, site, town_server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    site.visit(town_server)
    site.asked_after(lambda: site.choose("profile", "bike"))
    site.asked_after(lambda: site.choose("metric", "distance"))
    site.asked_after(lambda: site.draw_area((700, 360)))
    site.asked_after(lambda: site.draw_area((800, 500), "Mark an area"))
    site.asked_after(page.locator("#avoid").get_by_label("Ferries").check)
    site.asked_after(page.get_by_label("Except to reach my points").check)
    asked = site.asked_after(page.locator("#discourage").get_by_label("Steps").check)
    avoid, discourage = asked["avoid"], asked["discourage"]
    assert (asked["profile"], asked["metric"]) == ("bike", "distance")
    assert (avoid["classes"], avoid["except_for_stops"], discourage["classes"]) == (["ferry"], True, {"steps": 3})
    assert len(avoid["areas"][0]["coordinates"][0]) == len(discourage["areas"][0]["area"]["coordinates"][0]) == 5

    assert site.asked_after(page.reload) == asked
    site.button("Copy as curl").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    words = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    reply = town_server.post(words[1], content=words[words.index("-d") + 1]).json()
    expect(site.cards.first).to_contain_text(kilometres(reply))


def test_a_key_a_base_map_the_antimeridian_and_markup_in_names(page, site, awkward_server, markup):
    page.goto(awkward_server.url)
    expect(site.error).to_contain_text("?api_key=")
    with page.expect_request(re.compile(r"/tiles/\d+/\d+/\d+\.png")):
        site.visit(awkward_server, "?api_key=sesame#points=179.9992,-16;-179.998,-16")
    page.locator("#map").click(button="right")
    for part in "#legs", "#routes", ".leaflet-control-attribution", ".road":
        expect(page.locator(part)).to_contain_text(markup)
    expect(page.locator("img[src=x]")).to_have_count(0)
    for letter in "AB":
        expect(site.pin(letter)).to_be_in_viewport()
    site.button("Copy as curl").click()
    expect(page.locator("#command")).to_contain_text("X-API-Key: $API_KEY")
