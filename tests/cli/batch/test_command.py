import csv
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from tests.support.live_server import eventually


@pytest.fixture
def roadstar(run_command):
    return partial(run_command, "table")


def written(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--profile foot", {"profile": "foot"}),
        ("--depart-at 2027-03-01T08:00", {"depart_at": "2027-03-01T08:00"}),
        ("--arrive-by 2027-03-01T08:00", {"arrive_by": "2027-03-01T08:00"}),
        ("--metric distance", {"metric": "distance"}),
        ("--avoid toll,motorway --avoid ferry", {"avoid": {"classes": ["toll", "motorway", "ferry"]}}),
    ],
)
def test_options_reach_the_engine(roadstar, scatter, town, tmp_path, flags, options):
    points = scatter("p", 30).locations
    assert roadstar("p.csv", "-o", "out.csv", "--radius-m", "5000", *flags.split())[0] == 0
    durations = [float(row["duration_s"] or "nan") for row in written(tmp_path / "out.csv")]
    np.testing.assert_array_equal(durations, town.table(points, radius_m=5000, **options).durations_s.ravel())
    assert not np.array_equal(durations, town.table(points, radius_m=5000).durations_s.ravel(), equal_nan=True)


def test_points_that_move_are_reported_unless_they_are_served(roadstar, town, tmp_path):
    on_motorway = next(line for *_, line in town.to_networkx().edges(data=True) if line["highway"] == "motorway")
    middle = on_motorway["geometry"].interpolate(0.5, normalized=True)
    (tmp_path / "p.csv").write_text(f"id,lon,lat\ndepot,-30,40\nbreakdown,{middle.x},{middle.y}\n")
    flags = "p.csv", "-o", "out.csv", "--avoid", "motorway"
    assert not any("moved" in line for line in roadstar(*flags, "--except-for-stops")[1])
    (told,) = [line for line in roadstar(*flags)[1] if "moved" in line]
    assert told.startswith(
        "p.csv, line 3, id 'breakdown': it lies on a road that is closed by the avoided class motorway."
    )


def test_rows_at_fault_are_reported_and_left_empty(roadstar, town, tmp_path):
    lon, lat = town.nearest(town.bounds[:2], radius_m=None)[0].location
    (tmp_path / "p.csv").write_text(f"id,lon,lat\na,{lon},{lat}\nb,{lat},{lon}\nc,100,-60\nd,,\na,{lon},{lat}\n")
    status, said = roadstar("p.csv", "-o", "out.csv")
    assert status == 0
    assert said[-5:] == [
        f"p.csv, line 3, id 'b': ({lat}, {lon}) has no usable car road within 1,000 m. "
        "Longitude and latitude look swapped.",
        "p.csv, line 4, id 'c': (100.0, -60.0) has no usable car road within 1,000 m.",
        "p.csv, line 5, id 'd': the longitude is missing.",
        "p.csv, line 6, id 'a': line 2 has the same id.",
        "Wrote 5 x 5 cells to out.csv. Points left without routes: 3.",
    ]
    rows = written(tmp_path / "out.csv")
    assert [number for number, row in enumerate(rows) if row["duration_s"]] == [0, 4, 20, 24]


def test_each_file_can_have_its_own_column_names(roadstar, scatter, tmp_path):
    for name in "depot", "shop":
        path = scatter(name, 1).path
        path.write_text(path.read_text().replace("id,lon", f"{name},east"))
    flags = "--id-column depot --id-column shop --lon-column east --radius-m 5000"
    assert roadstar("depot.csv", "shop.csv", "-o", "out.csv", *flags.split())[0] == 0
    assert [(row["origin"], row["destination"]) for row in written(tmp_path / "out.csv")] == [("depot0", "shop0")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv -o out.csv", "absent.csv: it cannot be read: No such file"),
        ("p.csv -o out.xlsx", "in .csv or .parquet"),
        ("p.csv -o p.csv", "is an input"),
        ("p.csv -o absent/out.csv", "cannot be written: No such file"),
        ("p.csv -o out.csv --avoid hills", "avoid.classes[0]"),
        ("p.csv -o out.csv --profile boat", "no 'boat'"),
        ("p.csv -o out.csv --radius-m 0", "No point of p.csv can be used"),
        ("p.csv -o out.csv --id-column a --id-column b", "once for each file"),
        ("p.csv -o out.csv --scheduler 127.0.0.1:1", "pip install 'roadstar[dask]'"),
    ],
)
def test_a_mistake_ends_in_one_line_and_writes_nothing(roadstar, scatter, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "roadstar_cli.batch.cluster", raising=False)
    scatter("p", 5)
    status, said = roadstar(*arguments.split())
    assert status == 1
    assert said[-1].startswith("roadstar: ") and message in said[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["p.csv"]


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_job_that_is_stopped_leaves_nothing_behind(town_directory, scatter, tmp_path, number):
    scatter("p", 20_000)
    command = [sys.executable, "-m", "roadstar_cli", "table", town_directory, "p.csv", "-o", "out.csv"]
    with subprocess.Popen(
        [*command, "--radius-m", "5000"], cwd=tmp_path, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as job:
        eventually(lambda: list(tmp_path.glob("*/*")), seconds=60)
        job.send_signal(number)
    assert job.returncode != 0
    assert [path.name for path in tmp_path.iterdir()] == ["p.csv"]
