import dataclasses
import json
from itertools import pairwise

import pytest

from roadstar_service.rendering.geometry import geometry_document
from roadstar_service.rendering.json_text import to_json
from tests.support.trips import town_points


def assert_written_as_read(route):
    steps = [step for leg in route.legs for step in leg.steps]
    written = [step["intersections"] for step in json.loads(to_json(steps))]
    assert written == [list(step.intersections) for step in steps]
    assert written == [dataclasses.asdict(step)["intersections"] for step in steps]
    assert all(written)
    assert json.loads(to_json(geometry_document(route))) == route.geometry


def test_the_kernel_writes_what_the_library_gives(town):
    for trip in pairwise(town_points(12)):
        assert_written_as_read(town.route([*trip, trip[-1], trip[0]], steps=True))


@pytest.mark.parametrize("origin", [(-0.001, 0.0005), (-179.999, -80), (0, 0)])
def test_coordinates_keep_their_signs_and_leading_zeros(draw, origin):
    town = draw("a---b---c\n    |\n    d", ["abc", "bd"], origin=origin)
    assert_written_as_read(town.trip("c", "d", "a", steps=True))
