import logging
import signal
import sys

import numpy as np
import pytest

from roadstar.engine import Engine
from roadstar_cli.batch.readers.columns import Columns
from roadstar_cli.batch.readers.points import read_points
from roadstar_cli.batch.table.job import TableJob
from roadstar_cli.main import main


@pytest.fixture
def run_command(monkeypatch, capsys, caplog, tmp_path, town_directory):
    """Runs a command on the demo town; gives its exit status and what it said."""

    def run(command, *arguments):
        monkeypatch.setattr(sys, "argv", ["roadstar", command, str(town_directory), *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, [*caplog.messages, *capsys.readouterr().err.splitlines()]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging, "basicConfig", lambda **options: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    return run


@pytest.fixture
def scatter(tmp_path, town):
    """Writes a CSV file of random points in the demo town, and reads it."""

    def scatter(name, count):
        west, south, east, north = town.bounds
        points = np.random.default_rng(count).uniform((west, south), (east, north), (count, 2))
        path = tmp_path / f"{name}.csv"
        path.write_text("id,lon,lat\n" + "".join(f"{name}{n},{lon},{lat}\n" for n, (lon, lat) in enumerate(points)))
        return read_points(path, Columns())

    return scatter


@pytest.fixture
def job(town_directory, scatter):
    def job(origins, destinations, tiling, directory=town_directory):
        points = scatter("o", origins), scatter("d", destinations)
        return TableJob(directory, Engine.open(town_directory), *points, {"radius_m": 5000}, tiling)

    return job
