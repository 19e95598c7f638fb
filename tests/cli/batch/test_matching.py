"""`roadstar match`, on files as people save them."""

import csv
import io
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta, timezone
from functools import partial
from xml.etree import ElementTree

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from pytest import approx

from roadstar_cli.batch import workers
from roadstar_cli.batch.readers import gpx, trace_tables
from roadstar_cli.batch.traces import feeding
from tests.support.traces import sampled
from tests.support.trips import town_points

pytestmark = pytest.mark.slow

START = datetime(2026, 7, 13, 23, 58, 10, tzinfo=UTC)
LABELS = ["007", "Zoë", "van 3"]


@pytest.fixture
def match(run_command):
    return partial(run_command, "match")


@pytest.fixture(scope="module")
def fixes(town):
    """Three drives across midnight."""
    rows = []
    for label, trip in zip(LABELS, np.reshape(town_points(6, seed=3), (3, 2, 2)), strict=True):
        points = sampled(town.route(trip).coordinates, 80, noise_m=4)
        times = (START + timedelta(seconds=10 * number) for number in range(len(points)))
        rows += [(label, time, round(lon, 6), round(lat, 6)) for time, (lon, lat) in zip(times, points, strict=True)]
    return pd.DataFrame(rows, columns=["trace_id", "time", "lon", "lat"])


@pytest.fixture(scope="module")
def expected(town, fixes):
    return {
        label: (town.match(own[["lon", "lat"]].to_numpy(), own.time).matchings[0].distance_m, 10 * (len(own) - 1))
        for label, own in fixes.groupby("trace_id")
    }


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def summary(path):
    return {
        row["trace_id"]: (float(row["distance_m"]), approx(float(row["elapsed_s"]), abs=0.01)) for row in rows_of(path)
    }


def with_times(fixes, write):
    return fixes.assign(time=fixes.time.map(write))


def as_text(fixes, pattern):
    return with_times(fixes, lambda time: time.strftime(pattern)).to_csv(index=False)


def as_gpx(fixes, track="trk", point="trkpt", segment="trkseg"):
    def points(rows):
        each = (
            f'<{point} lat="{r.lat}" lon="{r.lon}"><name>p</name><time>{r.time.isoformat()}</time></{point}>'
            for r in rows.itertuples()
        )
        return f"<{segment}>{''.join(each)}</{segment}>" if segment else "".join(each)

    tracks = "".join(
        f"<{track}><name>{label}</name>{points(own[:5])}{points(own[:0])}{points(own[5:])}</{track}>"
        for label, own in fixes.groupby("trace_id")
    )
    return f'<gpx xmlns="http://www.topografix.com/GPX/1/1"><metadata><name>x</name></metadata>{tracks}</gpx>'


def as_parquet(frame, **options):
    frame.to_parquet(file := io.BytesIO(), **options)
    return file.getvalue()


def as_points(fixes):
    return geopandas.GeoDataFrame(
        fixes[["trace_id", "time"]], geometry=geopandas.points_from_xy(fixes.lon, fixes.lat), crs=4326
    )


SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
FORMS = {
    "plain.csv": lambda f: f.to_csv(index=False),
    "mixed-by-time.csv": lambda f: f.sort_values("time").to_csv(index=False),
    "newest-first.csv": lambda f: f[::-1].to_csv(index=False),
    "shuffled.csv": lambda f: f.sample(frac=1, random_state=0).to_csv(),
    "european.csv": lambda f: (
        "Fahrten\n\n" + f.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M:%S")
    ).encode("cp1252"),
    "unicode-text.txt": lambda f: f.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "big-endian.csv": lambda f: ("\N{BYTE ORDER MARK}" + f.to_csv(index=False)).encode("utf-16-be"),
    "marked.csv": lambda f: f.to_csv(index=False).replace(",-", ",\N{MINUS SIGN}").encode("utf-8-sig"),
    "other-names.csv": lambda f: f.set_axis(["Vehicle ID", "GPS Time (UTC)", "Longitude", "Latitude"], axis=1).to_csv(
        index_label="id"
    ),
    "offsets.csv": lambda f: with_times(
        f, lambda t: t.astimezone(timezone(timedelta(hours=t.second // 20))).isoformat()
    ).to_csv(index=False),
    "seconds.csv": lambda f: with_times(f, datetime.timestamp).to_csv(index=False),
    "milliseconds.csv": lambda f: with_times(f, lambda t: int(t.timestamp() * 1000)).to_csv(index=False),
    "days.csv": lambda f: with_times(f, lambda t: (t - SPREADSHEET_EPOCH) / timedelta(days=1)).to_csv(index=False),
    "compact.csv": lambda f: as_text(f, "%Y%m%d%H%M%S"),
    "american.csv": lambda f: as_text(f, "%m/%d/%Y %I:%M:%S %p"),
    "british.csv": lambda f: as_text(f, "%d/%m/%y %H:%M:%S"),
    "warehouse.csv": lambda f: as_text(f, "%Y-%m-%d %H:%M:%S UTC"),
    "date-and-time.csv": lambda f: as_text(f.assign(date=f.time.dt.date), "%H:%M:%S"),
    "time-of-day.csv": lambda f: as_text(f, "%H:%M:%S"),
    "drivers.csv": lambda f: f.rename(columns={"trace_id": "driver"}).assign(idle_time=0).to_csv(index_label="id"),
    "tracks.gpx": lambda f: as_gpx(f).encode("utf-8-sig"),
    "routes.GPX": lambda f: as_gpx(f, "rte", "rtept", None).encode("utf-16"),
    "columns.parquet": lambda f: as_parquet(f.astype({"trace_id": "category"})),
    "texts.parquet": lambda f: as_parquet(f.astype(str)),
    "projected.parquet": lambda f: as_parquet(as_points(f).to_crs(32625)),
    "native.geoparquet": lambda f: as_parquet(as_points(f), geometry_encoding="geoarrow"),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_reads_like_a_clean_file(match, fixes, expected, tmp_path, name, monkeypatch):
    for reader in gpx, trace_tables:
        monkeypatch.setattr(reader, "CHUNK_ROWS", 17)
    content = FORMS[name](fixes)
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    status, said = match(name, "-o", "out.csv")
    said = [line for line in said if not line.startswith(f"{name}: traces by")]
    assert (status, said) == (
        0,
        [f"Matched 3 of 3 traces (0 in several parts) and {len(fixes)} of {len(fixes)} points, to out.csv."],
    )
    assert summary(tmp_path / "out.csv") == expected


def test_a_date_that_reads_two_ways_needs_its_format(match, fixes, expected, tmp_path):
    (tmp_path / "in.csv").write_text(as_text(fixes.assign(time=fixes.time - timedelta(days=10)), "%m/%d/%Y %H:%M:%S"))
    status, said = match("in.csv", "-o", "out.csv")
    assert status == 1 and "in '07/03/2026', the day or the month could come first" in said[-1]
    assert match("in.csv", "-o", "out.csv", "--time-format", "%m/%d/%Y %H:%M:%S")[0] == 0
    assert summary(tmp_path / "out.csv") == expected


@pytest.mark.parametrize("ids", [[], ["id"]], ids=["no ids", "numbered rows"])
def test_a_file_without_trace_ids_is_one_trace(match, fixes, expected, tmp_path, ids):
    own = fixes[fixes.trace_id == "007"].assign(id=lambda rows: rows.index)
    own[[*ids, "time", "lon", "lat"]].to_csv(tmp_path / "monday.csv", index=False)
    assert match("monday.csv", "-o", "out.csv")[0] == 0
    assert summary(tmp_path / "out.csv") == {"monday": expected["007"]}


def test_bad_rows_traces_and_files_are_reported_and_stop_nothing(match, fixes, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(feeding, "MAX_TRACE_POINTS", 200)
    rows = 'sea,,0,0\nsea,,0,1\nlone,soon,-30,40\n007,,n/a,40\n007,",-30,40\n' + "long,,-30,40\n" * 201
    (tmp_path / "in.csv").write_text(fixes.to_csv(index=False).replace("\n", "\n" + rows, 1))
    (tmp_path / "page.gpx").write_text("<html><p>Not found</html>")
    status, said = match("in.csv", "page.gpx", "-o", "out.csv")
    assert status == 0 and summary(tmp_path / "out.csv") == expected
    starts = [
        "in.csv: traces by 'trace_id'; times from 'time'.",
        "in.csv, line 4, trace 'lone': 'soon' is not a time.",
        "in.csv, line 5, trace '007': 'n/a' is not a longitude",
        "in.csv, line 6, trace '007': a quote in '007,\",-30,40' is not closed on its line.",
        "page.gpx is left out: it is not well-formed XML",
        "in.csv, trace 'long' is not matched. It has 201 points, and the limit is 200.",
        "in.csv, trace 'sea' is not matched. No point of the trace is near a road.",
        "in.csv, trace 'lone' is not matched. It has fewer than two points",
        "Matched 3 of 6 traces",
    ]
    assert [line[: len(start)] for line, start in zip(said, starts, strict=True)] == starts


def test_a_gpx_file_that_was_cut_short_gives_what_it_has(match, fixes, expected, tmp_path):
    (tmp_path / "cut.gpx").write_text(as_gpx(fixes)[:-12])
    status, said = match("cut.gpx", "-o", "out.csv")
    assert status == 0 and said[0].startswith("cut.gpx is cut short") and summary(tmp_path / "out.csv") == expected


def test_traces_of_one_name_stay_apart(match, fixes, expected, tmp_path):
    fixes.rename(columns={"trace_id": "van"}).assign(trip_no=1).to_csv(tmp_path / "in.csv", index=False)
    for name in "a.gpx", "b.gpx":
        (tmp_path / name).write_text(as_gpx(fixes[fixes.trace_id == "007"]))
    assert match("in.csv", "a.gpx", "b.gpx", "-o", "out.csv")[0] == 0
    by_file = {f"007 ({name}.gpx)": expected["007"] for name in "ab"}
    assert summary(tmp_path / "out.csv") == {f"1 ({van})": each for van, each in expected.items()} | by_file


def test_a_format_holds_for_a_column_of_numbers(match, fixes, expected, tmp_path):
    with_times(fixes, lambda time: int(time.strftime("%Y%m%d%H%M%S"))).to_parquet(tmp_path / "in.parquet")
    assert match("in.parquet", "-o", "out.csv", "--time-format", "%Y%m%d%H%M%S")[0] == 0
    assert summary(tmp_path / "out.csv") == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sea.csv", "-o", "out.csv"], "No trace could be matched"),
        (["sea.csv", "-o", "sea.csv"], "is an input"),
        (["sea.csv", "-o", "out.shp"], "end out.shp in .geojson"),
        (["sea.csv", "-o", "out.csv", "--profile", "boat"], "but no 'boat'"),
        (["sea.csv", "-o", "out.csv", "--time-column", "when"], "there is no column 'when'"),
        (["minutes.csv", "-o", "out.csv"], "the time '08:23.0' has lost its date and hour"),
        (["none.gpx", "-o", "out.csv"], "none.gpx: it cannot be read"),
        (["places.gpx", "-o", "out.csv"], "Waypoints alone have no order"),
    ],
)
def test_a_job_that_fails_says_why_and_leaves_the_output_alone(match, tmp_path, arguments, words):
    files = {"sea.csv": "lon,lat\n0,0\n0,1\n", "out.csv": "earlier", "places.gpx": '<gpx><wpt lat="1" lon="2"/></gpx>'}
    files["minutes.csv"] = "time,lon,lat\n08:23.0,-30,40\n08:38.0,-30,40.001\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, said = match(*arguments)
    assert status == 1 and words in said[-1]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_every_output_has_the_same_lines_and_keeps_text_as_text(match, fixes, tmp_path):
    label = '=1+1 <b>&"\x01'
    split = fixes.assign(time=fixes.time + pd.to_timedelta((fixes.index > 4) * 1000, "s"))
    split.replace({"007": label}).to_csv(tmp_path / "in.csv", index=False)
    for suffix in "csv", "geojson", "parquet", "gpx":
        assert match("in.csv", "-o", f"out.{suffix}")[0] == 0

    frame = geopandas.read_parquet(tmp_path / "out.parquet")
    assert list(frame.trace_id) == [label, label, *LABELS[1:]] and list(frame.first_point) == [0, 5, 0, 0]
    assert frame.warnings[1].startswith("The trace is split before points[5]: 1,010 s pass")
    features = json.loads((tmp_path / "out.geojson").read_text())["features"]
    assert [feature["properties"] for feature in features] == frame.drop(columns="geometry").to_dict("records")
    assert [shapely.geometry.shape(feature["geometry"]) for feature in features] == list(frame.geometry)
    rows = rows_of(tmp_path / "out.csv")
    assert rows[0]["trace_id"] == "'" + label
    assert [shapely.from_wkt(row["geometry"]) for row in rows] == list(frame.geometry)
    tracks = ElementTree.parse(tmp_path / "out.gpx").getroot()
    assert tracks.findtext("{*}trk/{*}name") == label.replace("\x01", " ")
    lines = [[(float(at.get("lon")), float(at.get("lat"))) for at in part] for part in tracks.iterfind("*/{*}trkseg")]
    assert (len(tracks), list(map(shapely.LineString, lines))) == (3, list(frame.geometry))


@pytest.mark.parametrize("flags", [[], ["--details"]])
def test_gpx_has_the_heights_that_the_library_gives(match, fixes, town, tmp_path, flags):
    own = fixes[fixes.trace_id == "007"]
    own.to_csv(tmp_path / "in.csv", index=False)
    assert match("in.csv", "-o", "out.gpx", *flags)[0] == 0
    (matching,) = town.match(own[["lon", "lat"]].to_numpy(), own.time, elevation=True).matchings
    points = ElementTree.parse(tmp_path / "out.gpx").iterfind(".//{*}trkpt")
    heights = {(float(at.get("lon")), float(at.get("lat"))): float(at.findtext("{*}ele")) for at in points}
    assert heights == dict(zip(map(tuple, matching.coordinates.tolist()), matching.elevations_m, strict=True))


def test_details_give_a_row_for_each_stretch(match, fixes, expected, tmp_path):
    fixes.to_csv(tmp_path / "in.csv", index=False)
    assert match("in.csv", "-o", "out.parquet", "--details")[0] == 0
    frame = geopandas.read_parquet(tmp_path / "out.parquet")
    assert frame.groupby("trace_id").distance_m.sum().to_dict() == approx(
        {key: each[0] for key, each in expected.items()}
    )
    assert list(frame.to_crs(32625).length) == approx(list(frame.distance_m), rel=0.01, abs=0.1)


def test_a_column_of_accuracies_widens_the_search(match, fixes, tmp_path):
    own = fixes[fixes.trace_id == "007"].copy()
    own.loc[0, ["lon", "lat"]] += 0.0006
    for name, accuracy in ("sure.csv", 3), ("unsure.csv", 80):
        own.assign(accuracy=accuracy).to_csv(tmp_path / name, index=False)
    assert match("sure.csv", "unsure.csv", "-o", "out.csv")[0] == 0
    assert [row["first_point"] for row in rows_of(tmp_path / "out.csv")] == ["1", "0"]


def test_processes_write_what_threads_do(match, fixes, tmp_path, town_directory, monkeypatch):
    copies = range(workers.MIN_POINTS_FOR_PROCESSES // len(fixes) + 1)
    pd.concat(fixes.assign(trace_id=fixes.trace_id + str(copy)) for copy in copies).to_parquet(tmp_path / "in.parquet")
    arguments = ["match", town_directory, "in.parquet", "-o", "processes.csv"]
    subprocess.run([sys.executable, "-m", "roadstar_cli", *arguments], check=True, cwd=tmp_path)
    monkeypatch.setattr(workers, "MIN_POINTS_FOR_PROCESSES", 10**9)
    assert match("in.parquet", "-o", "threads.csv")[0] == 0
    assert (tmp_path / "processes.csv").read_bytes() == (tmp_path / "threads.csv").read_bytes()
