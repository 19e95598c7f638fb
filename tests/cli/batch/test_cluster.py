"""A real scheduler and real workers, each a process of its own on the loopback interface."""

import json
import socket
import subprocess
import sys
import time
from itertools import pairwise

import distributed
import pytest

from roadstar_cli.batch import cluster
from roadstar_cli.batch.errors import BatchError
from roadstar_cli.batch.routes import command as routes
from roadstar_cli.batch.table.blocks import Tiling
from roadstar_cli.batch.traces import feeding
from tests.support.traces import sampled
from tests.support.trips import town_points

pytestmark = pytest.mark.slow

SMALL_BLOCKS = Tiling(20, 30, 500)


def unwatched(cells):
    pass


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, self.address = folder, {}, None

    def start(self, name, program, *arguments):
        command = sys.executable, "-m", f"distributed.cli.dask_{program}", "--host", "127.0.0.1", "--no-dashboard"
        with (self.folder / f"{name}.log").open("w") as log:
            self.processes[name] = subprocess.Popen([*command, *arguments], cwd=self.folder, stdout=log, stderr=log)

    def start_scheduler(self):
        file, deadline = self.folder / "scheduler.json", time.monotonic() + 60
        self.start(
            "scheduler", "scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file
        )
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert time.monotonic() < deadline, (self.folder / "scheduler.log").read_text()
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start_workers(self, *names):
        for name in names:
            flags = "--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0", "--name", name
            self.start(name, "worker", self.address, *flags, "--local-directory", self.folder)
        with self.client() as client:
            client.wait_for_workers(len(names), timeout=60)

    def client(self):
        return distributed.Client(self.address, set_as_default=False)

    def kill(self, name):
        self.processes[name].kill()
        self.processes[name].wait()


@pytest.fixture
def dask(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("dask"))
    try:
        started.start_scheduler()
        yield started
    finally:
        for name in started.processes:
            started.kill(name)


def test_the_table_is_identical_though_a_worker_is_killed_in_mid_job(dask, job, tmp_path):
    work, in_flight = job(200, 150, SMALL_BLOCKS), []
    dask.start_workers("first", "second")

    with dask.client() as client:

        def kill_a_worker_that_holds_blocks(cells):
            in_flight.append(client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
            holders = [address for address, keys in client.has_what().items() if keys]
            if holders and len(client.nthreads()) == 2 and not killed_at:
                dask.kill(client.scheduler_info()["workers"][holders[0]]["name"])
                killed_at.append(len(in_flight))

        killed_at = []
        work.write(tmp_path / "cluster.csv", dask.address, kill_a_worker_that_holds_blocks)
        assert len(client.nthreads()) == 1
    assert killed_at[0] < len(in_flight) / 2
    assert 0 < max(in_flight) <= 15  # of 50 blocks

    work.write(tmp_path / "cluster.parquet", dask.address, unwatched)
    for suffix in "csv", "parquet":
        work.write(tmp_path / f"local.{suffix}", None, unwatched)
        assert (tmp_path / f"cluster.{suffix}").read_bytes() == (tmp_path / f"local.{suffix}").read_bytes()


def test_traces_are_matched_as_on_this_machine(dask, run_command, town, tmp_path, monkeypatch):
    monkeypatch.setattr(feeding, "POINTS_PER_TASK", 50)
    lines = (town.route(trip).coordinates for trip in pairwise(town_points(12)))
    rows = (f"{number},{lon},{lat}\n" for number, line in enumerate(lines) for lon, lat in sampled(line, 50, 5))
    (tmp_path / "in.csv").write_text("trace_id,lon,lat\n" + "".join(rows))
    dask.start_workers("only")
    assert run_command("match", "in.csv", "-o", "cluster.parquet", "--scheduler", dask.address)[0] == 0
    assert run_command("match", "in.csv", "-o", "local.parquet")[0] == 0
    assert (tmp_path / "cluster.parquet").read_bytes() == (tmp_path / "local.parquet").read_bytes()


def test_pairs_are_routed_as_on_this_machine(dask, run_command, town, tmp_path, monkeypatch):
    monkeypatch.setattr(routes, "PAIRS_PER_TASK", 3)
    points = town_points(12)
    rows = (",".join(map(str, [*origin, *destination])) for origin, destination in pairwise([*points, (0, 0)]))
    (tmp_path / "in.csv").write_text("\n".join(["lon1,lat1,lon2,lat2", *rows]))
    dask.start_workers("only")
    status, said = run_command("routes", "in.csv", "-o", "cluster.csv", "--scheduler", dask.address)
    assert status == 0 and said[0].startswith("in.csv, line 13") and said[1].startswith("Wrote 11 routes")
    assert run_command("routes", "in.csv", "-o", "local.csv")[0] == 0
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()

    with dask.client() as client:  # A router goes to the workers as any other argument does.
        assert client.submit(town.route, points[:2]).result().duration_s == town.route(points[:2]).duration_s


def test_each_fault_of_a_cluster_is_named(dask, job, draw, tmp_path, monkeypatch):
    def fails(message, advance=unwatched, **where):
        with pytest.raises(BatchError, match=message):
            job(200, 150, SMALL_BLOCKS, **where).write(tmp_path / "out.csv", dask.address, advance)
        assert not (tmp_path / "out.csv").exists()

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "WAIT_FOR_WORKERS_S", 0.1)
        fails("no workers")
    dask.start_workers("only")
    fails(r"worker at tcp://127\.0\.0\.1:\d+ cannot open the graph: .* does not exist", directory=tmp_path / "absent")
    fails("There is a different build", directory=draw("a---b", ["ab"]).directory)
    monkeypatch.setattr(cluster, "CONNECT_WITHIN_S", 2)
    fails("scheduler .* was lost", lambda cells: dask.kill("scheduler"))


def test_a_scheduler_that_cannot_be_reached_is_named(job, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_WITHIN_S", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(BatchError, match=f"{address}' cannot be reached"):
            job(2, 2, SMALL_BLOCKS).write(tmp_path / "out.csv", address, unwatched)


def test_a_malformed_address_is_named(job, tmp_path):
    with pytest.raises(BatchError, match="missing port"):
        job(2, 2, SMALL_BLOCKS).write(tmp_path / "out.csv", "127.0.0.1", unwatched)
