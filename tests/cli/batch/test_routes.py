from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from roadstar_cli.batch.routes import command
from tests.support.trips import town_points

POINTS = np.array(town_points(10))
ORIGINS, DESTINATIONS = POINTS[:5], POINTS[5:]
HEADERS = [
    "origin_lon,origin_lat,destination_lon,destination_lat",
    "From Longitude,From Latitude,To Longitude,To Latitude",
    "pickup_longitude,pickup_latitude,dropoff_longitude,dropoff_latitude",
    "start_station_lng,start_station_lat,end_station_lng,end_station_lat",
    "lon1,lat1,lon2,lat2",
    "x_o,y_o,x_d,y_d",
    "startLon,startLat,endLon,endLat",
]


def write_pairs(header=HEADERS[0]):
    np.savetxt("pairs.csv", np.hstack([ORIGINS, DESTINATIONS]), delimiter=",", header=header, comments="")


@pytest.fixture
def expected(town, monkeypatch):
    monkeypatch.setattr(command, "PAIRS_PER_TASK", 2)
    return town.routes(ORIGINS, DESTINATIONS)


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".geojson", ".gpkg"])
def test_each_format_holds_the_routes_of_the_library(run_command, expected, suffix):
    write_pairs()
    assert run_command("routes", "pairs.csv", "-o", f"out{suffix}") == (0, [f"Wrote 5 routes to out{suffix}."])
    if suffix == ".csv":
        found = pd.read_csv("out.csv", dtype={"id": str})
        found = gpd.GeoDataFrame(found, geometry=shapely.from_wkt(found.geometry), crs=4326)
    else:
        found = gpd.read_parquet("out.parquet") if suffix == ".parquet" else gpd.read_file(f"out{suffix}")
    assert list(found.columns) == ["id", "duration_s", "distance_m", "ascent_m", "descent_m", "geometry"]
    assert found.id.tolist() == list("12345") and found.crs.equals(expected.crs, ignore_axis_order=True)
    assert found.iloc[:, 1:].to_numpy().tolist() == expected.to_numpy().tolist()


def test_gpx_has_a_track_for_each_pair(run_command, expected):
    write_pairs()
    assert run_command("routes", "pairs.csv", "-o", "out.gpx")[0] == 0
    tracks = gpd.read_file("out.gpx", layer="tracks")
    assert tracks.name.tolist() == list("12345")
    assert tracks.geometry.explode().tolist() == expected.geometry.tolist()


def test_pairs_read_alike_in_any_form(run_command, expected):
    def durations(*arguments):
        assert run_command("routes", *arguments, "-o", "out.csv", "--no-geometry")[0] == 0
        assert Path("out.csv").read_text().partition("\n")[0] == "id,duration_s,distance_m,ascent_m,descent_m"
        return pd.read_csv("out.csv").duration_s.tolist()

    for header in HEADERS:
        write_pairs(header)
        assert durations("pairs.csv") == expected.duration_s.tolist(), header
    write_pairs("a,b,c,e")
    names = "--lon-column a --lat-column b --lon-column c --lat-column e"
    assert durations("pairs.csv", *names.split()) == expected.duration_s.tolist()

    origins, destinations = (gpd.GeoSeries(shapely.points(side), crs=4326) for side in (ORIGINS, DESTINATIONS))
    pd.DataFrame({"from": origins.map(str), "to": destinations.map(str)}).to_csv("wkt.csv", index=False)
    gpd.GeoDataFrame({"origin": origins, "destination": destinations.to_crs(3857)}, geometry="origin").to_parquet(
        "a.pq"
    )
    origins.shortest_line(destinations).to_crs(32626).to_file("desire_lines.gpkg")
    for name in "wkt.csv", "a.pq", "desire_lines.gpkg":
        assert durations(name) == pytest.approx(expected.duration_s.tolist(), abs=0.05), name


def test_rows_at_fault_keep_their_places_and_ids_stay_text(run_command):
    rows = ["=a;007;x;-30;40;-30,01;40", "b;008;y;40;-30;-30;40", "c;009;z;-30;40;;40"]
    Path("pairs.csv").write_text("\n".join(["trip_id;from_id;to_id;from_lon;from_lat;to_lon;to_lat", *rows]))
    status, said = run_command("routes", "pairs.csv", "-o", "out.csv")
    assert status == 0
    assert said[0].startswith("pairs.csv, line 3, id 'b', origin: (40.0, -30.0) has no") and "swapped" in said[0]
    assert said[1:] == [
        "pairs.csv, line 4, id 'c', destination: the longitude is missing.",
        "Wrote 1 route to out.csv. Pairs with a point at fault: 2.",
    ]
    written = Path("out.csv").read_text()
    found = pd.read_csv("out.csv", dtype=str)
    assert found.iloc[:, :3].to_numpy().tolist() == [["'=a", "007", "x"], ["b", "008", "y"], ["c", "009", "z"]]
    assert written.endswith('"b","008","y",,,,,\n"c","009","z",,,,,\n')

    status, said = run_command("routes", "pairs.csv", "-o", "out.csv", "--strict")
    assert status == 1 and said[-1].startswith("roadstar: pairs.csv, line 3")
    assert Path("out.csv").read_text() == written
    for name in "out.gpkg", "out.geojson":
        run_command("routes", "pairs.csv", "-o", name)
        assert gpd.read_file(name).geometry.isna().tolist() == [False, True, True]


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".gpkg"])
def test_routes_that_were_written_are_read_as_pairs(run_command, suffix):
    Path("pairs.csv").write_text("from_id,to_id,lon1,lat1,lon2,lat2\nx,y,-30,40,-30.01,40\n")
    for source, output in ("pairs.csv", f"out{suffix}"), (f"out{suffix}", "again.csv"):
        assert run_command("routes", source, "-o", output)[0] == 0
    (row,) = pd.read_csv("again.csv").itertuples()
    assert (row.origin, row.destination) == ("x", "y") and row.distance_m > 850


def test_a_geopackage_is_replaced_only_if_no_other_layer_would_be_lost(run_command, expected):
    write_pairs()
    assert [run_command("routes", "pairs.csv", "-o", "out.gpkg")[0] for _ in range(2)] == [0, 0]
    expected.to_file("out.gpkg", layer="mine")
    status, said = run_command("routes", "pairs.csv", "-o", "out.gpkg")
    assert status == 1 and "layer 'mine' lost" in said[-1]
    assert gpd.list_layers("out.gpkg").name.tolist() == ["out", "mine"]


def test_options_reach_the_routes(run_command, town):
    write_pairs()
    flags = "--profile bike --metric distance --walk-kmh 4 --depart-at 2027-03-01T08:00 --avoid tunnel"
    assert run_command("routes", "pairs.csv", "-o", "out.parquet", *flags.split())[0] == 0
    options = {"profile": "bike", "metric": "distance", "walk_kmh": 4, "depart_at": "2027-03-01T08:00"}
    expected = town.routes(ORIGINS, DESTINATIONS, avoid={"classes": ["tunnel"]}, **options)
    assert pd.read_parquet("out.parquet").duration_s.tolist() == expected.duration_s.tolist()


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("id,lon,lat\na,-30,40\n", "-o out.csv", "no header names the columns 'origin_lon' and 'origin_lat'"),
        ("from_lon,from_lat\n-30,40\n", "-o out.csv", "no destination's longitude column"),
        ("lon1,lat1,lon2,lat2\n1,2,3,4\n", "-o out.csv", "No pair of pairs.csv can be used"),
        ("lon1,lat1,lon2,lat2\n1,2,3,4\n", "-o out.csv --lon-column lon1", "twice"),
        ("lon1,lat1,lon2,lat2\n1,2,3,4\n", "-o pairs.csv", "is an input"),
        ("lon1,lat1,lon2,lat2\n1,2,3,4\n", "-o out.gpx --no-geometry", "needs the lines"),
        ("lon1,lat1,lon2,lat2\n1,2,3,4\n", "-o out.csv --profile boat", "no 'boat'"),
    ],
)
def test_a_job_that_cannot_be_done_names_the_cause_and_writes_nothing(run_command, text, flags, words):
    Path("pairs.csv").write_text(text)
    status, said = run_command("routes", "pairs.csv", *flags.split())
    assert status == 1 and words in said[-1]
    assert [path.name for path in Path().iterdir()] == ["pairs.csv"]
