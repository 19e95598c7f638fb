import logging
import os
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import osmium
import pytest
from pytest import approx

from roadstar import Router
from roadstar_preprocessing import build
from tests.support.terrain import ORIGIN, ridge, rising_east, srtm_bytes, write_geotiff

LONG_ROAD = "---".join(ascii_lowercase[:16]), [ascii_lowercase[:16]]  # 1,500 m, from a to p


def on_srtm(draw, tmp_path, terrain):
    (tmp_path / "N50E010.hgt").write_bytes(srtm_bytes(terrain))
    return draw(*LONG_ROAD, origin=ORIGIN, elevation=tmp_path / "N50E010.hgt")


def test_noise_is_smoothed_and_a_hill_is_not(draw, tmp_path):
    def noise(east, north):
        return 300 + np.random.default_rng(1).normal(0, 4, east.shape)

    assert on_srtm(draw, tmp_path, noise).trip("a", "p").ascent_m < 8
    assert on_srtm(draw, tmp_path, ridge(750, 60, 750)).trip("a", "p").ascent_m == approx(60, rel=0.15)


def test_a_void_is_filled(draw, tmp_path):
    def holed(east, north):
        return np.where(np.hypot(east - 700, north) < 350, np.nan, rising_east(4)(east, north))

    town = on_srtm(draw, tmp_path, holed)
    assert town.trip("a", "p", elevation=True).elevations_m == approx(300 + 4 * np.arange(16), abs=1)
    assert "Elevation covers 100% of the roads." in town.manifest.notes


@pytest.mark.parametrize("nodata", [-9999, None])
def test_what_no_file_covers_is_flat_and_is_counted(draw, tmp_path, nodata):
    def western(east, north):
        return np.where(east < 650, rising_east(10)(east, north), np.nan)

    elevation = write_geotiff(tmp_path / "west.tif", western, nodata=nodata)
    town = draw(*LONG_ROAD, origin=ORIGIN, elevation=elevation, profile="foot")
    route = town.trip("a", "p", elevation=True)
    assert np.isnan(route.elevations_m).tolist() == [False] * 7 + [True] * 9
    assert (route.ascent_m, route.descent_m) == (approx(60, abs=2), 0)
    assert town.trip("h", "p").duration_s == approx(800 * 3.6 / 5, abs=0.2)
    assert any(note.startswith(("Elevation covers 40%", "Elevation covers 39.9%")) for note in town.manifest.notes)


def test_files_of_another_place_give_a_warning(draw, tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        town = draw(*LONG_ROAD, elevation=write_geotiff(tmp_path / "elsewhere.tif", rising_east(5)))
    assert "cover none of the roads" in caplog.text
    assert town.trip("a", "p").ascent_m is None


@pytest.mark.parametrize(("tags", "height_m"), [({"tunnel": "yes"}, 80), ({"bridge": "viaduct"}, -80)])
def test_tunnels_and_bridges_run_level_even_in_several_ways(draw_on, tags, height_m):
    picture = "a---b---c---d---e---f---g\n            |\n            x"
    town = draw_on(ridge(300, height_m, 170), picture, {"ab": {}, "bcd": tags, "def": tags, "fg": {}, "dx": tags})
    assert town.trip("a", "g").ascent_m < 0.5
    assert town.trip("a", "x").ascent_m < 0.5


def test_steps_do_not_pull_a_bridge_down(draw_on):
    picture = "a---b---c---d---e\n        |\n        x"
    ways = {"ab": {}, "bcd": {"bridge": "yes"}, "de": {}, "cx": {"highway": "steps"}}
    town = draw_on(ridge(200, -20, 80), picture, ways, profile="foot")
    assert town.trip("a", "e").ascent_m < 1
    assert town.trip("x", "c").ascent_m == approx(20, abs=3)


@pytest.fixture(scope="module")
def andorra(real_maps, tmp_path_factory):
    if "ROADSTAR_TEST_ELEVATION" not in os.environ:
        pytest.skip("ROADSTAR_TEST_ELEVATION does not name a folder with N42E001.hgt.zip")
    options = {"profile": "car,foot,bike", "elevation": Path(os.environ["ROADSTAR_TEST_ELEVATION"])}
    return Router.open(build(real_maps / "andorra.osm.pbf", tmp_path_factory.mktemp("andorra"), **options))


def test_the_passes_of_andorra_have_their_signed_heights(andorra, real_maps):
    nodes = osmium.FileProcessor(real_maps / "andorra.osm.pbf", osmium.osm.NODE)
    errors = []
    for node in nodes.with_filter(osmium.filter.KeyFilter("mountain_pass")):
        place = node.lon, node.lat
        if "ele" in node.tags and andorra.nearest(place, profile="foot", radius_m=None)[0].distance_m < 1:
            (height, _) = andorra.route([place, place], profile="foot", elevation=True).elevations_m
            errors.append(abs(height - float(node.tags["ele"])))
    assert len(errors) >= 15
    assert np.median(errors) < 8 and max(errors) < 40


def test_the_road_up_the_valley_to_envalira_hardly_falls(andorra):
    trip = [(1.4735, 42.436), (1.7197, 42.5403)]
    route = andorra.route(trip)
    assert route.ascent_m - route.descent_m == approx(2408 - 860, abs=15)
    assert route.descent_m < 0.03 * route.ascent_m
    up, down = (andorra.route(points, profile="bike") for points in (trip, trip[::-1]))
    assert 3 < up.duration_s / 3600 < 5.5 and 1 < down.duration_s / 3600 < 2
