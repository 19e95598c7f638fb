"""A GPX file, dropped on the page."""

import pytest
from playwright.sync_api import expect

from tests.support.traces import sampled

pytestmark = pytest.mark.slow

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def track(points, kind="trk", name="Ride"):
    fixes = "".join(f'<{kind}pt lon="{lon}" lat="{lat}"/>' for lon, lat in points)
    return f"<{kind}><name>{name}</name>{f'<trkseg>{fixes}</trkseg>' if kind == 'trk' else fixes}</{kind}>"


def gpx(*tracks):
    return f'<?xml version="1.0"?><gpx xmlns="http://www.topografix.com/GPX/1/1">{"".join(tracks)}</gpx>'


@pytest.fixture
def ride(town_server, trip):
    return sampled(town_server.route(trip)["geometry"]["coordinates"], every_m=60, noise_m=3)


def test_a_dropped_track_is_matched_framed_and_described(page, site, town_server, ride):
    ride[20] = [-30.2, 40.2]
    site.visit(town_server, "#view=18/-29.985,39.984")
    asked = site.asked_after(lambda: page.evaluate(DROP, ["ride.gpx", gpx(track(ride))]), "match")
    assert asked["points"] == ride
    (matching,) = town_server.post("/v1/match", json=asked).json()["matchings"]
    expect(page.locator("#matched")).to_contain_text(f"{len(ride) - 1} of {len(ride)} points")
    expect(site.steps).to_have_text([step["instruction"] for step in matching["legs"][0]["steps"]])
    expect(site.warnings).to_contain_text("Point 21 is left out")
    assert site.fills_the_map(site.line)


def test_another_file_of_the_same_name_is_matched_too(page, site, town_server, ride):
    site.visit(town_server)
    site.asked_after(lambda: page.evaluate(DROP, ["ride.gpx", gpx(track(ride))]), "match")
    asked = site.asked_after(lambda: page.evaluate(DROP, ["ride.gpx", gpx(track(ride[:10]))]), "match")
    assert asked["points"] == ride[:10]
    expect(page.locator("#matched")).to_contain_text("10 of 10 points")


def test_a_chosen_file_offers_each_track_and_route_with_its_times(page, site, town_server, ride):
    timed = track(ride[:2], name="Timed").replace("/>", "><time>2027-03-01T08:00:00Z</time></trkpt>", 1)
    text = "\ufeff\r\n" + gpx(timed, track(ride[:1], name="Too short"), track(ride[5:15], "rte", "Planned"))
    site.visit(town_server, "#mode=match")
    file = {"name": "rides.gpx", "mimeType": "", "buffer": text.encode()}
    asked = site.asked_after(lambda: page.locator("#file").set_input_files(file), "match")
    assert asked["times"] == ["2027-03-01T08:00:00Z", None]
    expect(page.locator("#track option")).to_have_text(["Timed", "Planned"])
    assert site.asked_after(lambda: site.choose("track", "1"), "match")["points"] == ride[5:15]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lon,lat\n1,2", "not a GPX file"),
        (gpx(track([(1, 2), (1, 3)]))[:-20], "cut short"),
        (gpx('<wpt lon="1" lat="2"/>'), "no track or route"),
        (gpx(track([(1, 2), (1, "")])), "point 2 of Ride has no valid"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_the_good_one_stays(page, site, town_server, ride, text, cause):
    site.visit(town_server)
    site.asked_after(lambda: page.evaluate(DROP, ["ride.gpx", gpx(track(ride))]), "match")
    page.evaluate(DROP, ["bad.gpx", text])
    expect(site.error).to_contain_text("bad.gpx")
    expect(site.error).to_contain_text(cause)
    expect(page.locator("#matched")).to_contain_text(f"of {len(ride)} points")
