"""`kill -9`, and a full disk, at each stage of a build: does the earlier graph stay whole?

The disk is a small tmpfs, so this needs root.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.reporting import report
from benchmarks.setting import each_map
from roadstar import GraphError
from roadstar.storage.reading import open_graph
from roadstar_preprocessing import Progress, build

# A build that fills the disk, or is killed a moment into the stage, when it reaches the stage with this number.
SABOTAGED_BUILD = """
import os, signal, sys, threading
from roadstar_preprocessing import Progress, build

map_file, folder, how, fatal_stage = sys.argv[1:]

class Saboteur(Progress):
    stages = 0

    def stage(self, name):
        if self.stages == int(fatal_stage) and how == "kill":
            threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGKILL)).start()
        if self.stages == int(fatal_stage) and how == "fill":
            with open(f"{folder}/../ballast", "wb") as ballast:
                disk = os.statvfs(folder)
                os.posix_fallocate(ballast.fileno(), 0, disk.f_bavail * disk.f_frsize)
        self.stages += 1

build(map_file, folder, progress=Saboteur())
"""


class StageCounter(Progress):
    stages = 0

    def stage(self, name: str) -> None:
        self.stages += 1


def survives(map_file: Path, folder: Path, how: str, stage: int) -> bool:
    earlier = open_graph(folder).manifest.folder
    result = subprocess.run(
        [sys.executable, "-c", SABOTAGED_BUILD, map_file, folder, how, str(stage)], capture_output=True, text=True
    )
    folder.with_name("ballast").unlink(missing_ok=True)
    try:
        is_earlier = open_graph(folder, checksums=True).manifest.folder == earlier
    except GraphError:
        return False
    if how == "kill":  # In the last stage the kill may land just after the commit, which leaves the new graph whole.
        return result.returncode == -9
    return is_earlier and "No space left on device" in result.stderr.splitlines()[-1]


if __name__ == "__main__":
    for path, _ in each_map(__doc__):
        with tempfile.TemporaryDirectory() as disk:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", disk], check=True)
            try:
                graph = Path(disk, "graph")
                build(path, graph, progress=(counter := StageCounter()))
                for way in ("kill", "fill"):
                    whole = sum(survives(path, graph, way, number) for number in range(counter.stages))
                    report(f"{way}: stages after which the graph was whole", whole, at_least=counter.stages)
                build(path, graph)
                report("build folders left after one good build", len(list(graph.glob("build-*"))), at_most=1)
            finally:
                subprocess.run(["umount", "--lazy", disk], check=True)
