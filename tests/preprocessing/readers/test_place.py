"""`Place`, against stand-ins for Nominatim and Overpass."""

import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import osmnx
import pytest
import shapely

from roadstar import MapError
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import Place, build
from tests.preprocessing.readers.test_files import as_json
from tests.preprocessing.readers.test_osmnx import PICTURE, WAYS, spelled

pytestmark = pytest.mark.slow

STATUS_HEAD = b"Connected as: 1\nCurrent time: now\nAnnounced endpoint: none\nRate limit: 2\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        self.server.asked.append(path)
        refusals = self.server.refusals.get(path)
        self.send_response(refusals.pop() if refusals else 200)
        self.end_headers()
        self.wfile.write(self.server.answers[path])

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def town(draw):
    return draw(PICTURE, WAYS)


@pytest.fixture
def server(town, tmp_path, monkeypatch):
    outline = shapely.geometry.mapping(shapely.Point(town["b"]).buffer(0.01))
    found = {"geojson": outline, "boundingbox": [49, 51, 9, 11], "lat": 50, "lon": 10, "display_name": "Drawn"}
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.refusals = [], {}
        server.answers = {
            "/search": json.dumps([found | {"importance": 1}]).encode(),
            "/status": STATUS_HEAD + b"2 slots available now.\n",
            "/interpreter": as_json(town.file),
        }
        for name in ("nominatim_url", "overpass_url"):
            monkeypatch.setattr(osmnx.settings, name, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(osmnx.settings, "doh_url_template", None)
        monkeypatch.setattr(socket, "getaddrinfo", socket.getaddrinfo)  # OSMnx replaces it.
        monkeypatch.setattr(time, "sleep", lambda _: None)
        monkeypatch.setenv("ROADSTAR_CACHE_DIR", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    return lambda **options: build(Place("Drawn"), tmp_path / "graph", **options)


def test_a_place_is_fetched_with_the_tags_that_profiles_need(town, fetch):
    directory = fetch(profile="car,bike")
    assert spelled(town, directory, "a", "d") == "abced"
    assert spelled(town, directory, "d", "a") == "dba"
    assert spelled(town, directory, "a", "d", profile="bike") == "abd"
    assert not osmnx.settings.all_oneway and not osmnx.settings.requests_kwargs


def test_an_unknown_place_is_named(server, fetch):
    server.answers["/search"] = b"[]"
    with pytest.raises(MapError, match="'Drawn' could not be fetched"):
        fetch()


def test_an_answer_that_timed_out_is_no_map(server, fetch):
    partial = json.loads(server.answers["/interpreter"]) | {"remark": "runtime error: Query timed out"}
    server.answers["/interpreter"] = json.dumps(partial).encode()
    with pytest.raises(MapError, match=r"incomplete.*timed out"):
        fetch()


def test_a_place_is_fetched_afresh_unless_no_server_can_be_reached(server, fetch, draw, caplog):
    assert read_manifest(fetch()).ways == 6
    server.answers["/interpreter"] = as_json(draw("a---b", ["ab"]).file)
    assert read_manifest(fetch()).ways == 1
    server.shutdown()
    server.server_close()
    assert read_manifest(fetch()).ways == 1
    assert "fetched earlier" in caplog.text


@pytest.mark.parametrize("path", ["/search", "/interpreter"])
def test_a_busy_server_is_tried_three_times(server, fetch, path):
    server.refusals[path] = [429, 504, 429]
    with pytest.raises(MapError, match="answered 429"):
        fetch()
    assert server.asked.count(path) == 3
    server.refusals[path] = [429, 504]
    assert read_manifest(fetch()).ways == 6


def test_a_server_that_never_has_a_slot_is_given_up(server, fetch):
    server.answers["/status"] = STATUS_HEAD + b"Currently running queries\n"
    with pytest.raises(MapError, match="too busy"):
        fetch()
