"""Heights beside the `ele` tags of mountain passes, and what they add to a build: `heights ELEVATION MAP...`."""

import sys
from pathlib import Path

import numpy as np
import osmium

from benchmarks.measure import run_measured
from benchmarks.reporting import report
from benchmarks.setting import ROADSTAR, each_map, graph_folder
from roadstar.storage.graph import Graph
from roadstar.storage.reading import open_graph
from roadstar_preprocessing.profiles.values import size_m


def errors_at_passes(map_file: Path, graph: Graph) -> list[float]:
    assert graph.elevation
    height_of = dict(zip(graph.roads.points.node_id.tolist(), graph.elevation.height.tolist(), strict=True))
    passes = osmium.FileProcessor(map_file, osmium.osm.NODE).with_filter(osmium.filter.KeyFilter("mountain_pass"))
    signed = ((node.id, size_m(node.tags.get("ele", ""))) for node in passes)
    return [height_of[node] - metres for node, metres in signed if metres and node in height_of]


if __name__ == "__main__":
    elevation = sys.argv.pop(1)
    for path, work in each_map(__doc__):
        folder = graph_folder(path, work, "hills")
        build = *ROADSTAR, "build", path, "-o", folder, "--profile", "foot"
        flat, flat_edges = run_measured(*build), open_graph(folder).manifest.profiles["foot"].edges
        hilly, opened = run_measured(*build, "--elevation", elevation), open_graph(folder)
        report("seconds more to build for walkers", hilly.seconds - flat.seconds, note=f"{flat.seconds:.1f} s without")
        report("% more edges", 100 * (opened.manifest.profiles["foot"].edges / flat_edges - 1))
        if errors := errors_at_passes(path, opened):
            report("metres off at a pass, median", float(np.median(np.abs(errors))), note=f"{len(errors)} passes")
            report("the most", float(np.abs(errors).max()))
