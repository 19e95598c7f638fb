"""Points and zones as GIS tools and spreadsheets save them."""

import zipfile

import geopandas as gpd
import numpy as np
import pandas as pd
import pyogrio
import pytest
import shapely

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.points import read_points

IDS, LOCATIONS = ["007", "Sé"], [[-8.61, 41.15], [-8.5, 41.125]]
PORTUGAL, ED50 = "EPSG:3763", "+proj=longlat +ellps=intl +towgs84=-87,-98,-121"


@pytest.fixture
def depots():
    return gpd.GeoDataFrame({"name": IDS}, geometry=shapely.points(LOCATIONS), crs=4326)


def assert_are_depots(path, ids=IDS, **columns):
    points = read_points(path, Columns(**columns))
    assert (points.ids, points.faults) == (ids, {})
    np.testing.assert_allclose(points.locations, LOCATIONS, atol=1e-6, rtol=0)


@pytest.mark.parametrize("zones", [False, True])
@pytest.mark.parametrize("suffix", [".gpkg", ".shp", ".shp.zip", ".geojson", ".geojsonl", ".kml", ".gml", ".parquet"])
def test_each_format_reads_in_its_own_crs(tmp_path, depots, suffix, zones):
    depots, path = depots.to_crs(PORTUGAL), tmp_path / f"depots{suffix}"
    if zones:
        depots.geometry = depots.buffer(1, cap_style="square")
    depots.to_parquet(path) if suffix == ".parquet" else depots.to_file(path)
    assert_are_depots(path, id="name" if suffix == ".gml" else None)
    assert_are_depots(path, id="name", lon="another file's", lat="another file's")


@pytest.mark.parametrize("encoding", ["WKB", "geoarrow"])
@pytest.mark.parametrize("zones", [False, True])
def test_geoparquet_in_another_datum_is_shifted(tmp_path, depots, encoding, zones):
    depots = depots.to_crs(ED50)
    assert np.abs(depots.get_coordinates().to_numpy() - LOCATIONS).min() > 1e-3
    if zones:
        depots.geometry = shapely.buffer(np.asarray(depots.geometry), 1e-3, cap_style="square")
    depots.to_parquet(tmp_path / "a.parquet", geometry_encoding=encoding)
    assert_are_depots(tmp_path / "a.parquet")


def test_a_crs_can_be_named_for_a_file_that_states_none(tmp_path, depots):
    projected = depots.to_crs(PORTUGAL)
    table = projected.get_coordinates().assign(id=IDS)
    table.assign(lon=0, lat=0).to_csv(tmp_path / "xy.csv", sep=";", decimal=",")
    projected.to_wkt().to_csv(tmp_path / "wkt.csv")
    projected.to_file(tmp_path / "bare.shp")
    (tmp_path / "bare.prj").unlink()
    for name in "xy.csv", "wkt.csv", "bare.shp":
        assert_are_depots(tmp_path / name, crs=PORTUGAL)
    assert "--crs" in read_points(tmp_path / "bare.shp", Columns()).faults[0]
    with pytest.raises(BatchError, match="its CRS cannot be turned"):
        read_points(tmp_path / "xy.csv", Columns(crs="Portugal please"))

    projected.assign(geometry=shapely.set_srid(np.asarray(projected.geometry), 3763)).to_wkb(
        hex=True, include_srid=True
    ).to_csv(tmp_path / "postgis.csv")
    assert_are_depots(tmp_path / "postgis.csv")


def test_of_several_layers_one_must_be_chosen(tmp_path, depots):
    path = tmp_path / "project.gpkg"
    depots.to_file(path, layer="depots")
    depots[:0].to_file(path, layer="planned")
    pyogrio.write_dataframe(pd.DataFrame({"style": ["red"]}), path, layer="layer_styles")
    assert_are_depots(path)

    depots[:1].to_file(path, layer="shops")
    with pytest.raises(BatchError, match=r"the layers 'depots', 'shops'\. Choose one with --layer"):
        read_points(path, Columns())
    with pytest.raises(BatchError, match="but no 'homes'"):
        read_points(path, Columns(layer="homes"))
    assert_are_depots(path, layer="depots")


def test_a_primary_key_may_be_the_id(tmp_path, depots):
    depots.assign(id=[30, 31]).to_file(tmp_path / "a.gpkg", FID="id")
    assert_are_depots(tmp_path / "a.gpkg", ids=["30", "31"])


def test_a_file_with_no_ids_has_those_of_its_key(tmp_path, depots):
    depots.drop(columns="name").assign(fid=[10, 20]).to_file(tmp_path / "a.gpkg")
    assert_are_depots(tmp_path / "a.gpkg", ids=["10", "20"])


def test_long_ids_stay_whole_beside_a_missing_one(tmp_path, depots):
    depots.assign(id=pd.array([2**53 + 1, None], "Int64")).to_file(tmp_path / "a.gpkg")
    assert_are_depots(tmp_path / "a.gpkg", ids=[str(2**53 + 1), ""])


def test_a_flatgeobuf_that_is_cut_short_is_refused(tmp_path, depots):
    path = tmp_path / "a.fgb"
    pd.concat([depots] * 150).to_file(path)
    whole = path.read_bytes()
    for lost_bytes in range(3000, 3100, 4):  # GDAL notices only some cuts.
        path.write_bytes(whole[:-lost_bytes])
        with pytest.raises(BatchError, match=r"cut short|cannot be read"):
            read_points(path, Columns())


def test_a_zipped_shapefile_in_windows_1252(tmp_path, depots):
    depots.to_file(tmp_path / "a.shp", encoding="cp1252")
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for suffix in "shp", "shx", "dbf", "prj":
            archive.write(tmp_path / f"a.{suffix}", f"depots/a.{suffix}")
            archive.writestr(f"__MACOSX/depots/._a.{suffix}", "")
    assert_are_depots(tmp_path / "a.zip")


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_a_spreadsheet_may_have_a_title(tmp_path, suffix):
    rows = [["id", "Longitude", "Latitude"], ["007", "-8.61", "41.15"], ["Sé", "-8,5", "41,125"]]
    pyogrio.write_dataframe(pd.DataFrame(rows, columns=["Our depots", "in", "Porto"]), tmp_path / f"a{suffix}")
    assert_are_depots(tmp_path / f"a{suffix}")
