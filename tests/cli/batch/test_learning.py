"""`roadstar learn`, on rides whose true speeds are known, and on real ones."""

import os
import re
import subprocess
import sys
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchmarks.arrival_times import HOURS, direct_rides
from roadstar import Router
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.town import write_town
from tests.support.traces import sampled
from tests.support.trips import town_points

pytestmark = pytest.mark.slow

MONDAY = datetime(2027, 3, 1)
SLOWNESS = {3: 1.0, 8: 1.6}  # by local hour
TOWN_OFFSET = timedelta(hours=-2)


@pytest.fixture
def learn(run_command):
    return partial(run_command, "learn")


@pytest.fixture(scope="module")
def rides(town):
    """In local time. Each moves at an even speed."""
    rows = []
    for number, trip in enumerate(np.reshape(town_points(160, seed=5), (-1, 2, 2))):
        hour, route = list(SLOWNESS)[number % 2], town.route(trip)
        points = sampled(route.coordinates, 100, noise_m=3, seed=number)
        seconds = np.linspace(0, route.duration_s * SLOWNESS[hour], len(points))
        start = MONDAY + timedelta(hours=hour, seconds=20 * number)
        rows += [(number, start + timedelta(seconds=at), *point) for at, point in zip(seconds, points, strict=True)]
    return pd.DataFrame(rows, columns=["trace_id", "time", "lon", "lat"])


def factors_of_all(path):
    rows = pd.read_csv(path).query("road_class == 'all'")
    return dict(zip(rows.hour.fillna(-1), rows.factor, strict=True))


def test_what_is_learnt_predicts_other_rides(learn, rides, town, tmp_path):
    rides.to_csv(tmp_path / "rides.csv", index=False)
    assert learn("rides.csv", "-o", "speeds.csv")[0] == 0
    write_town(tmp_path / "town.osm")
    learnt = Router.open(build(tmp_path / "town.osm", tmp_path / "graph", typical_speeds=tmp_path / "speeds.csv"))
    for hour, slowness in SLOWNESS.items():
        ratios = [
            learnt.route(trip, depart_at=MONDAY + timedelta(days=2, hours=hour)).duration_s
            / town.route(trip).duration_s
            for trip in np.reshape(town_points(40, seed=6), (-1, 2, 2))
        ]
        assert np.median(ratios) == approx(slowness, rel=0.06)


def test_the_report_has_the_hours_and_the_errors(rides, town_directory, tmp_path):
    rides.to_parquet(tmp_path / "rides.parquet")
    report = run_learn(town_directory, tmp_path / "rides.parquet", tmp_path / "speeds.csv")
    assert "Evidence for Mo 03:00-04:00,08:00-09:00" in report
    assert re.search(r"No evidence for .*Sa-Su 00:00-24:00", report)
    before, after = map(float, re.findall(r"mean error ([\d.]+)%", report))
    assert before > 15 and after < 5


def test_times_with_an_offset_and_parked_time_make_no_difference(learn, rides, tmp_path):
    in_utc = rides.assign(time=(rides.time - TOWN_OFFSET).dt.tz_localize("UTC"))
    named_utc = rides.assign(time=rides.time - TOWN_OFFSET).rename(columns={"time": "timestamp_utc"})
    last = rides.groupby("trace_id").tail(1)
    waits = [last.assign(time=last.time + timedelta(seconds=seconds)) for seconds in range(20, 900, 20)]
    factors = []
    for table in (rides, in_utc, named_utc, pd.concat([rides, *waits])):
        table.to_csv(tmp_path / "rides.csv", index=False)
        learn("rides.csv", "-o", "speeds.csv")
        factors.append(factors_of_all(tmp_path / "speeds.csv"))
    assert factors[0][8] < 0.7 * factors[0][3]
    assert factors[0] == factors[1] == factors[2] and factors[3] == approx(factors[0], rel=0.03)


@pytest.mark.parametrize(
    ("name", "is_utc"),
    [("utcTime", True), ("Time (UTC+00:00)", True), ("Time (UTC-2)", False), ("dutch_time", False)],
)
def test_only_a_column_named_for_utc_itself_is_in_utc(learn, rides, tmp_path, name, is_utc):
    named = rides.assign(time=rides.time - TOWN_OFFSET * is_utc).rename(columns={"time": name})
    factors = []
    for table, column in [(rides, "time"), (named, name)]:
        table.to_csv(tmp_path / "rides.csv", index=False)
        learn("rides.csv", "-o", "speeds.csv", "--time-column", column)
        factors.append(factors_of_all(tmp_path / "speeds.csv"))
    assert factors[0] == factors[1]


def test_one_ride_is_enough_for_a_file_but_not_for_an_error(rides, town_directory, tmp_path):
    rides.query("trace_id == 1").to_csv(tmp_path / "ride.csv", index=False)
    assert "too few direct rides" in run_learn(town_directory, tmp_path / "ride.csv", tmp_path / "speeds.csv")
    assert factors_of_all(tmp_path / "speeds.csv")[8] < 0.8


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda rides: rides.drop(columns="time"), "it has no times"),
        (lambda rides: rides.assign(time=rides.time.dt.strftime("%H:%M:%S")), "no date"),
        (lambda rides: rides.assign(time=rides.time.dt.strftime("%d/%m/%Y %H:%M:%S")), "--time-format"),
        (lambda rides: rides.assign(lon=rides.lon + 1), "No trace shows a ride"),
    ],
)
def test_traces_that_tell_nothing_are_refused_and_the_earlier_file_stays(learn, rides, tmp_path, spoil, cause):
    spoil(rides.query("trace_id < 3")).to_csv(tmp_path / "rides.csv", index=False)
    (tmp_path / "speeds.csv").write_text("earlier")
    status, said = learn("rides.csv", "-o", "speeds.csv")
    assert status and cause in said[-1]
    assert (tmp_path / "speeds.csv").read_text() == "earlier"


def test_half_of_porto_s_taxis_predict_the_others(real_maps, tmp_path):
    if "ROADSTAR_TEST_TRACES" not in os.environ:
        pytest.skip("ROADSTAR_TEST_TRACES does not name a folder of traces")
    taxis = pd.read_csv(Path(os.environ["ROADSTAR_TEST_TRACES"], "porto-taxis.csv"))
    taxis[taxis.trace_id % 2 == 0].to_csv(tmp_path / "half.csv", index=False)
    build_porto = partial(build, real_maps / "porto.osm.pbf", tmp_path / "graph", metrics="time", landmarks=0)
    run_learn(build_porto(), tmp_path / "half.csv", tmp_path / "speeds.csv")
    router = Router.open(build_porto(typical_speeds=tmp_path / "speeds.csv"))

    results = direct_rides(router, taxis[taxis.trace_id % 2 == 1])
    assert len(results) > 200 and (results.after - 1).abs().mean() <= 0.21
    for hours in HOURS.values():
        assert 0.9 <= results.after[results.hour.isin(hours)].median() <= 1.1


def run_learn(directory, traces, output):
    command = [sys.executable, "-m", "roadstar_cli", "learn", directory, traces, "-o", output]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
