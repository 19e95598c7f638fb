"""The car build, in time, memory and size, beside osrm-extract and osrm-contract."""

from pathlib import Path

from benchmarks.measure import folder_bytes, seconds_each
from benchmarks.peers import osrm
from benchmarks.reporting import report, report_race
from benchmarks.servers import roadstar_command, running
from benchmarks.setting import build_graph, each_map, graph_folder, routable_trips
from roadstar import Router
from roadstar.storage.manifest import read_manifest

TOO_LARGE_FOR_OSRM = 3_000_000  # junctions; it would take hours
COUNTRY = range(900_000, 1_300_000)  # the size that the targets for memory and disk are set for


def compile_kernels(map_file: Path, work: Path) -> None:
    """That happens once for a machine, not once for a map."""
    build_graph(map_file, work)
    with running(roadstar_command(graph_folder(map_file, work))):
        pass


def measure(map_file: Path, work: Path) -> None:
    ours, folder = build_graph(map_file, work), graph_folder(map_file, work)
    junctions, size = read_manifest(folder).profiles["car"].junctions, folder_bytes(folder.rglob("*"))
    size_target, memory_target = (1.6, 1) if junctions in COUNTRY else (None, None)
    report("junctions", junctions)
    report("build, s", ours.seconds, note=f"{ours.seconds / junctions * 1e6:.0f} µs a junction")
    report("peak memory, GB", ours.peak_bytes / 1e9, note=f"{ours.peak_bytes / junctions:,.0f} bytes a junction")
    report("graph, GB", size / 1e9, at_most=size_target, note=f"{size / junctions:,.0f} bytes a junction")
    report("Router.route, µs", seconds_each(Router.open(folder).route, routable_trips(folder, 1000), 3) * 1e6)
    with running(roadstar_command(folder), pinned=False) as server:
        report("ready to serve, s", server.seconds_to_start, at_most=2)
    if junctions < TOO_LARGE_FOR_OSRM:
        _, theirs = osrm.prepare(map_file, work)
        report_race("build", ours.seconds, "OSRM", theirs.seconds, at_least=5)
        note = f"OSRM {theirs.peak_bytes / 1e9:.2f} GB"
        report("memory over OSRM's", ours.peak_bytes / theirs.peak_bytes, at_most=memory_target, note=note)


if __name__ == "__main__":
    for number, (path, work) in enumerate(each_map(__doc__)):
        if number == 0:
            compile_kernels(path, work)
        measure(path, work)
