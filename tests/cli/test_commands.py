import json
import os
import socket
import subprocess
import sys

import pytest

from tests.support.live_server import live_server
from tests.support.terrain import ORIGIN, rising_east, srtm_bytes
from tests.support.trips import ACROSS_TOWN

pytestmark = pytest.mark.slow


def roadstar(*arguments, **variables):
    command = [sys.executable, "-m", "roadstar_cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, timeout=120)


def test_build_shows_stages_then_a_summary_that_info_repeats(draw, tmp_path):
    town = draw("a---b---c", {"ab": {}, "bc": {"access": "no"}})
    built = roadstar(
        "build", town.file, "-o", tmp_path / "graph", "--profile", "car,foot", "--landmarks", 3, "--left-hand-traffic"
    )
    assert built.returncode == 0
    assert "Reading the map" in built.stderr and "foot: landmarks" in built.stderr
    assert all(
        words in built.stdout
        for words in ("car: 2 junctions", "1 ways: left out: no access", "3 landmarks", "keeps left")
    )
    assert roadstar("info", tmp_path / "graph").stdout == built.stdout
    assert list(json.loads(roadstar("info", tmp_path / "graph", "--json").stdout)["profiles"]) == ["car", "foot"]
    assert roadstar("verify", tmp_path / "graph").stdout.count("ok ") == 7


@pytest.mark.parametrize(("flags", "side"), [([], "left"), (["--right-hand-traffic"], "right")])
def test_build_says_which_country_and_side_it_found(draw, tmp_path, flags, side):
    london = draw("a---b", ["ab"], origin=(-0.1, 51.5))
    summary = roadstar("build", london.file, "-o", tmp_path / "graph", *flags).stdout
    assert f"keeps {side}" in summary and "United Kingdom (left-hand traffic)" in summary


def test_build_takes_several_files_of_elevation_and_says_what_they_cover(draw, tmp_path):
    town = draw("a-------b", ["ab"], origin=ORIGIN)
    (tmp_path / "N50E010.hgt").write_bytes(srtm_bytes(rising_east(5)))
    (tmp_path / "N10E010.hgt").touch()
    files = "--elevation", tmp_path / "N10E010.hgt", "--elevation", tmp_path / "N50E010.hgt"
    assert "Elevation covers 100% of the roads." in roadstar("build", town.file, "-o", town.directory, *files).stdout
    assert "it has no elevation; see `--elevation`" in roadstar("build", town.file, "-o", town.directory).stderr


def test_route_takes_preferences_and_gives_heights(town_directory, town):
    command = "route", town_directory, *(f"{lon},{lat}" for lon, lat in ACROSS_TOWN)
    printed = json.loads(
        roadstar(*command, "--discourage", "toll=2,tunnel=3", "--top-speed-kmh", 40, "--elevation").stdout
    )
    options = {"discourage": {"classes": {"toll": 2, "tunnel": 3}}, "vehicle": {"top_speed_kmh": 40}, "elevation": True}
    route = town.route(ACROSS_TOWN, **options)
    assert (printed["cost"], printed["elevations_m"]) == (route.cost, route.elevations_m.tolist())
    assert "give 'toll' a factor" in roadstar(*command, "--discourage", "toll").stderr


def test_route_takes_western_longitudes_and_answers_as_the_library_does(town_directory, town):
    flags = ["--heuristic", "landmarks", "--profile", "truck", "--avoid", "toll,tunnel", "--height-m", "3"]
    printed = json.loads(
        roadstar("route", town_directory, *(f"{lon},{lat}" for lon, lat in ACROSS_TOWN), *flags).stdout
    )
    route = town.route(
        ACROSS_TOWN,
        heuristic="landmarks",
        profile="truck",
        avoid={"classes": ["toll", "tunnel"]},
        vehicle={"height_m": 3},
    )
    assert (printed["cost"], printed["geometry"], printed["search"]["settled"]) == (
        route.cost,
        route.geometry,
        route.search.settled,
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("build missing.osm.pbf -o {scratch}", "missing.osm.pbf does not exist"),
        ("build -o {scratch}", "either a MAP or --place"),
        ("build missing.osm.pbf", "Missing option"),
        ("build map.graphml -o {scratch} --speeds-from length", "choose travel_time or speed_kph"),
        ("info {scratch}", "does not exist"),
        ("serve {scratch}", "does not exist"),
        ("serve {town} --workers 0", "--workers: Input should be greater than 0"),
        ("route {town} -30,40 0,0", "points[1] (0.0, 0.0) has no usable car road"),
        ("route {town} -30,40 -30,40 --fast", "No such option: --fast"),
        ("travel", "No such command"),
    ],
)
def test_a_failure_is_one_line(town_directory, tmp_path, arguments, words):
    result = roadstar(*arguments.format(scratch=tmp_path / "graph", town=town_directory).split())
    assert result.returncode != 0 and result.stdout == ""
    assert len(result.stderr.splitlines()) == 1 and words in result.stderr


def test_serve_names_a_bad_variable_or_a_busy_port(town_directory):
    assert "ROADSTAR_PORT: " in roadstar("serve", town_directory, ROADSTAR_PORT="tcp://10.0.0.1:8000").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in roadstar("serve", town_directory, "--port", taken.getsockname()[1]).stderr


def test_a_bare_serve_has_the_demo_town_with_every_profile():
    with live_server() as server:
        assert list(server.get("/v1/info").json()["profiles"]) == ["car", "bike", "foot", "truck", "wheelchair"]


def test_serving_a_map_builds_it_again_only_when_it_changes(draw):
    def serve(file):
        with live_server(graph=file, profile="foot") as server:
            return server.get("/v1/info").json()

    file = draw("a---b", ["ab"]).file
    assert serve(file) == serve(file)
    file.write_bytes(draw("a---b---c", ["ab", "bc"]).file.read_bytes())
    assert serve(file)["profiles"]["foot"]["edges"] == 2


def test_route_prints_gpx_in_a_language(town_directory, town):
    points = [f"{lon},{lat}" for lon, lat in ACROSS_TOWN]
    printed = roadstar("route", town_directory, *points, "--gpx", "--steps", "--language", "fr", "--heading", 270)
    assert printed.stdout.strip() == town.route(ACROSS_TOWN, steps=True, language="fr", heading=270).to_gpx().strip()
