"""What release 1 stored still opens, whole. Never make `version-1.tar.xz` again."""

import numpy as np
import pytest

from roadstar import InvalidRequestError, NoRouteError
from roadstar.graph.network import STEPS
from roadstar.graph.signs import signs_of_destinations
from roadstar.storage.version_1 import with_steps_flagged
from roadstar.verification.checks import verify
from tests.formats.answers import routers, stored, unpacked


@pytest.fixture
def sample(tmp_path):
    return unpacked("version-1", tmp_path)


def answer(router, request):
    try:
        route = router.route(**request, geometry="polyline6", details=True)
    except NoRouteError:
        return None
    way_ids = [part.way_id for part in route.legs[0].details]
    return [route.cost, route.duration_s, route.distance_m, route.geometry, way_ids]


def test_a_stored_graph_and_its_traffic_give_the_same_routes(sample):
    assert len(list(verify(sample / "graph"))) == 7
    cases, both = stored(sample / "cases.json"), routers(sample)
    assert sum(plain is not None and plain != jammed for plain, jammed in (case["answers"] for case in cases)) >= 5
    for case in cases:
        for router, expected in zip(both, case["answers"], strict=True):
            found = answer(router, case["request"])
            # Release 1 had no route for a point that closures cut off.
            assert found == expected or (expected is None and router.route(**case["request"]).warnings), case["request"]


def test_a_size_that_a_stored_graph_has_no_limits_for_asks_for_a_new_build(sample):
    router, _ = routers(sample)
    for size in {"axle_load_t": 8}, {"hazmat": True}:
        with pytest.raises(InvalidRequestError, match="Build it again"):
            router.nearest((10, 50), vehicle=size)
    assert router.nearest((10, 50), vehicle={"weight_t": 20, "hazmat": False})


def test_a_time_on_a_stored_graph_that_has_no_zones_asks_for_a_new_build(sample):
    for router in routers(sample):
        with pytest.raises(InvalidRequestError, match=r"depart_at.*Build it again"):
            router.route([(10, 50), (10.001, 50)], depart_at="now")


def test_a_stored_graph_that_has_no_signs_gives_directions(sample):
    router, _ = routers(sample)
    cases = [case for case in stored(sample / "cases.json") if case["answers"][0]]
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
