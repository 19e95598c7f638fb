import gzip
import sys
import zipfile

import numpy as np
import pytest
import rasterio
from pytest import approx

from roadstar import MapError
from roadstar_preprocessing import build
from tests.support.terrain import ORIGIN, rising_east, srtm_bytes, write_geotiff

pytestmark = pytest.mark.slow

ROAD = "a-------b-------c-------d-------e-------f", ["abcdef"]
SLOPE = rising_east(5)


def heights(draw, elevation, origin=ORIGIN):
    return draw(*ROAD, origin=origin, elevation=elevation).trip("a", "f", elevation=True).elevations_m


def is_the_slope(found):
    return found == approx([300, 310, 320, 330, 340, 350], abs=1)


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return path


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("N50E010.hgt", ORIGIN),
        ("n50e010 (1).HGT", ORIGIN),
        ("S34W071.hgt", (-70.5, -33.5)),
        ("N50E010.hgt.gz", ORIGIN),
        ("N50E010.SRTMGL3.hgt.zip", ORIGIN),
    ],
)
def test_srtm_as_it_is_downloaded(draw, tmp_path, name, origin):
    path, tile = tmp_path / name, srtm_bytes(SLOPE, origin)
    path.write_bytes(gzip.compress(tile) if name.endswith(".gz") else tile)
    if name.endswith(".zip"):
        zipped(path, **{"K32/N50E010.hgt": tile, "__MACOSX/K32/._N50E010.hgt": b"?", "readme.txt": b""})
    assert is_the_slope(heights(draw, path, origin))


@pytest.mark.parametrize(
    ("terrain", "options"),
    [
        (SLOPE, {}),
        (SLOPE, {"crs": "EPSG:4326", "cell": 1e-4, "compress": "deflate", "tiled": True}),
        (SLOPE, {"crs": "EPSG:3035", "dtype": "int16"}),  # Its northing comes first.
        (SLOPE, {"crs": "EPSG:25832+7837"}),
        (lambda *place: SLOPE(*place) / 0.3048, {"crs": "EPSG:25832+8228"}),
        (lambda *place: SLOPE(*place) / 0.3048, {"units": ["US survey foot"]}),
        (lambda *place: SLOPE(*place) * 10, {"units": ["dm"]}),
        (lambda *place: 10 * (SLOPE(*place) - 200), {"scales": [0.1], "offsets": [200], "dtype": "int16"}),
    ],
)
def test_geotiffs_in_any_crs_and_unit(draw, tmp_path, terrain, options):
    assert is_the_slope(heights(draw, write_geotiff(tmp_path / "höhe.tif", terrain, **options)))


@pytest.mark.parametrize("options", [{"crs": "EPSG:3460"}, {"crs": "EPSG:4326", "cell": 1e-4}])
def test_a_geotiff_across_the_antimeridian(draw, tmp_path, options):
    origin = 179.995, -17
    assert is_the_slope(heights(draw, write_geotiff(tmp_path / "fiji.tif", SLOPE, origin=origin, **options), origin))


def test_in_a_folder_the_finest_height_counts_and_other_tiles_are_not_read(draw, tmp_path):
    (folder := tmp_path / "dem" / "srtm").mkdir(parents=True)
    (folder / "N50E010.hgt").write_bytes(srtm_bytes(lambda east, north: 0 * east + 304))
    (folder / "N00E000.hgt").write_bytes(b"cut short")
    (folder / "notes.txt").write_text("Not elevation.")
    western = write_geotiff(tmp_path / "lidar.tif", lambda east, north: np.where(east < 500, 300, np.nan))
    zipped(folder.parent / "lidar.zip", **{"tiles/a.tif": western.read_bytes()})
    assert heights(draw, folder.parent)[[0, -1]] == approx([300, 304], abs=0.3)


@pytest.mark.parametrize(
    ("name", "contents", "words"),
    [
        ("N50E010.hgt", bytes(1000), "not a whole SRTM tile"),
        ("N50E010.hgt.gz", b"<html>", "cannot be read"),
        ("N50E010.hgt.zip", b"<html>Log in</html>", "not a whole ZIP"),
        ("hills.hgt", bytes(8), "such as N42E001.hgt"),
        ("hills.tif", b"<VRTDataset/>", "cannot be read as a GeoTIFF"),
        ("hills.asc", b"ncols 4", "no elevation that Roadstar reads"),
        ("missing.tif", None, "does not exist"),
    ],
)
def test_a_bad_file_is_named_and_the_earlier_graph_stays(draw, tmp_path, name, contents, words):
    town = draw(*ROAD, origin=ORIGIN)
    if contents:
        (tmp_path / name).write_bytes(contents)
    with pytest.raises(MapError, match=words) as raised:
        build(town.file, town.directory, elevation=[tmp_path / name])
    assert name in str(raised.value)
    assert type(town.router).open(town.directory).route([town["a"], town["f"]]).ascent_m is None


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_pictures_are_refused(draw, tmp_path):
    rasterio.open(tmp_path / "photo.tif", "w", "GTiff", 4, 4, 1, dtype="uint8").close()
    with pytest.raises(MapError, match="no CRS"):
        heights(draw, tmp_path / "photo.tif")
    with pytest.raises(MapError, match="like a picture"):
        heights(
            draw, write_geotiff(tmp_path / "map.tif", lambda east, north: 0 * east, dtype="uint8", count=3, nodata=1)
        )


def test_an_error_map_beside_the_heights_is_not_taken_for_them(draw, tmp_path):
    (tmp_path / "dem").mkdir()
    write_geotiff(tmp_path / "dem" / "DEM.tif", SLOPE)
    write_geotiff(tmp_path / "dem" / "copy.tif", SLOPE)
    assert is_the_slope(heights(draw, tmp_path / "dem"))
    write_geotiff(tmp_path / "dem" / "AUX.tif", lambda east, north: 1.2)
    with pytest.raises(MapError, match=r"AUX\.tif and .*DEM\.tif are equally fine"):
        heights(draw, tmp_path / "dem")


def test_only_geotiffs_need_the_extra(draw, tmp_path, monkeypatch):
    geotiff = write_geotiff(tmp_path / "hills.tif", SLOPE)
    (tmp_path / "N50E010.hgt").write_bytes(srtm_bytes(SLOPE))
    monkeypatch.setitem(sys.modules, "rasterio", None)
    monkeypatch.delitem(sys.modules, "roadstar_preprocessing.elevation.geotiff", raising=False)
    assert is_the_slope(heights(draw, tmp_path / "N50E010.hgt"))
    with pytest.raises(MapError, match=r"roadstar\[elevation\]"):
        heights(draw, geotiff)
