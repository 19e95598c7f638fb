from datetime import datetime
from xml.etree import ElementTree

import pytest

from roadstar import InvalidRequestError
from tests.support.directions import CROSS, named
from tests.support.trips import ACROSS_TOWN

GPX = {"": "http://www.topografix.com/GPX/1/1"}


def read(route):
    return ElementTree.fromstring(route.to_gpx().encode())


def places(gpx, path):
    return [[float(point.get("lon")), float(point.get("lat"))] for point in gpx.findall(path, GPX)]


def texts(gpx, path):
    return [element.text for element in gpx.findall(path, GPX)]


def test_stops_steps_and_the_line(town):
    route = town.route(ACROSS_TOWN, steps=True, depart_at="2026-03-02T08:00")
    gpx = read(route)
    assert places(gpx, "trk/trkseg/trkpt") == route.coordinates.tolist()
    assert places(gpx, "wpt") == [list(stop.location) for stop in route.waypoints]
    assert list(map(datetime.fromisoformat, texts(gpx, "wpt/time"))) == [route.departure, route.arrival]
    assert texts(gpx, "rte/rtept/name") == [step.instruction for step in route.legs[0].steps]


def test_each_alternative_is_a_track(town):
    route = town.route(ACROSS_TOWN, alternatives=2, geometry="polyline")
    assert len(set(texts(read(route), "trk/name"))) == 1 + len(route.alternatives) > 1


def test_names_stay_text(draw):
    name = '</name>& "Straße" ]]>'
    gpx = read(draw(CROSS, named(wxe=name) | {"nxs": {}}).trip("w", "n", steps=True))
    assert texts(gpx, "wpt/name") == [name, "1"]
    assert name in texts(gpx, "rte/rtept/name")[0]


def test_a_route_without_its_line_says_so(town):
    with pytest.raises(InvalidRequestError, match="needs the line"):
        town.route(ACROSS_TOWN, geometry="none").to_gpx()
