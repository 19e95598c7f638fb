import re

import pytest
from pytest import approx

from roadstar import NoRouteError, Router
from roadstar.storage.manifest import read_manifest
from roadstar_preprocessing import build
from roadstar_preprocessing.demo.sketch import Sketch
from tests.support.drawn_map import ONEWAY

ROAD = {"highway": "residential"}


def open_sketch(sketch, folder):
    sketch.save(folder / "map.osm")
    build(folder / "map.osm", folder / "graph")
    return Router.open(folder / "graph")


def test_a_closed_way_is_travelled_in_the_right_direction(draw):
    town = draw("e---a---b\n    |   |\n    d---c", {"ea": {}, "abcda": {"junction": "roundabout"}})
    assert (town.route("e", "d"), town.route("b", "e")) == ("eabcd", "bcdae")


def test_parallel_ways_stay_apart(draw):
    town = draw("a-------b", {"ab": {"maxspeed": "20"}, "ba": {"maxspeed": "80"} | ONEWAY})
    assert town.trip("a", "b").duration_s == approx(4 * town.trip("b", "a").duration_s, abs=0.05)


def test_repeated_nodes_change_nothing(draw):
    plain, stuttering = draw("a---b---c", ["abc"]), draw("a---b---c", ["aabbc", "cc"])
    assert stuttering.trip("a", "c") == plain.trip("a", "c")
    assert stuttering.manifest.dropped == {"ways with fewer than two nodes": 1}


def test_an_edge_of_no_length_is_no_turn(tmp_path):
    sketch = Sketch(10, 50)
    west, here, also_here, east, south = (
        sketch.node(*place) for place in [(-100, 0), (0, 0), (0, 0), (100, 0), (0, -100)]
    )
    for way in [(west, here), (here, also_here), (also_here, east), (here, south)]:
        sketch.way(way, ROAD)
    router = open_sketch(sketch, tmp_path)
    for heuristic in ("great_circle", "landmarks", "hierarchy"):
        route = router.route([sketch.location(-100, 0), sketch.location(100, 0)], heuristic=heuristic)
        assert (route.distance_m, route.duration_s) == approx((200, 200 / 25 * 3.6), abs=0.4)


def test_ways_that_end_at_the_antimeridian_are_joined(tmp_path):
    sketch = Sketch(180, -17)
    for side in (-1, 1):
        sketch.way([sketch.node(200 * side, 0), sketch.node(1e-4 * side, 0)], ROAD)
    router = open_sketch(sketch, tmp_path)
    for heuristic in ("great_circle", "hierarchy"):
        assert router.route(
            [sketch.location(-150, 5), sketch.location(150, 5)], heuristic=heuristic
        ).distance_m == approx(300, abs=0.2)
    assert router.bounds[0] > 179 and router.bounds[2] < -179


def test_snapping_looks_across_the_antimeridian(tmp_path):
    sketch = Sketch(180, -17)
    sketch.way([sketch.node(-200, 0), sketch.node(-10, 0)], ROAD)
    assert open_sketch(sketch, tmp_path).nearest(sketch.location(20, 0))[0].distance_m == approx(30, abs=0.1)


def test_nothing_bridges_a_node_that_was_clipped_away(draw, tmp_path):
    town = draw("a---b---c---d---e", ["abcde"])
    town.file.write_text(re.sub(r'<node id="3"[^>]*>', "", town.file.read_text()))
    manifest = read_manifest(build(town.file, tmp_path / "clipped"))
    router = Router.open(tmp_path / "clipped")
    assert [router.route([town[a], town[b]]).distance_m for a, b in ("ab", "de")] == approx([100, 100], abs=0.1)
    with pytest.raises(NoRouteError):
        router.route([town["a"], town["e"]])
    assert manifest.dropped == {"ways cut where nodes are missing": 1}
    assert manifest.bounds[:2] == town["a"]


def test_a_map_of_one_one_way_routes(draw):
    town = draw("a---b", {"ab": ONEWAY}, landmarks=16)
    assert (town.route("a", "b"), town.route("b", "a")) == ("ab", None)


def test_one_fast_ferry_does_not_fool_the_great_circle(draw):
    ferry = {"route": "ferry", "motorcar": "yes", "duration": "00:00:30"}
    town = draw(
        "b---a-------------------c\n|                       |\nd-----------------------e",
        {"bac": {}, "bd": {}, "de": ferry, "ec": {}},
        scale=40,
    )
    assert town.route("a", "c", heuristic="great_circle") == "abdec"


@pytest.mark.parametrize(("left_hand_traffic", "dearer"), [(False, "n"), (True, "s")])
def test_turning_across_traffic_takes_longer(draw, left_hand_traffic, dearer):
    town = draw("    n\n    |\nw---x\n    |\n    s", ["wx", "nxs"], left_hand_traffic=left_hand_traffic)
    durations = {end: town.trip("w", end).duration_s for end in "ns"}
    assert max(durations, key=durations.get) == dearer
    assert abs(durations["n"] - durations["s"]) == approx(2.5, abs=0.05)


def test_a_signal_delays_those_it_faces(draw):
    town = draw(
        "a---b---c", ["abc"], nodes={"b": {"highway": "traffic_signals", "traffic_signals:direction": "forward"}}
    )
    assert town.trip("a", "c").duration_s - town.trip("c", "a").duration_s == approx(4)
