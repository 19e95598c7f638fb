"""The map page, as a test works it."""

import math
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from tests.support.live_server import eventually

PHONE = {"width": 360, "height": 700}
_INK = """(canvas, least) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += data[i + 3] > 128 && Math.max(data[i], data[i + 2]) > least;
    return count;
}"""


def ink(canvas):
    """How many of its pixels are bright."""
    return canvas.evaluate(_INK, 150)


def link(*points):
    return ";".join(f"{lon},{lat}" for lon, lat in points)


class MapPage:
    def __init__(self, page):
        self.page = page
        self.error, self.warnings, self.hint = map(page.locator, ["#error", "#warnings", "#hint"])
        self.cards, self.line, self.steps = map(page.locator, ["#routes button", "path.route", ".instruction"])

    def visit(self, server, rest=""):
        self.page.goto("about:blank")
        self.page.goto(f"{server.url}/{rest}")
        self.settle()
        return self

    def settle(self):
        expect(self.page.locator("#results")).to_have_attribute("aria-busy", "false")

    def asked_after(self, action, path="route"):
        """The body of the request that an action causes."""
        with self.page.expect_response(f"**/v1/{path}") as caught:
            action()
        self.settle()
        return caught.value.request.post_data_json

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, letter):
        return self.page.get_by_role("textbox", name=f"Point {letter}")

    def pin(self, letter):
        return self.page.get_by_role("button", name=f"Point {letter}. Arrow keys")

    def type(self, letter, text):
        self.field(letter).fill(text)
        self.field(letter).press("Enter")

    def choose(self, name, value):
        self.page.locator(f"select#{name}").select_option(value)

    @property
    def address(self):
        """The fields after the `#`."""
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))

    @property
    def points(self):
        return [[float(degrees) for degrees in point.split(",")] for point in self.address["points"].split(";")]

    def pixel(self, point):
        """Where a point is on the screen."""
        zoom, centre = self.address["view"].split("/")
        box, scale = self.page.locator("#map").bounding_box(), 256 * 2 ** float(zoom) / 360
        (x, y), (middle_x, middle_y) = _mercator(*point), _mercator(*map(float, centre.split(",")))
        return box["x"] + box["width"] / 2 + (x - middle_x) * scale, box["height"] / 2 + (middle_y - y) * scale

    def click(self, point):
        self.page.mouse.click(*self.pixel(point))

    def draw_area(self, middle, button="Draw an area", half_px=30):
        if not self.button(button).is_visible():
            self.page.locator("#avoidances summary").click()
        self.button(button).click()
        x, y = middle
        for across, down in (-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1):
            self.page.mouse.click(x + across * half_px, y + down * half_px)

    def pan(self, across_px):
        self.page.mouse.move(500, 90)
        self.page.mouse.down()
        self.page.mouse.move(500 + across_px, 90, steps=4)
        self.page.wait_for_timeout(150)  # Else the map would glide on.
        self.page.mouse.up()

    def fills_the_map(self, shape):
        """Whether all of it is in sight, and not small."""
        inner, outer = shape.bounding_box(), self.page.locator("#map").bounding_box()
        sides = ("x", "width"), ("y", "height")
        is_inside = all(0 <= inner[start] - outer[start] <= outer[size] - inner[size] for start, size in sides)
        return is_inside and any(inner[size] > outer[size] / 2 for _, size in sides)

    def wait_for_ink(self, pane):
        eventually(lambda: ink(self.page.locator(f".leaflet-{pane}-pane canvas").first))


def _mercator(lon, lat):
    return lon, math.degrees(math.asinh(math.tan(math.radians(lat))))
