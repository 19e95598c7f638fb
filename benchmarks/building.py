"""The car build, in time, memory and size, beside both of OSRM's pipelines. A country is built the lean way alone."""

from pathlib import Path

import requests

from benchmarks.measure import folder_bytes, run_measured, seconds_each
from benchmarks.peers import osrm
from benchmarks.reporting import report, report_race
from benchmarks.servers import private_megabytes, roadstar_command, running
from benchmarks.setting import ROADSTAR, build_graph, each_map, graph_folder, routable_trips
from roadstar import Router
from roadstar.storage.manifest import read_manifest

COUNTRY_BYTES = 200_000_000  # of a map file. OSRM would take hours.
LARGE_JUNCTIONS = 1_000_000  # From here on, the interpreter's own memory matters little.
LEAN = ("--metrics", "time", "--landmarks", "0")
CHECKED_TRIPS = 20


def compile_kernels(map_file: Path, work: Path) -> None:
    """That happens once for a machine, not once for a map."""
    build_graph(map_file, work)
    with running(roadstar_command(graph_folder(map_file, work), "--workers", "2"), pinned=False):
        pass


def measure_build(name: str, map_file: Path, folder: Path, *flags: str, max_bytes: int) -> float:
    ours = run_measured(*ROADSTAR, "build", map_file, "-o", folder, *flags)
    junctions, size = read_manifest(folder).profiles["car"].junctions, folder_bytes(folder.rglob("*"))
    private, private_target = ours.peak_private_bytes, 800 if junctions >= LARGE_JUNCTIONS else None
    report(
        f"{name} build, s", ours.seconds, note=f"{junctions:,} junctions, {ours.cpu_seconds / ours.seconds:.2f} cores"
    )
    note = f"{private / 1e9:.2f} GB; {ours.peak_bytes / 1e9:.2f} GB with mapped files"
    report("  peak private memory, bytes a junction", private / junctions, at_most=private_target, note=note)
    report("  graph, bytes a junction", size / junctions, at_most=max_bytes, note=f"{size / 1e9:.2f} GB")
    return ours.seconds


def check_served_routes(folder: Path) -> None:
    trips = routable_trips(folder, 1000)
    report("Router.route, µs", seconds_each(Router.open(folder).route, trips, 3) * 1e6)
    with running(roadstar_command(folder), pinned=False, ROADSTAR_MAX_SETTLED=str(2**40)) as server:
        report("ready to serve, s", server.seconds_to_start, note=f"{private_megabytes(server.process.pid):.0f} MB")

        def cost(trip: object, algorithm: str) -> float:
            reply = requests.post(f"{server.url}/v1/route", json={"points": trip, "algorithm": algorithm})
            return reply.json()["cost"]

        equal = sum(cost(trip, "auto") == cost(trip, "dijkstra") for trip in trips[:CHECKED_TRIPS])
        report("served routes that cost what Dijkstra's do", equal, at_least=CHECKED_TRIPS)


if __name__ == "__main__":
    for number, (path, work) in enumerate(each_map(__doc__)):
        is_country = path.stat().st_size > COUNTRY_BYTES
        if number == 0 and not is_country:
            compile_kernels(path, work)
        lean_folder = graph_folder(path, work, "lean")
        measure_build("lean", path, lean_folder, *LEAN, max_bytes=700)
        check_served_routes(lean_folder)
        if not is_country:
            seconds = measure_build("default", path, graph_folder(path, work), max_bytes=1200)
            for algorithm, target in (("MLD", None), ("CH", 5)):
                _, theirs = osrm.prepare(path, work, algorithm=algorithm)
                report_race("build", seconds, f"OSRM {algorithm}", theirs.seconds, at_least=target)
                report("  its peak memory, GB", theirs.peak_bytes / 1e9)
