"""What an earlier release stored still opens, whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from roadstar import InvalidRequestError
from roadstar.graph.network import STEPS
from roadstar.graph.signs import signs_of_destinations
from roadstar.storage.version_1 import with_steps_flagged
from roadstar.verification.checks import verify
from tests.formats.store_sample import answer, routers

RELEASED_VERSIONS = [1]


@pytest.mark.parametrize("version", RELEASED_VERSIONS)
def test_a_stored_graph_and_its_traffic_give_the_same_routes(tmp_path, version):
    shutil.unpack_archive(Path(__file__).with_name(f"version-{version}.tar.xz"), tmp_path, filter="data")
    assert len(list(verify(tmp_path / "graph"))) == 7
    cases, both = json.loads((tmp_path / "cases.json").read_text()), routers(tmp_path)
    assert sum(plain is not None and plain != jammed for plain, jammed in (case["answers"] for case in cases)) >= 5
    for case in cases:
        for router, stored in zip(both, case["answers"], strict=True):
            found = answer(router, case["request"])
            # Release 1 had no route for a point that closures cut off.
            assert found == stored or (stored is None and router.route(**case["request"]).warnings), case["request"]


def test_a_size_that_a_stored_graph_has_no_limits_for_asks_for_a_new_build(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-1.tar.xz"), tmp_path, filter="data")
    router, _ = routers(tmp_path)
    for size in {"axle_load_t": 8}, {"hazmat": True}:
        with pytest.raises(InvalidRequestError, match="Build it again"):
            router.nearest((10, 50), vehicle=size)
    assert router.nearest((10, 50), vehicle={"weight_t": 20, "hazmat": False})


def test_a_time_on_a_stored_graph_that_has_no_zones_asks_for_a_new_build(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-1.tar.xz"), tmp_path, filter="data")
    for router in routers(tmp_path):
        with pytest.raises(InvalidRequestError, match=r"depart_at.*Build it again"):
            router.route([(10, 50), (10.001, 50)], depart_at="now")


def test_a_stored_graph_that_has_no_signs_gives_directions(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("version-1.tar.xz"), tmp_path, filter="data")
    router, _ = routers(tmp_path)
    cases = [case for case in json.loads((tmp_path / "cases.json").read_text()) if case["answers"][0]]
    legs = [router.route(**case["request"], voice_instructions=True).legs[0] for case in cases]
    assert max(len(leg.steps) for leg in legs) > 3
    assert all(sum(step.distance_m for step in leg.steps) == pytest.approx(leg.distance_m) for leg in legs)


def test_steps_are_a_class_in_a_graph_that_has_no_flag_for_them(draw):
    graph = draw("a-b-c", {"ab": {"highway": "steps"}, "bc": {}}, profile="foot").router._engine.graph
    network = graph.profiles["foot"].network
    unflagged = network._replace(edges=network.edges._replace(flags=np.zeros_like(network.edges.flags)))
    assert sorted(with_steps_flagged(unflagged, graph.roads.ways).edges.flags) == [0, STEPS]


def test_the_destinations_of_version_1_become_signs_along_their_ways():
    signs = signs_of_destinations(np.array([7, 0, 3, 7], np.uint32))
    assert signs.signs["destination"][signs.way_sign].tolist() == [[7, 0], [0, 0], [3, 0], [7, 0]]
