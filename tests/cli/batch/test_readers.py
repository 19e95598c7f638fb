import gzip
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shapely

from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.points import read_points

IDS, LOCATIONS = ["007", "Sé"], [[-8.61, 41.15], [-8.5, 41.125]]
SAVED_FORMS = {
    "clean": "id,lon,lat\n007,-8.61,41.15\nSé,-8.5,41.125\n",
    "BOM and CRLF": "\ufeffid,lon,lat\r\n007,-8.61,41.15\r\nSé,-8.5,41.125",
    "CR": "id,lon,lat\r007,-8.61,41.15\rSé,-8.5,41.125\r",
    "semicolons": "ID;Latitude;Longitude\n007;41,15;-8,61\nSé;41,125;-8,5\n",
    "tabs": "name\tX\tY\n007\t-8,61\t41,15\nSé\t-8.5\t41.125\n",
    "sep line": "sep=:\nid:lng:lat\n007:-8,61:41,15\nSé:-8,5:41,125\n",
    "titles": "Depots; 2024\nDepot latitude, longitude\n,,\nid,long,lat\n007,-8.61,41.15\nSé,-8.5,41.125\n",
    "blank rows": "\n;;\nid;lon;lat\n\n007;-8,61;41,15\n;;\n  \n# checked\nid;lon;lat\nSé;-8,5;41,125;;\n\n",
    "quotes": '"id","note","lon","lat"\n"007","a, ""b""\nc","-8,61","41,15"\nSé,,"-8,5","41,125"\n',
    "spaces": ' id , LON , Lat \n 007 , "-8.61" ,\xa041.15\nSé , -8.5 , 41.125 \n',
    "full-width digits": "id,lon,lat\n007,-\N{FULLWIDTH DIGIT EIGHT}.61,41.15\nSé,-8.5,41.125\n",
    "typography": 'id,Longitude (deg),lat\n="007",\N{MINUS SIGN}8.61°,+41.15\nSé,8.5° W,4.1125e1 N\n',
    "GTFS": "stop_name,stop_id,stop_lat,stop_lon\nx,007,41.15,-8.61\ny,Sé,41.125,-8.5\n",
    "likeliest names": "name,id,x,y,lon,lat\nx,007,1,2,-8.61,41.15\ny,Sé,3,4,-8.5,41.125\n",
    "Windows-1252": "id;lon;lat\r\n007;8,61° W;41,15\r\nSé;-8,5;41,125\r\n".encode("cp1252"),
    "UTF-16": "id\tlon\tlat\r\n007\t-8.61\t41.15\r\nSé\t-8.5\t41.125\r\n".encode("utf-16"),
    "WKT": 'WKT;id\nPOINT (-8.61 41.15);007\n"POLYGON ((-9 41,-8 41,-8 41.25,-9 41.25,-9 41))";Sé\n',
    "PostGIS": f"id,geom\n007,SRID=4326;Point Z(-8.61 41.15 9)\nSé,{shapely.Point(-8.5, 41.125).wkb_hex}\n",
    "psql": "id,st_astext\n007,POINT(-8.61 41.15)\nSé,POINT(-8.5 41.125)\n",
    "bytea": f"id,geom\n007,POINT(-8.61 41.15)\nSé,\\x{shapely.Point(-8.5, 41.125).wkb_hex}\n",
    "ArcGIS": "id,POINT_X,POINT_Y,Shape\n007,-8.61,41.15,Point\nSé,-8.5,41.125,Point\n",
    "an address on two lines": 'id,address,lon,lat\n007,"Rua A, 3\n4000, Porto",-8.61,41.15\nSé,,-8.5,41.125\n',
    "huge cell": f"id,lon,lat,shape\n007,-8.61,41.15,{'x' * 200_000}\nSé,-8.5,41.125,\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="points.csv", **columns):
        path = tmp_path / name
        if isinstance(content, pa.Table):
            pq.write_table(content, path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_points(path, Columns(**columns))

    return read


def seen(points):
    return points.ids, points.locations.tolist(), points.faults


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def feature(location, **members):
    return {"type": "Feature", "geometry": {"type": "Point", "coordinates": location}, "properties": None} | members


def geoparquet(**columns):
    return pa.table(columns, metadata={"geo": json.dumps({"primary_column": "shape"})})


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_csv_reads_alike_however_it_was_saved(read, form):
    assert seen(read(SAVED_FORMS[form])) == (IDS, LOCATIONS, {})


def test_valid_utf_8_is_never_taken_for_a_legacy_encoding(read):
    assert read("id,lon,lat\n€,1,2\n").ids == ["€"]


def test_rows_are_numbered_where_there_is_no_id(read):
    assert read("lon,lat\n1,2\n\n3,\n5,6\n").ids == ["1", "2", "3"]


def test_named_columns_overrule_the_usual_ones(read):
    text = "id,Depot,lon,lat,E,N\n1,007,0,0,-8.61,41.15\n2,Sé,0,0,-8.5,41.125\n"
    assert seen(read(text, id="depot", lon="E", lat="N")) == (IDS, LOCATIONS, {})


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("b,,41", "longitude is missing"),
        ("b,8", "latitude is missing"),
        ("b,#N/A,41", "'#N/A' is not a longitude"),
        ("b,nan,41", "'nan' is not a longitude"),
        ("b,8,41.157.944", "'41.157.944' is not a latitude"),
        ("b,41 N,8 W", "'41 N' is not a longitude"),
        ("b,-8 W,41", "both a sign and a hemisphere"),
        ("b,-8,61,41,15", "'b,-8,61,41,15' has 5 cells"),
        ("b,37.8,-122.3", "swapped"),
        ("b,532000,4555000", "projected"),
    ],
)
def test_a_bad_row_keeps_its_place_and_its_line_number(read, row, fault):
    points = read(f'Title\nid,lon,lat\n"a\nA",1,2\n\n{row}\nc,3,4\n')
    assert points.ids == ["a\nA", "b", "c"]
    np.testing.assert_array_equal(points.locations, [[1, 2], [np.nan, np.nan], [3, 4]])
    assert fault in points.faults[1]
    assert points.place(1) == "line 6"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "no points"),
        ("a.csv", "id,lon,lat\n", "no points"),
        ("a.csv", "41.15,-8.61\n", "no header .* line 1 is '41.15,-8.61'"),
        ("a.csv", "\nfrom_lon,from_lat,to_lon,to_lat\n1,2,3,4", "line 2: any of 'from_lon', 'to_lon' .* --lon-column"),
        ("a.csv", 'lon,lat,id\n1,2,"a\n3,4,b\n', "line 2: a quote .* is not closed"),
        ("a.csv", 'id,lon,lat\n"5 pipe,1,2\nb,3,4\nc 6",5,6\nd,7,8\n', "line 2: a quote .* is not closed"),
        ("a.csv", 'lon;lat;id\n1,5;2;"5 pipe\n3;4,5;c 6"\n', "line 2: a quote .* is not closed"),
        ("a.csv", 'id,wkt\n"a,POINT (1 2)\nb",POINT (3 4)\n', "line 2: a quote .* is not closed"),
        ("a.csv", "wkt\nSRID=3763;POINT (1 2)\nSRID=4326;POINT (3 4)\n", "several systems"),
        ("a.csv", gzip.compress(bytes(range(256)), mtime=0), "compressed, or not text"),
        ("a.csv", "id,coords\na,POINT(1 2)\nb,POINT(3 4)\n", "no header .* --geometry-column"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0", "not text"),
        ("a.geojson", '{\n"type": }', "line 2 is not valid JSON"),
        ("a.geojson", "[1, 2]", "not a GeoJSON FeatureCollection"),
        ("a.geojsonl", json.dumps(feature([1, 2])) + '\n{"type": "Fea', "line 2 is not valid JSON"),
        ("a.gpkg", "id,lon,lat\n", "cannot be read"),
        ("a.parquet", "id,lon,lat\n", "cannot be read as Parquet"),
        ("a.parquet", pa.table({"a": [1], "lat": [2]}), "no longitude column among 'a', 'lat'"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused_with_the_cause(read, name, content, message):
    with pytest.raises(BatchError, match=f"{name}: .*{message}"):
        read(content, name)


def test_a_named_id_column_must_exist(read):
    with pytest.raises(BatchError, match="no column 'depot' among 'id', 'lon', 'lat'"):
        read(SAVED_FORMS["clean"], id="depot")


@pytest.mark.parametrize(
    "members",
    [
        lambda label: {"id": label, "properties": {"name": "other"}},
        lambda label: {"id": 0, "properties": {"ID": label}},
        lambda label: {"id": "0", "properties": {"ID": label}},
        lambda label: {"properties": {"name": label}},
    ],
)
def test_geojson_ids_come_from_the_feature_or_a_property(read, members):
    text = collection(*(feature([*at, 12.0], **members(label)) for label, at in zip(IDS, LOCATIONS, strict=True)))
    assert seen(read(text, "a.geojson")) == (IDS, LOCATIONS, {})


@pytest.mark.parametrize("ids", [[0, 1], [7, 7], [2**62 + 1, "007"], ["2024-01-01", "2024-01-02"]])
def test_the_own_ids_of_features_stay_as_they_are(read, ids):
    text = collection(*(feature([1, 2], id=own, properties={"name": "other"}) for own in ids))
    assert read(text, "a.geojson").ids == list(map(str, ids))


def test_loosely_written_geojson_loses_nothing(read):
    first = feature(["-8,61", "41.15", None], properties={"id": 2**63 + 1, "flags": [True, False], "lon": 1, "lat": 2})
    second = {"id": 5, "geometry": {"type": "MultiPoint", "coordinates": LOCATIONS[1:]}}
    text = json.dumps({"note": "x" * 20_000, "crs": {"type": "link"}, "features": [first, second]})
    assert seen(read(text, "a!b.json", lon="lon", lat="lat")) == ([str(2**63 + 1), ""], LOCATIONS, {})


def test_a_word_under_the_header_is_a_row(read):
    assert read("name,lon,lat\nLocation\nA,1,2\n").ids == ["Location", "A"]


def test_parquet_may_hold_any_kind_of_id_and_its_axes_in_any_order(read):
    shape = [{"y": lat, "x": lon} for lon, lat in LOCATIONS]
    assert seen(read(geoparquet(id=[["a"], None], shape=shape), "a.parquet")) == (["['a']", ""], LOCATIONS, {})
    assert read(geoparquet(id=pa.array([0, None], pa.timestamp("s")), shape=shape), "a.parquet").ids[1] == ""


def test_features_that_are_not_points_are_faults(read):
    line = {"type": "LineString", "coordinates": LOCATIONS}
    points = read(collection(feature([1, 2]), {"geometry": line}, None, feature([True, 2])), "a.json")
    assert points.ids == ["1", "2", "3", "4"]
    assert list(points.faults) == [1, 2, 3]
    assert "LineString" in points.faults[1]


@pytest.mark.parametrize(
    "table",
    [
        pa.table({"ID": IDS, "Latitude": [41.15, 41.125], "lng": ["-8.61", "-8.5"]}),
        geoparquet(id=IDS, shape=shapely.to_wkb(shapely.points(LOCATIONS))),
        geoparquet(id=IDS, shape=[{"x": lon, "y": lat} for lon, lat in LOCATIONS]),
    ],
)
def test_parquet_has_coordinates_or_a_point_column(read, table):
    assert seen(read(table, "a.parquet")) == (IDS, LOCATIONS, {})


def test_geoparquet_rows_without_a_point_are_faults(read):
    shapes = [shapely.Point(1, 2).wkb, None, shapely.Point().wkb, shapely.box(0, 0, 1, 1).boundary.wkb, b"junk"]
    points = read(geoparquet(id=[1.0, 2.0, 3.5, None, -4.0], shape=shapes), "a.parquet")
    assert points.ids == ["1", "2", "3.5", "", "-4"]
    assert list(points.faults) == [1, 2, 3, 4]
