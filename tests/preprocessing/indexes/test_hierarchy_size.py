"""Any order gives exact routes, so only these tests notice a bad one. It would make every query slow."""

from itertools import pairwise

import numpy as np

from roadstar.storage.reading import open_graph
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.sketch import Sketch

STREET = {"highway": "residential"}


def add_grid(sketch, side, east_m=0):
    nodes = [[sketch.node(east_m + 100 * x, 100 * y) for x in range(side)] for y in range(side)]
    for line in [*nodes, *zip(*nodes, strict=True)]:
        sketch.way(line, STREET)
    return nodes


def built(sketch, folder):
    sketch.save(folder / "map.osm")
    return open_graph(build(folder / "map.osm", folder / "graph", landmarks=0))


def ways_from_the_top(graph):
    profile = graph.profiles["car"]
    edges = profile.network.vertices.dart[profile.topology.tree.vertex[::-1]] // 2
    return graph.roads.ways.id[profile.network.edges.way[edges]].tolist()


def sizes(profile):
    """For each vertex: its ancestors, which a query visits; its arcs when contracted; and its shortcuts by time."""
    parent = profile.topology.tree.parent.tolist()
    depth = [0] * len(parent)
    for rank in reversed(range(len(parent))):
        depth[rank] = 1 + (depth[parent[rank]] if parent[rank] >= 0 else 0)
    shortcuts = profile.metrics["time"].shortcuts.arcs
    return np.mean(depth), len(profile.customiser.network().chordal.higher) / len(parent), len(shortcuts) / len(parent)


def test_two_towns_are_cut_at_their_bridges_though_these_are_off_centre(tmp_path):
    sketch = Sketch(10, 50)
    west, east = add_grid(sketch, 12), add_grid(sketch, 9, east_m=1300)
    bridges = [sketch.way([west[row][-1], east[row][0]], STREET) for row in (1, 7)]
    assert sorted(ways_from_the_top(built(sketch, tmp_path))[:4]) == sorted(2 * bridges)


def test_a_grid_is_cut_straight_across(tmp_path):
    sketch, side = Sketch(10, 50), 24
    add_grid(sketch, side)
    tree = built(sketch, tmp_path).profiles["car"].topology.tree
    children = np.bincount(tree.parent[tree.parent >= 0])
    top_separator = len(tree.parent) - np.flatnonzero(children > 1).max()
    assert top_separator == 2 * side  # Each edge that is cut has two vertices.


def test_a_long_road_is_halved_again_and_again(tmp_path):
    sketch = Sketch(10, 50)
    for ends in pairwise([sketch.node(50 * step, 0) for step in range(513)]):
        sketch.way(ends, STREET)
    ancestors, _, _ = sizes(built(sketch, tmp_path).profiles["car"])
    assert ancestors <= 2 * np.log2(512)


def test_the_hierarchy_of_the_demo_town_is_small(town_directory):
    """Here and below, each ceiling is about a tenth above what inertial flow gives."""
    np.testing.assert_array_less(sizes(open_graph(town_directory).profiles["car"]), [158, 17.7, 14.1])


def test_the_hierarchy_of_a_city_is_small(real_maps, tmp_path):
    graph = open_graph(build(real_maps / "porto.osm.pbf", tmp_path, landmarks=0))
    np.testing.assert_array_less(sizes(graph.profiles["car"]), [244, 9.0, 7.3])
